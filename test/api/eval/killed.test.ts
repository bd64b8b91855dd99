import { expect, it, onTestFinished } from "vitest";
import { readRun } from "../../support/arrange.ts";
import { createMigratedDatabase } from "../../support/database.ts";
import { hang } from "../../support/http-server.ts";
import { spawnProofrun, temporaryFolder } from "../../support/process.ts";
import { startServer, TEST_SETTINGS } from "../../support/server.ts";
import { agentServer, suiteOf, written } from "./suites.ts";

it("cancels a killed command's run before the next process makes any of its calls, but not a living one's", async () => {
  const database = await createMigratedDatabase();
  onTestFinished(async () => void (await database.drop()));
  const settings = { ...TEST_SETTINGS, DATABASE_URL: database.url, PROOFRUN_DATA_DIR: temporaryFolder() };
  const agent = await agentServer(() => hang);
  const { file } = written(suiteOf({ url: agent.url, concurrency: 1 }, ["One", "Two", "Three"]));
  const command = spawnProofrun(["eval", file], settings);
  const [, id] = await command.prints(/\(run (\S+)\)/);
  await expect.poll(() => agent.requests.length).toBe(1);

  const beside = await startServer(settings, { worker: false });
  expect((await readRun(beside.admin, id)).status).toBe("RUNNING");
  await beside.stop();
  command.child.kill("SIGKILL");
  await command.ended;

  const next = await startServer(settings);
  onTestFinished(next.stop);
  expect(await readRun(next.admin, id)).toMatchObject({ status: "CANCELLED", counts: { cancelled: 3 } });
  expect(agent.requests).toHaveLength(1);
});
