import { expect, test } from "vitest";
import { createClient } from "../../../server/cli/client/client.ts";
import { subscribe } from "../../../server/cli/client/subscribe.ts";
import { addCases, addHttpAgent, startRun } from "../../support/arrange.ts";
import { serverForFile } from "../../support/server.ts";

const server = await serverForFile();

// A command falls back on polling, so no test of a whole command would notice that its stream gave nothing.
test("a command's subscription gives a run's states up to the last", async () => {
  const { id: targetId } = await addHttpAgent(server.admin, () => "OK");
  await addCases(server.admin, { targetId });
  const id = await startRun(server.admin, { targetId });
  const client = createClient(server.url, server.settings.PROOFRUN_ADMIN_TOKEN);

  const statuses = [];
  for await (const { runUpdated } of subscribe(client, `subscription { runUpdated(id: "${id}") { status } }`, {})) {
    statuses.push(runUpdated.status);
  }
  expect(statuses.at(-1)).toBe("PASSED");
});
