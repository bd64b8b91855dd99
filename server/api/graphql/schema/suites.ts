import { suiteAsOwner } from "../../../domain/catalog/cases/owner.ts";
import { gradingOf } from "../../../domain/catalog/content/grading.ts";
import { ABOUT_SUITE } from "../../../domain/catalog/suites/about.ts";
import { type DeletionImpact, deletionImpacts } from "../../../domain/catalog/suites/delete.ts";
import { followSuite, getSuite, listSuites, statusOf } from "../../../domain/catalog/suites/suites.ts";
import { suiteFlags } from "../../../domain/gates/coverage/flags.ts";
import {
  type SuiteEvidence as SuiteEvidenceValue,
  suiteEvidence,
} from "../../../domain/gates/coverage/suite-evidence.ts";
import { nextScheduledTimes } from "../../../domain/lifecycle/runs/schedule.ts";
import { listRuns } from "../../../domain/results/runs/runs.ts";
import type { RubricType as RubricTypeValue, Suite as SuiteRow } from "../../../platform/db/client.ts";
import { byId, inBatches } from "../batch.ts";
import { builder, type Context, type EnumType, enumType, type ObjectType } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";
import { ownsCases, TestCase } from "./cases.ts";
import { FailOn } from "./fail-on.ts";
import { MetricChoice } from "./metrics.ts";
import { Run, RunConnection, RunStatus } from "./runs.ts";
import { Target } from "./targets.ts";
import { ABOUT_FLAGS, RunWarning } from "./warnings.ts";

export const RubricType: EnumType<RubricTypeValue> = enumType("RubricType", "How a suite grades its cases.", {
  COMPOSITE:
    "By the suite's metrics and the case's own. With none chosen: StatusCode, ToolCorrectness and GEval, each where the case expects something for it.",
  EXACT_MATCH: "By ExactMatch.",
  STATUS_CODE: "By StatusCode.",
  LLM_JUDGE: "By GEval.",
});

const SuiteStatus = enumType("SuiteStatus", "Whether a suite is in use.", {
  ACTIVE: "It can run, and counts towards promotion.",
  ARCHIVED: "It keeps its cases and runs, but does not run and holds nothing back.",
});

export const SuiteStanding: EnumType<SuiteEvidenceValue["standing"]> = enumType(
  "SuiteStanding",
  "What a suite says about its target's live version.",
  {
    NO_CASES: "It has no enabled case, or no target.",
    NEVER_RUN: "No run of the whole suite has finished.",
    CHANGED: "The target, the cases or the grading have changed since it ran.",
    FAILED: "Its evidence falls short of today's threshold.",
    ERRORED: "Errors leave it open whether its evidence reaches today's threshold.",
    EXPIRED: "It passed, more than 90 days ago.",
    PASSING: "It passed, within 90 days.",
  },
);

const flagsOf = inBatches(suiteFlags);

const SuiteEvidence = builder.objectRef<SuiteEvidenceValue>("SuiteEvidence").implement({
  description: "A suite's newest finished run of today's cases on today's target, held against today's threshold.",
  authScopes: { scope: "run:read" },
  fields: (t) => ({
    standing: t.expose("standing", { type: SuiteStanding, description: "What it comes to." }),
    run: t.expose("run", { type: Run, nullable: true, description: "The run that is the evidence, if there is one." }),
    warnings: t.field({
      type: [RunWarning],
      description: ABOUT_FLAGS,
      resolve: (evidence, _, context) => flagsOf(context, evidence),
    }),
  }),
});

const SuiteDeletionImpact = builder.objectRef<DeletionImpact>("SuiteDeletionImpact").implement({
  description: "What would be lost with a suite.",
  fields: (t) => ({
    testCases: t.exposeInt("testCases", { description: "Its cases, enabled or not." }),
    runs: t.exposeInt("runs", { description: "Its runs, with all their results." }),
    unfinishedRuns: t.exposeInt("unfinishedRuns", { description: "How many of its runs would be stopped midway." }),
    reviews: t.exposeInt("reviews", { description: "The reviews of its results." }),
  }),
});

const evidence = inBatches(suiteEvidence);
const deletionImpact = inBatches(deletionImpacts);
const nextScheduledAt = inBatches(nextScheduledTimes);

