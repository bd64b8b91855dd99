import fs from "node:fs";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { addCases, addHttpAgent, finished, readRun, runToEnd, startRun } from "../support/arrange.ts";
import { temporaryFolder } from "../support/process.ts";
import { startServer } from "../support/server.ts";
import { eventually } from "../support/suites.ts";

/** Version 1 fails every answer, and any other passes it. */
function plugin(version: number): string {
  const file = path.join(temporaryFolder(), "manners.mjs");
  const fields = `name: "Manners", version: "${version}", description: "Is polite.", defaultThreshold: 1`;
  fs.writeFileSync(
    file,
    `export default { ${fields}, score: () => ({ score: ${version === 1 ? 0 : 1}, reason: "So." }) };`,
  );
  return file;
}

it("a worker leaves alone a run that was planned with other plugins, which ends if nobody has them", async () => {
  const planned = plugin(1);
  const server = await startServer({ PROOFRUN_PLUGINS: planned }, { worker: false });
  onTestFinished(server.stop);
  const startWorker = (plugins: string) =>
    startServer({ ...server.settings, PROOFRUN_PLUGINS: plugins }, { api: false });
  for (const plugins of [plugin(2), ""]) onTestFinished((await startWorker(plugins)).stop);
  const api = server.admin;
  const { id: targetId } = await addHttpAgent(api, () => "OK");
  const metrics = [{ name: "Manners" }];
  const conversation = { input: null, turns: [{ input: "Hello", metrics }], tags: ["in a turn"] };
  await addCases(api, { targetId }, [{ tags: ["plain"] }, conversation, ...Array(4).fill({ metrics })]);

  const ofTurn = await startRun(api, { targetId, tags: ["in a turn"] });
  const stranded = await startRun(api, { targetId });
  expect((await runToEnd(api, { targetId, tags: ["plain"] })).status).toBe("PASSED");
  expect(await readRun(api, stranded)).toMatchObject({ waitingReason: "NO_WORKER", counts: { pending: 6 } });
  expect(await readRun(api, ofTurn)).toMatchObject({ waitingReason: "NO_WORKER" });
  await eventually(async () => {
    server.travel({ days: 1 });
    return (await readRun(api, stranded)).caseRuns[0].error?.message;
  }).toContain("No worker has Manners at version 1");

  const id = await startRun(api, { targetId });
  onTestFinished((await startWorker(planned)).stop);
  expect((await finished(api, id)).counts).toMatchObject({ passed: 1, failed: 5 });
});
