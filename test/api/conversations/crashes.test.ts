import { expect, onTestFinished, test } from "vitest";
import { startWorker } from "../../../server/worker/worker.ts";
import { addHttpAgent, addModel, startRun } from "../../support/arrange.ts";
import { hang } from "../../support/model-server.ts";
import { spawnProofrun } from "../../support/process.ts";
import { serverForFile } from "../../support/server.ts";
import { eventually } from "../../support/suites.ts";
import { addCase, agentOn, callOf, resultOf, says } from "./setup.ts";

const server = await serverForFile({}, { worker: false });

test("a worker killed in turn 3 of 5 is followed by one that resumes at turn 3", async () => {
  const api = await server.workspace();
  const turns = ["1", "2", "3", "4", "5"].map((input) => ({ input }));
  let isKilled = false;
  const hangingAtThree = (said: string, reply) => (said === "3" && !isKilled ? hang : reply);
  const lastOf = ({ body }) => body.messages.at(-1);

  const onModel = await agentOn(api, (request) => {
    const { role, content } = lastOf(request);
    return role === "tool" ? content : hangingAtThree(content, callOf("find_order"));
  });
  const toolMocks = [
    { tool: "find_order", result: "Early", times: 3 },
    { tool: "find_order", result: "Late" },
  ];
  await addCase(api, { targetId: onModel.id }, { turns, toolMocks, metrics: says("Late") });

  const echo = ({ body }) => hangingAtThree(body.input, body.input);
  const unsafe = await addHttpAgent(api, echo);
  await addCase(api, { targetId: unsafe.id }, { turns, metrics: says("5") });

  const sim = await addModel(api, ({ body }) => String(body.messages.length / 2));
  const safe = await addHttpAgent(api, echo, { safeToRepeat: true });
  await addCase(
    api,
    { targetId: safe.id },
    { user: { goal: "Count.", maxTurns: 5, model: sim.id }, metrics: says("5") },
  );

  const runs = await Promise.all([onModel, unsafe, safe].map(({ id }) => startRun(api, { targetId: id })));
  const worker = spawnProofrun(["worker"], server.settings);
  await eventually(() => [onModel.model, unsafe, safe].map(({ requests }) => requests.length)).toEqual([5, 3, 3]);
  worker.child.kill("SIGKILL");
  await worker.ended;
  isKilled = true;
  onTestFinished((await startWorker(server.app)).stop);
  const [ofModel, ofUnsafe, ofSafe] = await Promise.all(runs.map((id) => resultOf(api, id)));

  const asked = onModel.model.requests.map(lastOf).filter(({ role }) => role === "user");
  expect(asked.map(({ content }) => content).join("")).toBe("123345");
  expect(ofModel.conversation.turns.map(({ output }) => output)).toEqual(["Early", "Early", "Early", "Late", "Late"]);

  expect(ofUnsafe).toMatchObject({ error: { code: "OUTCOME_UNKNOWN" }, conversation: { turns: [{}, {}] } });
  expect(unsafe.requests).toHaveLength(3);

  expect(ofSafe.status).toBe("PASSED");
  expect(safe.requests.map(({ headers }) => headers["idempotency-key"].at(-1)).join("")).toBe("123345");
  expect(sim.requests).toHaveLength(5);
}, 90_000);
