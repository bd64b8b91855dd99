import { z } from "zod";
import { conversationOf, type TracedConversation } from "../../../engine/traces/conversation.ts";
import { unreadable } from "../../../engine/traces/facts.ts";
import { wholeConversation } from "../../../engine/traces/thread.ts";
import { invalidField } from "../../../platform/core/errors.ts";
import { id, list, name, optionalText, parse, withDefault } from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { referenced, type TestCase } from "../../../platform/db/client.ts";
import { findOwner, type Owner } from "../../catalog/cases/owner.ts";
import { createTestCases } from "../../catalog/cases/write.ts";
import { EARLIER_TRACES, keyOfTraceCase, namesOfTraceCase } from "../../catalog/replay/of-trace.ts";
import { replayOf } from "../../catalog/replay/replay.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { checksOf } from "../monitors/checks.ts";
import { findTrace, spansOf, type TraceRow } from "../traces.ts";
import { learntFrom } from "./lesson.ts";

export const casesFromTracesInput = z.strictObject({
  traceIds: z.array(id).min(1).max(LIMITS.tracesPerAction).describe("The traces, by either of their ids. At most 100."),
  suiteId: id.nullish().describe("The suite that the cases go to."),
  targetId: id.nullish().describe("The target that the cases go to, in place of a suite."),
  whatWentWrong: optionalText.describe(
    "What the judge is to look out for. The default is the comment of a thumbs down, or else a monitor's reasons.",
  ),
  forbiddenTools: list(name).describe("Tools that should not have been called."),
  expectedOutput: optionalText.describe("What a good answer would have been."),
  answerIsGood: withDefault(z.boolean(), false).describe(
    "Makes the production answer and its tool calls what the cases expect. Otherwise they are what went wrong.",
  ),
  judgeModelId: id.nullish().describe("The cases' judge. Null means the suite's, or else the target's own model."),
  tags: list(name).describe("Tags for the cases, beside `production`."),
});

type Choices = z.output<typeof casesFromTracesInput>;

/** Makes one case of each trace, or none at all. */
export async function createCasesFromTraces(caller: Caller, input: unknown): Promise<TestCase[]> {
  requireScope(caller, "test_case:write", "trace:read");
  const choices = parse(casesFromTracesInput, input);
  const owner = await findOwner(caller, choices);
  const cases = [];
  for (const [index, traceId] of choices.traceIds.entries()) {
    const field = `traceIds.${index}`;
    const trace = await referenced(field, findTrace(caller, traceId));
    cases.push(await caseOf(caller, trace, choices, field));
    await requireNew(caller, owner, trace, field);
  }
  return createTestCases(caller, choices, cases, (index) => `traceIds.${index}`);
}

async function caseOf(caller: Caller, trace: TraceRow, choices: Choices, field: string): Promise<object> {
  const { db, app } = caller;
  const [spans = []] = await spansOf(db, [trace]);
  const problem = unreadable(spans);
  if (problem) throw invalidField(field, problem.message);

  const conversation = conversationOf(spans);
  const [checks = []] = await checksOf(db, [trace]);
  const learnt = choices.answerIsGood ? {} : learntFrom(trace, conversation, checks, app.metrics);
  const replay = replayOf(wholeConversation(conversation, await earlierInThread(caller, trace)), {
    ...learnt,
    ...(choices.whatWentWrong && { whatWentWrong: choices.whatWentWrong }),
    isGood: choices.answerIsGood,
    forbiddenTools: choices.forbiddenTools,
    expectedOutput: choices.expectedOutput,
  });
  if (!replay || conversation.input === null) throw invalidField(field, "This trace holds no message of a user.");
  const { name, key, tags, metadata } = namesOfTraceCase(trace.traceId, conversation.input, replay);
  return {
    ...replay,
    name,
    key,
    metadata,
    tags: [...new Set([...tags, ...choices.tags])],
    judgeModelId: choices.judgeModelId,
  };
}

async function earlierInThread({ db }: Caller, trace: TraceRow): Promise<TracedConversation[]> {
  const { workspaceId, service, threadId, userId, startedAt } = trace;
  if (threadId === null) return [];
  const earlier = await db.trace.findMany({
    where: { workspaceId, service, threadId, userId, startedAt: { lt: startedAt }, output: { not: null } },
    select: { id: true },
    orderBy: { startedAt: "desc" },
    take: EARLIER_TRACES,
  });
  return (await spansOf(db, earlier.reverse())).map(conversationOf);
}

async function requireNew({ db }: Caller, owner: Owner, trace: TraceRow, field: string): Promise<void> {
  const made = await db.testCase.findFirst({
    where: { ...owner.ids, key: keyOfTraceCase(trace.traceId) },
    select: { name: true },
  });
  if (made) throw invalidField(field, `This trace is already the case "${made.name}" of "${owner.name}".`);
}
