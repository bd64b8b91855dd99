import { type CallOutcome, NOTHING_KNOWN } from "../../../server/engine/generation/agent-call.ts";
import { addCases, create, finished, startRun } from "../../support/arrange.ts";
import { LONG_TEXT, mutate, type Stage } from "./stage.ts";

const OUTCOME: CallOutcome = {
  ...NOTHING_KNOWN,
  output: `OK. ${LONG_TEXT}`,
  transcript: [
    { kind: "TOOL_CALL", subject: "find", content: '{"order":7}' },
    { kind: "TOOL_RESULT", subject: "find", content: LONG_TEXT },
    { kind: "MESSAGE", subject: null, content: `OK. ${LONG_TEXT}` },
  ],
  toolCalls: [{ name: "find", arguments: { order: 7 }, executed: true }],
  tools: [{ name: "find", description: LONG_TEXT, parameters: { type: "object" } }],
  retrievedContext: [LONG_TEXT],
  usage: { calls: 2, inputTokens: 20, outputTokens: 10, cost: 0.01 },
  log: "Looking for order 7.\n",
  latencyMs: 25,
};

/**
 * An agent in code with a finished conversation, and another whose worker stops in the second turn. That turn's outcome
 * is stored for the next worker to find. Gives the id of the unfinished run.
 */
export async function addAgentInCode({ api }: Stage, stopWorker: () => Promise<void>): Promise<string> {
  const code = { source: "./agent.ts", allowTools: ["find"], safeToRepeat: true };
  const targetId = await create(api, "Agent", { name: "In code", revision: "a1", code });
  await addCases(api, { targetId }, [{ input: null, turns: [{ input: "Hello" }, { input: "It is order 7." }] }]);
  const { target } = await api.graphql(
    `{ target(id: "${targetId}") { liveVersion { definition { ... on CodeAgentDefinition { code { signature } } } } } }`,
  );
  const agent = { targetId, signature: target.liveVersion.definition.code.signature, revision: "a1", concurrency: 1 };
  const runner = "laptop";

  async function nextCall(): Promise<string> {
    while (true) {
      const { calls } = await mutate(api, "claimAgentCalls", { runner, agents: [agent] }, "{ calls { key } }");
      if (calls.length > 0) return calls[0].key;
    }
  }
  function answer(key: string): Promise<unknown> {
    const query = `mutation ($outcome: JSON!) { answerAgentCall(runner: "${runner}", key: "${key}", outcome: $outcome) }`;
    return api.graphql(query, { outcome: OUTCOME });
  }

  const wholeId = await startRun(api, { targetId });
  await answer(await nextCall());
  await answer(await nextCall());
  await finished(api, wholeId);

  const interruptedId = await startRun(api, { targetId });
  await answer(await nextCall());
  const key = await nextCall();
  await stopWorker();
  await answer(key);
  await api.graphql(`mutation { detachRunner(runner: "${runner}") }`);
  return interruptedId;
}
