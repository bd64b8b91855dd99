import { followRun } from "../../../domain/results/runs/follow.ts";
import { isNarrowed, isVariant, planOf } from "../../../domain/results/runs/plan.ts";
import {
  countsOf,
  getRun,
  listRuns,
  type RunCounts as RunCountsValue,
  type RunFilter,
} from "../../../domain/results/runs/runs.ts";
import { waitingReasons } from "../../../domain/results/runs/waiting.ts";
import type {
  Run as RunRow,
  RunStatus as RunStatusValue,
  RunTrigger as RunTriggerValue,
} from "../../../platform/db/client.ts";
import { inBatches } from "../batch.ts";
import { builder, type EnumType, enumType, type ObjectType } from "../builder.ts";
import { type Connection, connectionType, pageOf } from "../connection.ts";
import { Isolation, Target } from "./targets.ts";

export const RunStatus: EnumType<RunStatusValue> = enumType("RunStatus", "How a run stands.", {
  RUNNING: "Some of its case runs have not ended.",
  PASSED: "It reached its pass threshold, and every `mustPass` case passed.",
  FAILED: "It falls short, and would even if its errored case runs had passed.",
  ERRORED: "Errors leave it open whether it would have passed.",
  CANCELLED: "It was stopped before it ended.",
});

export const RunTrigger: EnumType<RunTriggerValue> = enumType("RunTrigger", "What started a run.", {
  MANUAL: "A request.",
  SCHEDULE: "A suite's schedule.",
  CANARY: "A new version, under a suite's canary.",
  RETRY: "A request to redo what errored in another run.",
  RESCORE: "A request to score another run's answers again.",
  PAIRWISE: "A request to judge two runs' answers against each other. Lists of runs leave these out.",
  FILE: "A request that brought its own target and cases, as `proofrun eval` does.",
});

const WaitingReason = enumType("WaitingReason", "Why a run is making no progress.", {
  NO_WORKER: "No worker is running, or none has the versions of the plugins that the run was planned with.",
  NO_RUNNER: "An agent in code has no runner at its revision. `awaitedAgents` says which.",
  RATE_LIMITED: "A model has asked for a pause, or is at one of its limits per minute.",
  MODEL_UNAVAILABLE: "A model's server is failing or cannot be reached, and will be tried again.",
  WORKERS_BUSY: "Other runs hold every slot that it could use. It gets its turn as they come free.",
  DATABASE_UNWRITABLE: "The database's disk is full, or it is read-only.",
});

const RunCounts = builder.objectRef<RunCountsValue>("RunCounts").implement({
  description: "A run's case runs, by status. The other five add up to `total`.",
  fields: (t) => ({
    total: t.exposeInt("total", { description: "Cases times trials." }),
    pending: t.exposeInt("pending", { description: "Queued or running." }),
    passed: t.exposeInt("passed", { description: "Passed." }),
    failed: t.exposeInt("failed", { description: "A metric fell short." }),
    errored: t.exposeInt("errored", { description: "Ended without a verdict." }),
    cancelled: t.exposeInt("cancelled", { description: "Cancelled." }),
  }),
});

const waitingReason = inBatches(waitingReasons);

export const Run: ObjectType<RunRow> = builder.prismaObject("Run", {
  description: "One request to test some cases against one version of a target.",
  authScopes: { scope: "run:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    name: t.exposeString("name", { description: "The name of its case, target or suite when it started." }),
    status: t.expose("status", { type: RunStatus, description: "How it stands." }),
    counts: t.field({ type: RunCounts, description: "Its progress.", resolve: countsOf }),
    waitingReason: t.field({
      type: WaitingReason,
      nullable: true,
      description: "Why it is held up. Null once it has ended, and while it is being worked on.",
      resolve: (run, _, context) => waitingReason(context, run),
    }),
    trigger: t.expose("trigger", { type: RunTrigger, description: "What started it." }),
    isolation: t.expose("isolation", { type: Isolation, description: "Whether it is certain that no tool ran." }),
    targetId: t.exposeID("targetId", { nullable: true, description: "Its target's id. Null if it brought its own." }),
    target: t.relation("target", { nullable: true, description: "Its target. Null if it brought its own." }),
    version: t.relation("version", { nullable: true, description: "The version that it tested, if a stored one." }),
    revision: t.string({
      nullable: true,
      description: "The revision that it tested.",
      resolve: (run) => planOf(run).target.revision,
    }),
    suiteId: t.exposeID("suiteId", { nullable: true, description: "The id of its suite, if it ran one." }),
    sourceRun: t.relation("sourceRun", { nullable: true, description: "The run that it retries or scores again." }),
    passThreshold: t.float({
      description: "The pass rate, in percent, that it has to reach.",
      resolve: (run) => planOf(run).passThreshold,
    }),
    isNarrowed: t.boolean({ description: "Whether it was asked for only some of the cases.", resolve: isNarrowed }),
    isVariant: t.boolean({
      description: "Whether it is of a variant in an experiment. Such a run is no evidence, baseline or trend point.",
      resolve: isVariant,
    }),
    trials: t.exposeInt("trials", { description: "How many times each case is run." }),
    cache: t.exposeBoolean("cache", { description: "Whether it reuses the judge's earlier verdicts." }),
    labels: t.expose("labels", { type: "JSON", description: "Such as branch and commit, as an object of strings." }),
    authorId: t.exposeID("authorId", { description: "The id of the person or token that started it." }),
    author: t.exposeString("author", { description: "Their name at the time." }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it was accepted." }),
    finishedAt: t.expose("finishedAt", { type: "DateTime", nullable: true, description: "When it ended." }),
  }),
});

export const RunConnection: ObjectType<Connection<RunRow>> = connectionType(Run);

builder.objectField(Target, "runs", (t) =>
  t.field({
    type: RunConnection,
    description: "Its runs, newest first, those of its suites included.",
    args: t.arg.connectionArgs(),
    resolve: ({ id }, args, { caller }) => pageOf(args, (page) => listRuns(caller, { targetId: id }, page)),
  }),
);

builder.queryFields((t) => ({
  run: t.field({
    type: Run,
    description: "One run.",
    args: { id: t.arg.id({ required: true, description: "The run's id." }) },
    resolve: (_, { id }, { caller }) => getRun(caller, id),
  }),
  runs: t.field({
    type: RunConnection,
    description: "The workspace's runs, newest first.",
    args: {
      ...t.arg.connectionArgs(),
      targetId: t.arg.id({ description: "Only this target's." }),
      suiteId: t.arg.id({ description: "Only this suite's." }),
      projectId: t.arg.id({ description: "Only those of this project's targets." }),
      name: t.arg.string({ description: "Only those with exactly this name." }),
      statuses: t.arg({ type: [RunStatus], description: "Only those with one of these statuses." }),
      labels: t.arg({ type: "JSON", description: "Only those with all these labels, as an object of strings." }),
    },
    resolve: (_, args, { caller }) => pageOf(args, (page) => listRuns(caller, args as RunFilter, page)),
  }),
}));

builder.subscriptionField("runUpdated", (t) =>
  t.field({
    type: Run,
    description: "A run, as it progresses. It completes after the final state.",
    args: { id: t.arg.id({ required: true, description: "The run's id." }) },
    subscribe: (_, { id }, { caller }) => followRun(caller, id),
    resolve: (run) => run,
  }),
);
