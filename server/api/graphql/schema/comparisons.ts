import { type Comparison, compareRuns, countOf } from "../../../domain/results/comparisons/compare.ts";
import {
  type ComparisonWarning as ComparisonWarningValue,
  compareMetrics,
  type MetricChange as MetricChangeValue,
} from "../../../domain/results/comparisons/metrics.ts";
import {
  type CaseChange as CaseChangeValue,
  type ComparedCase as ComparedCaseValue,
  LEFT_OUT,
  listComparedCases,
} from "../../../domain/results/comparisons/pairs.ts";
import { isSnapshot, outlineOf } from "../../../domain/results/comparisons/snapshot.ts";
import { Refusal } from "../../../platform/core/errors.ts";
import { inBatches } from "../batch.ts";
import { builder, enumType, type ObjectType } from "../builder.ts";
import { countedConnectionType, pageOf } from "../connection.ts";
import { CaseRun } from "./case-runs.ts";
import { Run } from "./runs.ts";
import { RunOutline } from "./snapshots.ts";
import { caseRunsById, Estimate } from "./summaries.ts";

const ComparisonVerdict = enumType("ComparisonVerdict", "What a comparison shows, at p < 0.05.", {
  REGRESSED: "The candidate is worse, however the errored case runs would have gone.",
  IMPROVED: "The candidate is better, however the errored case runs would have gone.",
  NO_CLEAR_CHANGE: "Chance could explain any difference. The interval says how large a change could have been missed.",
  INCONCLUSIVE: "Errors could be causing or hiding a regression, or no case has a verdict in both runs.",
});

const CaseChange = enumType<CaseChangeValue>("CaseChange", "How a case fared from the baseline to the candidate.", {
  BROKEN: "It passed less often, even had the candidate's errored and cancelled trials passed.",
  FIXED: "It passed more often, even had the baseline's errored trials passed.",
  UNCLEAR: "It is neither broken nor fixed, but a trial errored or was cancelled.",
  UNCHANGED: "It passed as often.",
  EDITED: "It was edited between the runs, and is left out.",
  ONLY_IN_BASELINE: "The candidate did not run it, and it is left out.",
  ONLY_IN_CANDIDATE: "The baseline did not run it, and it is left out.",
});

const ComparisonWarningCode = enumType("ComparisonWarningCode", "Why a comparison may mean less than it seems to.", {
  JUDGE_CHANGED: "A case was judged by another model, or with other settings.",
  METRIC_VERSION_CHANGED: "A case was scored by another version of a metric.",
  GRADING_CHANGED: "The rubric type, or the metrics set for all cases, differ.",
  UNPAIRED_MISSES: "A case that is new or edited, and so is left out, did not pass.",
});

const ComparisonWarning = builder.objectRef<ComparisonWarningValue>("ComparisonWarning").implement({
  description: "A reason why a change may come from the grading and not from the target.",
  fields: (t) => ({
    code: t.expose("code", { type: ComparisonWarningCode, description: "What differs." }),
    metric: t.exposeString("metric", { nullable: true, description: "The metric, if it concerns only one." }),
    message: t.exposeString("message", { description: "What differs, in a sentence." }),
  }),
});

const MetricChange = builder.objectRef<MetricChangeValue>("MetricChange").implement({
  description: "One metric over the cases that it scored in both runs. A case's trials are averaged first.",
  fields: (t) => ({
    metric: t.exposeString("metric", { description: "The metric's name." }),
    label: t.exposeString("label", { nullable: true, description: "The label that the metric was chosen with." }),
    step: t.exposeString("step", { nullable: true, description: "The workflow's test step that asked for it." }),
    pairedCount: t.exposeInt("pairedCount", { description: "How many cases it scored in both runs." }),
    erroredCount: t.exposeInt("erroredCount", { description: "How many cases it errored on, in either run." }),
    baselineMean: t.exposeFloat("baselineMean", { nullable: true, description: "From 0 to 1. Null with no pairs." }),
    candidateMean: t.exposeFloat("candidateMean", { nullable: true, description: "From 0 to 1. Null with no pairs." }),
    change: t.expose("change", {
      type: Estimate,
      nullable: true,
      description:
        "Candidate minus baseline, from -1 to 1, with the paired t interval, widened when few cases changed. Null with no pairs.",
    }),
  }),
});

const ComparedCase = builder.objectRef<ComparedCaseValue>("ComparedCase").implement({
  description: "One case, in both runs of a comparison.",
  fields: (t) => ({
    key: t.exposeString("key", { description: "The case's key." }),
    name: t.exposeString("name", { description: "The case's name, in the candidate if it is there." }),
    change: t.expose("change", { type: CaseChange, description: "How it fared." }),
    baseline: t.field({
      type: [CaseRun],
      description: "Its trials in the baseline. Empty when that is a snapshot.",
      resolve: ({ baselineIds }, _, context) => caseRunsById(context, baselineIds),
    }),
    candidate: t.field({
      type: [CaseRun],
      description: "Its trials in the candidate.",
      resolve: ({ candidateIds }, _, context) => caseRunsById(context, candidateIds),
    }),
  }),
});

