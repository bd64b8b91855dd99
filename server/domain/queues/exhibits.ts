import { happenedIn } from "../../engine/conversation/samples.ts";
import type { Sample } from "../../engine/judging/plugin.ts";
import { sampleOf } from "../../engine/judging/sample.ts";
import { sampleOfTrace } from "../../engine/traces/sample.ts";
import { notFound } from "../../platform/core/errors.ts";
import type { QueueItem } from "../../platform/db/client.ts";
import { readCaseRun } from "../results/runs/read.ts";
import { spansOf } from "../traces/traces.ts";
import type { Caller } from "../workspaces/caller.ts";

const SHOWN_STEPS = ["USER_MESSAGE", "TOOL_CALL", "TOOL_RESULT"];

/**
 * What a judge is given of a result or a trace, and so what a person is shown and what their label is of. It holds
 * nothing of any verdict. Null for a result that has no answer.
 */
export async function exhibitOf(
  caller: Caller,
  { caseRunId, traceId }: Pick<QueueItem, "caseRunId" | "traceId">,
): Promise<Sample | null> {
  if (!caseRunId) {
    const [spans = []] = await spansOf(caller.db, [{ id: traceId ?? "" }]);
    return sampleOfTrace(spans);
  }
  const { content, answer } = await readCaseRun(caller, { id: caseRunId }, ["content", "answer"]);
  if (!answer) return null;
  const { expectedOutput, context, rubric, expectedToolCalls, expectedStatus, variables, user } = content;
  const expected = { expectedOutput, context, rubric, expectedToolCalls, expectedStatus, variables };
  return sampleOf({ ...expected, userGoal: user?.goal ?? null, ...happenedIn(content, answer, null) });
}

/** For someone who is not an engineer, each turn is cut down to the question, the tool calls and the answer. */
export async function shownOf(caller: Caller, item: QueueItem): Promise<Sample> {
  const sample = await exhibitOf(caller, item);
  if (!sample) throw notFound("queue item");
  const transcript = sample.turns.flatMap(({ output }, index) => {
    const turn = index + 1;
    const steps = sample.transcript.filter((entry) => entry.turn === turn && SHOWN_STEPS.includes(entry.kind));
    return [...steps, { kind: "MESSAGE", speaker: "assistant", subject: null, content: output, turn } as const];
  });
  return { ...sample, transcript: [...sample.transcript.filter(({ turn }) => turn === 0), ...transcript] };
}
