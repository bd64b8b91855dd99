import { type FlakyCase as FlakyCaseValue, listFlakyCases } from "../../../domain/results/runs/flaky.ts";
import { passHatKOf, type RunSummary as RunSummaryValue, storedSummary } from "../../../domain/results/runs/summary.ts";
import type {
  Latency as LatencyValue,
  MetricSummary as MetricSummaryValue,
} from "../../../domain/results/runs/totals.ts";
import type { Estimate as EstimateValue } from "../../../engine/statistics/estimate.ts";
import { addUsage } from "../../../platform/core/usage.ts";
import type { CaseRun as CaseRunRow } from "../../../platform/db/client.ts";
import { byId } from "../batch.ts";
import { builder, type Context, type ObjectType } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";
import { CaseRun } from "./case-runs.ts";
import { Run } from "./runs.ts";
import { Usage } from "./shared.ts";

export const Estimate: ObjectType<EstimateValue> = builder.objectRef<EstimateValue>("Estimate").implement({
  description: "A measured value and its 95% confidence interval.",
  fields: (t) => ({
    value: t.exposeFloat("value", { description: "What was measured." }),
    low: t.exposeFloat("low", { description: "The interval's lower end." }),
    high: t.exposeFloat("high", { description: "The interval's upper end." }),
  }),
});

const MetricSummary = builder.objectRef<MetricSummaryValue>("MetricSummary").implement({
  description: "One metric's scores over a run.",
  fields: (t) => ({
    metric: t.exposeString("metric", { description: "The metric's name." }),
    label: t.exposeString("label", { nullable: true, description: "The label that the metric was chosen with." }),
    step: t.exposeString("step", { nullable: true, description: "The workflow's test step that asked for them." }),
    mean: t.exposeFloat("mean", { nullable: true, description: "Of the scored ones, from 0 to 1. Null with none." }),
    scored: t.exposeInt("scored", { description: "How many have a value." }),
    passed: t.exposeInt("passed", { description: "How many scores reached their threshold." }),
    skipped: t.exposeInt("skipped", { description: "How many did not apply." }),
    errored: t.exposeInt("errored", { description: "How many could not be had." }),
  }),
});

const Latency = builder.objectRef<LatencyValue>("Latency").implement({
  description: "How long a target took to answer, in milliseconds. Percentiles are interpolated.",
  fields: (t) => ({
    mean: t.exposeFloat("mean", { description: "The mean." }),
    p50: t.exposeFloat("p50", { description: "The median." }),
    p90: t.exposeFloat("p90", { description: "The 90th percentile." }),
    p95: t.exposeFloat("p95", { description: "The 95th percentile." }),
    p99: t.exposeFloat("p99", { description: "The 99th percentile." }),
    max: t.exposeFloat("max", { description: "The slowest." }),
  }),
});

const caseRunById = byId(({ db }, { workspaceId, id }) => db.caseRun.findMany({ where: { id, run: { workspaceId } } }));

/** One query serves a whole page. */
export async function caseRunsById(context: Context, ids: string[]): Promise<CaseRunRow[]> {
  const rows = await Promise.all(ids.map((id) => caseRunById(context, id)));
  return rows.filter((row) => row !== null);
}

const FlakyCase = builder.objectRef<FlakyCaseValue>("FlakyCase").implement({
  description: "A case that both passed and failed within one run.",
  fields: (t) => ({
    key: t.exposeString("key", { description: "The case's key." }),
    name: t.exposeString("name", { description: "The case's name." }),
    passed: t.exposeInt("passed", { description: "How many of its trials passed." }),
    failed: t.exposeInt("failed", { description: "How many of its trials failed." }),
    caseRuns: t.field({
      type: [CaseRun],
      description: "Its trials, in order.",
      resolve: ({ caseRunIds }, _, context) => caseRunsById(context, caseRunIds),
    }),
  }),
});

const FlakyCaseConnection = connectionType(FlakyCase);

const RunSummary = builder.objectRef<RunSummaryValue & { runId: string }>("RunSummary").implement({
  description: "What a finished run's case runs add up to.",
  fields: (t) => ({
    passRate: t.expose("passRate", {
      type: Estimate,
      description:
        "In percent, with Wilson's interval. With trials, cases are the unit. A case run that errored or was cancelled counts as not passed.",
    }),
    caseCount: t.exposeInt("caseCount", { description: "How many cases ran, whatever the number of trials." }),
    passHatK: t.float({
      description: "pass^k: the chance, in percent, that a case passes k trials out of k.",
      args: { k: t.arg.int({ description: "From 1 to the run's number of trials, which is the default." }) },
      resolve: (summary, args) => passHatKOf(summary, args),
    }),
    mustPassFailed: t.int({
      description: "How many case runs of `mustPass` cases failed. One fails the run.",
      resolve: ({ mustPass }) => mustPass.failed,
    }),
    mustPassErrored: t.int({
      description: "How many case runs of `mustPass` cases errored. One keeps the run from passing.",
      resolve: ({ mustPass }) => mustPass.errored,
    }),
    flakyCount: t.exposeInt("flakyCount", { description: "How many cases both passed and failed." }),
    flakyCases: t.field({
      type: FlakyCaseConnection,
      description: "The cases that both passed and failed, in their order.",
      args: t.arg.connectionArgs(),
      resolve: ({ runId }, args, { caller }) => pageOf(args, (page) => listFlakyCases(caller, { id: runId }, page)),
    }),
    metrics: t.expose("metrics", { type: [MetricSummary], description: "By name, with test steps' last." }),
    usage: t.field({
      type: Usage,
      description: "What the target and the judges consumed together.",
      resolve: ({ targetUsage, judgeUsage, userUsage }) => [targetUsage, judgeUsage, userUsage].reduce(addUsage),
    }),
    targetUsage: t.expose("targetUsage", {
      type: Usage,
      description: "What the answers consumed, including those taken over from a source run.",
    }),
    judgeUsage: t.expose("judgeUsage", { type: Usage, description: "What the scores consumed." }),
    userUsage: t.expose("userUsage", { type: Usage, description: "What the simulated users consumed." }),
    latency: t.expose("latency", {
      type: Latency,
      nullable: true,
      description: "Over the case runs that have an answer. Null when none has.",
    }),
  }),
});

builder.objectField(Run, "summary", (t) =>
  t.field({
    type: RunSummary,
    nullable: true,
    description: "Its statistics. Null until it has ended.",
    resolve(run) {
      const summary = storedSummary(run);
      return summary && { ...summary, runId: run.id };
    },
  }),
);