export const Suite: ObjectType<SuiteRow> = builder.prismaObject("Suite", {
  description: "Test cases with a policy: a target, a way of grading, a pass threshold, a schedule and a canary.",
  authScopes: { scope: "eval_suite:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    name: t.exposeString("name", { description: ABOUT_SUITE.name }),
    slug: t.exposeString("slug", { description: ABOUT_SUITE.slug }),
    description: t.exposeString("description", { nullable: true, description: ABOUT_SUITE.description }),
    status: t.field({ type: SuiteStatus, description: "Whether it is in use.", resolve: statusOf }),
    targetId: t.exposeID("targetId", { nullable: true, description: ABOUT_SUITE.targetId }),
    target: t.relation("target", { nullable: true, description: "What it tests, if it has a target." }),
    rubricType: t.expose("rubricType", { type: RubricType, description: ABOUT_SUITE.rubricType }),
    metrics: t.field({
      type: [MetricChoice],
      description: ABOUT_SUITE.metrics,
      resolve: (suite) => gradingOf(suite).metrics,
    }),
    judgeModelId: t.exposeID("judgeModelId", { nullable: true, description: ABOUT_SUITE.judgeModelId }),
    judgeModel: t.relation("judgeModel", {
      nullable: true,
      description: "The judge of cases that name none, if it has one.",
    }),
    passThreshold: t.exposeFloat("passThreshold", { description: ABOUT_SUITE.passThreshold }),
    trials: t.exposeInt("trials", { description: ABOUT_SUITE.trials }),
    maxCost: t.exposeFloat("maxCost", { nullable: true, description: ABOUT_SUITE.maxCost }),
    scheduleEnabled: t.exposeBoolean("scheduleEnabled", { description: ABOUT_SUITE.scheduleEnabled }),
    scheduleIntervalMinutes: t.exposeInt("scheduleIntervalMinutes", {
      description: ABOUT_SUITE.scheduleIntervalMinutes,
    }),
    scheduleCron: t.exposeString("scheduleCron", { nullable: true, description: ABOUT_SUITE.scheduleCron }),
    scheduleTimeZone: t.exposeString("scheduleTimeZone", { description: ABOUT_SUITE.scheduleTimeZone }),
    lastScheduledAt: t.expose("lastScheduledAt", {
      type: "DateTime",
      nullable: true,
      description: "When its schedule last started a run, or tried to.",
    }),
    lastScheduleError: t.exposeString("lastScheduleError", {
      nullable: true,
      description: "Why no run started at `lastScheduledAt`. Null when one did.",
    }),
    nextScheduledAt: t.field({
      type: "DateTime",
      nullable: true,
      description:
        "When its schedule next starts a run, at the earliest. Null while the schedule is off, and while the suite is archived or lacks a target or an enabled case.",
      resolve: (suite, _, context) => nextScheduledAt(context, suite),
    }),
    canaryEnabled: t.exposeBoolean("canaryEnabled", { description: ABOUT_SUITE.canaryEnabled }),
    canaryFailOn: t.expose("canaryFailOn", { type: FailOn, description: ABOUT_SUITE.canaryFailOn }),
    canaryMaxRegression: t.exposeFloat("canaryMaxRegression", { description: ABOUT_SUITE.canaryMaxRegression }),
    evidence: t.field({
      type: SuiteEvidence,
      description: "How well it vouches for its target's live version.",
      resolve: (suite, _, context) => evidence(context, suite),
    }),
    runs: t.field({
      type: RunConnection,
      description: "Its runs, newest first.",
      args: {
        ...t.arg.connectionArgs(),
        statuses: t.arg({ type: [RunStatus], description: "Only those with one of these statuses." }),
      },
      resolve: ({ id }, args, { caller }) =>
        pageOf(args, (page) => listRuns(caller, { suiteId: id, statuses: args.statuses }, page)),
    }),
    deletionImpact: t.field({
      type: SuiteDeletionImpact,
      description: "What deleting it would lose.",
      resolve: (suite, _, context) => deletionImpact(context, suite),
    }),
    archivedAt: t.expose("archivedAt", { type: "DateTime", nullable: true, description: "When it was archived." }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it was made." }),
    updatedAt: t.expose("updatedAt", { type: "DateTime", description: "When its policy last changed." }),
  }),
});

export const loadSuite: (context: Context, id: string | null) => Promise<SuiteRow | null> | null = byId(
  ({ db }, where) => db.suite.findMany({ where }),
);

const SuiteConnection = connectionType(Suite);

ownsCases(Suite, suiteAsOwner);

builder.objectField(Run, "suite", (t) =>
  t.field({
    type: Suite,
    nullable: true,
    description: "Its suite, if it ran one.",
    resolve: ({ suiteId }, _, context) => loadSuite(context, suiteId),
  }),
);

builder.objectField(TestCase, "suite", (t) =>
  t.field({
    type: Suite,
    nullable: true,
    description: "Its suite, if it is in one.",
    resolve: ({ suiteId }, _, context) => loadSuite(context, suiteId),
  }),
);

builder.objectField(Target, "suites", (t) =>
  t.field({
    type: SuiteConnection,
    description: "The suites that test it, oldest first.",
    args: {
      ...t.arg.connectionArgs(),
      status: t.arg({ type: SuiteStatus, description: "Only the active ones, or only the archived." }),
    },
    resolve: ({ id }, args, { caller }) => pageOf(args, (page) => listSuites(caller, { ...args, targetId: id }, page)),
  }),
);

builder.queryFields((t) => ({
  suite: t.field({
    type: Suite,
    description: "One suite.",
    args: { id: t.arg.id({ required: true, description: "The suite's id." }) },
    resolve: (_, { id }, { caller }) => getSuite(caller, id),
  }),
  suites: t.field({
    type: SuiteConnection,
    description: "The workspace's suites, oldest first.",
    args: {
      ...t.arg.connectionArgs(),
      targetId: t.arg.id({ description: "Only this target's." }),
      status: t.arg({ type: SuiteStatus, description: "Only the active ones, or only the archived." }),
      slug: t.arg.string({ description: "Only the one with this slug." }),
      search: t.arg.string({ description: "Only those whose name holds this text." }),
    },
    resolve: (_, args, { caller }) => pageOf(args, (page) => listSuites(caller, args, page)),
  }),
}));

builder.subscriptionField("suiteUpdated", (t) =>
  t.field({
    type: Suite,
    description: "A suite, whenever it, its cases, its canaries or any of its runs change.",
    args: { id: t.arg.id({ required: true, description: "The suite's id." }) },
    subscribe: (_, { id }, { caller }) => followSuite(caller, id),
    resolve: (suite) => suite,
  }),
);