const ComparedCaseConnection = countedConnectionType(ComparedCase);

/** Lets `metrics` and `warnings` share one reading of the scores. */
const metricsOf = inBatches((caller, comparisons: readonly Comparison[]) => {
  const started = new Map([...new Set(comparisons)].map((each) => [each, compareMetrics(caller, each)]));
  return Promise.all(comparisons.flatMap((each) => started.get(each) ?? []));
});

export const RunComparison: ObjectType<Comparison> = builder.objectRef<Comparison>("RunComparison").implement({
  description: "Two runs, paired by case key. Rates and changes are over the paired cases, and null if there are none.",
  authScopes: { scope: "run:read" },
  fields: (t) => {
    const figure = (
      name: `${"baseline" | "candidate"}PassRate` | `${"worst" | "best"}CaseChange`,
      description: string,
    ) => t.exposeFloat(name, { nullable: true, description });
    const count = (changes: readonly CaseChangeValue[], description: string) =>
      t.int({ description, resolve: (comparison) => countOf(comparison, changes) });
    const cases = (changes: readonly CaseChangeValue[], description: string) =>
      t.field({
        type: ComparedCaseConnection,
        description,
        args: t.arg.connectionArgs(),
        resolve: async (comparison, args, { caller }) => ({
          ...(await pageOf(args, (page) => listComparedCases(caller, comparison, changes, page))),
          count: async () => countOf(comparison, changes),
        }),
      });
    return {
      baseline: t.field({
        type: Run,
        description: "The run to compare against. It is an error to ask for this when the baseline is a snapshot.",
        resolve: ({ baseline }) => {
          if (!isSnapshot(baseline)) return baseline;
          throw new Refusal("BAD_USER_INPUT", "The baseline is a snapshot, not a stored run. Ask for baselineOutline.");
        },
      }),
      baselineOutline: t.field({
        type: RunOutline,
        description: "Which run the baseline is, whether it is stored or a snapshot.",
        resolve: ({ baseline }) => outlineOf(baseline),
      }),
      candidate: t.expose("candidate", { type: Run, description: "The run in question." }),
      verdict: t.expose("verdict", { type: ComparisonVerdict, description: "What it shows, allowing for errors." }),
      baselinePassRate: figure("baselinePassRate", "The baseline's pass rate, in percent."),
      candidatePassRate: figure("candidatePassRate", "The candidate's pass rate, in percent."),
      passRateChange: t.expose("passRateChange", {
        type: Estimate,
        nullable: true,
        description:
          "Candidate minus baseline, in percentage points. An errored case run counts as not passed, but the interval allows for either side's having passed.",
      }),
      worstCaseChange: figure("worstCaseChange", "The change had the baseline's errored case runs passed."),
      bestCaseChange: figure("bestCaseChange", "The change had the candidate's errored case runs passed."),
      pValue: t.exposeFloat("pValue", {
        description:
          "Two-sided: McNemar's exact test, and with trials the paired permutation test on the cases' rates. It holds however the errored and cancelled case runs would have gone.",
      }),
      pairedCount: t.exposeInt("pairedCount", { description: "How many cases are in both runs, unedited." }),
      brokenCount: count(["BROKEN"], "How many cases passed less often."),
      fixedCount: count(["FIXED"], "How many cases passed more often, whatever the baseline's errors hide."),
      unclearCount: count(["UNCLEAR"], "How many other paired cases have an errored or cancelled trial."),
      leftOutCount: count(LEFT_OUT, "How many cases are in only one run, or were edited between them."),
      brokenCases: cases(["BROKEN"], "The cases that passed less often."),
      fixedCases: cases(["FIXED"], "The cases that passed more often, whatever the baseline's errors hide."),
      unclearCases: cases(["UNCLEAR"], "The other paired cases that have an errored or cancelled trial."),
      leftOutCases: cases(LEFT_OUT, "The cases that are in only one run, or were edited between them."),
      metrics: t.field({
        type: [MetricChange],
        description: "The metrics that both runs applied to a paired case.",
        resolve: async (comparison, _, context) => (await metricsOf(context, comparison)).metrics,
      }),
      warnings: t.field({
        type: [ComparisonWarning],
        description: "Empty when both runs were graded alike.",
        resolve: async (comparison, _, context) => (await metricsOf(context, comparison)).warnings,
      }),
    };
  },
});

builder.queryField("compareRuns", (t) =>
  t.field({
    type: RunComparison,
    description: "Whether one finished run is really better or worse than another.",
    args: {
      baselineId: t.arg.id({ required: true, description: "The id of the run to compare against." }),
      candidateId: t.arg.id({ required: true, description: "The id of the run in question." }),
    },
    resolve: (_, { baselineId, candidateId }, { caller }) => compareRuns(caller, baselineId, candidateId),
  }),
);
