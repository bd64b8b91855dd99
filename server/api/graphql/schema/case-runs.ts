import { staleReasons } from "../../../domain/gates/coverage/freshness.ts";
import { latestResults } from "../../../domain/results/runs/latest.ts";
import { errorOf } from "../../../domain/results/runs/results.ts";
import {
  countCaseRuns,
  countHistory,
  getCaseRun,
  listCaseRuns,
  listHistory,
} from "../../../domain/results/runs/runs.ts";
import type { CaseRun as CaseRunRow } from "../../../platform/db/client.ts";
import { inBatches } from "../batch.ts";
import { builder, type EnumType, enumType, type ObjectType } from "../builder.ts";
import { ofAnswer, pageOfCaseRuns, selectedParts, withParts } from "../case-run-parts.ts";
import { countedConnectionType } from "../connection.ts";
import { StepResult, ToolCall, TranscriptEntry } from "./answers.ts";
import { CaseContent } from "./case-content.ts";
import { TestCase } from "./cases.ts";
import { AgentLog } from "./code-agents.ts";
import { Run } from "./runs.ts";
import { Score } from "./scores.ts";
import { Fault, Usage } from "./shared.ts";
import { Tool } from "./targets.ts";

export const CaseRunStatus: EnumType<CaseRunRow["status"]> = enumType("CaseRunStatus", "How a case run stands.", {
  QUEUED: "It is waiting for its turn.",
  RUNNING: "It is being answered or judged.",
  PASSED: "At least one metric scored, and all that were not skipped reached their thresholds.",
  FAILED: "A metric fell short.",
  ERRORED: "It ended without a verdict.",
  CANCELLED: "Its run was cancelled first.",
});

const StaleReason = enumType("StaleReason", "Why a result no longer speaks for today's target and case.", {
  TARGET_CHANGED: "The target, or a member, step or model of it, has changed.",
  CASE_CHANGED: "The case, or how it is graded, has changed.",
  EXPIRED: "Its answer is more than 90 days old.",
});

const staleReason = inBatches(staleReasons);

export const CaseRun: ObjectType<CaseRunRow> = builder.prismaObject("CaseRun", {
  description: "One trial of one case: the case as it was, the answer, and its scores.",
  authScopes: { scope: "run:read" },
  interfaces: [CaseContent],
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    run: t.relation("run", { description: "Its run." }),
    testCaseId: t.exposeID("testCaseId", {
      nullable: true,
      description: "The stored case that it is a result of, which may since have been deleted.",
    }),
    trial: t.exposeInt("trial", { description: "Counts the case's trials in this run from 1." }),
    status: t.expose("status", { type: CaseRunStatus, description: "How it stands." }),
    error: t.field({ type: Fault, nullable: true, description: "Why it errored or was cancelled.", resolve: errorOf }),
    scores: t.field({
      type: [Score],
      description: "One per metric: test steps' first, then each turn's, then the case's own.",
      resolve(row, _, context, info) {
        const part = selectedParts(info).includes("verdicts") ? "verdicts" : "scores";
        return withParts(context, row, [part], ({ scores }) => scores);
      },
    }),
    output: t.string({
      nullable: true,
      description: "The target's answer. In a conversation, its last.",
      resolve: ofAnswer("output"),
    }),
    toolCalls: t.field({
      type: [ToolCall],
      nullable: true,
      description: "The calls that the target tried to make. Null when unknown, which is not the same as none.",
      resolve: ofAnswer("toolCalls"),
    }),
    retrievedContext: t.stringList({
      nullable: true,
      description: "What the target says that it retrieved.",
      resolve: ofAnswer("retrievedContext"),
    }),
    statusCode: t.int({
      nullable: true,
      description: "The HTTP status of a target behind a URL.",
      resolve: ofAnswer("statusCode"),
    }),
    transcript: t.field({
      type: [TranscriptEntry],
      description: "Who said and called what.",
      resolve: ofAnswer("transcript", []),
    }),
    steps: t.field({
      type: [StepResult],
      description: "A workflow's steps, as far as it got.",
      resolve: ofAnswer("steps", []),
    }),
    tools: t.field({
      type: [Tool],
      nullable: true,
      description: "The tools that an agent in code offered to its model, as the guard saw them.",
      resolve: ofAnswer("tools"),
    }),
    logs: t.field({
      type: [AgentLog],
      description: "What agents in code printed.",
      resolve: ofAnswer("logs", []),
    }),
    traceId: t.string({
      nullable: true,
      description: "The trace id in the `traceparent` header of its calls to URLs.",
      resolve: ofAnswer("traceId"),
    }),
    latencyMs: t.float({
      nullable: true,
      description: "How long the target took, not counting waits for a slot.",
      resolve: ofAnswer("latencyMs"),
    }),
    usage: t.field({
      type: Usage,
      nullable: true,
      description: "What the target consumed. Each score has the judge's usage.",
      resolve: ofAnswer("usage"),
    }),
    staleReason: t.field({
      type: StaleReason,
      nullable: true,
      description: "Null while the result is current.",
      resolve: (row, _, context) => staleReason(context, row),
    }),
    startedAt: t.expose("startedAt", { type: "DateTime", nullable: true, description: "When a worker took it up." }),
    finishedAt: t.expose("finishedAt", { type: "DateTime", nullable: true, description: "When it ended." }),
  }),
});

const CaseRunConnection = countedConnectionType(CaseRun);

builder.objectField(Run, "caseRuns", (t) =>
  t.field({
    type: CaseRunConnection,
    description: "Its results, in the order of the cases.",
    args: {
      ...t.arg.connectionArgs(),
      statuses: t.arg({ type: [CaseRunStatus], description: "Only those with one of these statuses." }),
      search: t.arg.string({ description: "Only those whose name holds this text." }),
      text: t.arg.string({ description: "Only those with this text in their name, their prompts or their answer." }),
      mustPass: t.arg.boolean({ description: "Only those of `mustPass` cases, or only the others." }),
      key: t.arg.string({ description: "Only those of the case with this key." }),
      tag: t.arg.string({ description: "Only those with this tag." }),
      reviewed: t.arg.boolean({ description: "Only those that have a review, or only those that have none." }),
      reviewedByMe: t.arg.boolean({ description: "The same, counting only the caller's own reviews." }),
    },
    resolve: async (run, args, { caller }, info) => ({
      ...(await pageOfCaseRuns(caller, args, info, (page) => listCaseRuns(caller, run, args, page))),
      count: () => countCaseRuns(caller, run, args),
    }),
  }),
);

const latestResult = inBatches(async (caller, ids: readonly string[]) => {
  const results = await latestResults(caller, ids);
  return ids.map((id) => results.get(id));
});

builder.objectFields(TestCase, (t) => ({
  latestCaseRun: t.field({
    type: CaseRun,
    nullable: true,
    description: "Its newest result. Of several trials, one that is unfinished or did not pass.",
    resolve: ({ id }, _, context) => latestResult(context, id),
  }),
  caseRuns: t.field({
    type: CaseRunConnection,
    description: "All its results, newest first.",
    args: t.arg.connectionArgs(),
    resolve: async (testCase, args, { caller }, info) => ({
      ...(await pageOfCaseRuns(caller, args, info, (page) => listHistory(caller, testCase, page))),
      count: () => countHistory(caller, testCase),
    }),
  }),
}));

builder.queryField("caseRun", (t) =>
  t.field({
    type: CaseRun,
    description: "One result.",
    args: { id: t.arg.id({ required: true, description: "The case run's id." }) },
    resolve: (_, { id }, { caller }) => getCaseRun(caller, id),
  }),
);
