import type { Estimate } from "../../../engine/statistics/estimate.ts";
import { scoreChange } from "../../../engine/statistics/score-change.ts";
import { counted } from "../../../platform/core/words.ts";
import { Prisma } from "../../../platform/db/client.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import type { Comparison } from "./compare.ts";
import { bothSides } from "./pairs.ts";
import { outlineOf } from "./snapshot.ts";

/** One metric over the cases that it scored in both runs. The means are null when there are none. */
export interface MetricChange {
  metric: string;
  label: string | null;
  step: string | null;
  pairedCount: number;
  /** Cases where it errored on either side, so that some of their scores are missing from the means. */
  erroredCount: number;
  baselineMean: number | null;
  candidateMean: number | null;
  change: Estimate | null;
}

/** A reason why the change in pass rate may not be the target's, or not all of it. */
export interface ComparisonWarning {
  code: "JUDGE_CHANGED" | "METRIC_VERSION_CHANGED" | "GRADING_CHANGED" | "UNPAIRED_MISSES";
  metric: string | null;
  message: string;
}

export interface MetricComparison {
  metrics: MetricChange[];
  warnings: ComparisonWarning[];
}

interface MetricRow extends Omit<MetricChange, "change"> {
  difference: number | null;
  deviation: number | null;
  largest: number;
  judgeChanged: boolean | null;
  versionChanged: boolean | null;
}

/** It reads every score of both runs, so it is apart from `compareRuns`, which reads none. */
export async function compareMetrics(caller: Caller, runs: Comparison): Promise<MetricComparison> {
  requireScope(caller, "run:read");
  const differs = (value: Prisma.Sql) =>
    Prisma.sql`min(${value}) filter (where in_baseline) <> min(${value}) filter (where in_candidate)`;
  const judge = Prisma.sql`"judgeModel" || coalesce(nullif(judge_fingerprint, ''),
    case when in_baseline then ${outlineOf(runs.baseline).defaultJudge} else ${outlineOf(runs.candidate).defaultJudge} end)`;
  // Grouping by the fingerprint too keeps the two sides of an edited case apart.
  const rows = await caller.db.$queryRaw<MetricRow[]>`
    select metric, label, step, count(after - before)::int as "pairedCount", count(*) filter (where errored)::int as "erroredCount",
      avg(before) filter (where after is not null)::float8 as "baselineMean",
      avg(after) filter (where before is not null)::float8 as "candidateMean",
      avg(after - before)::float8 as difference, stddev_samp(after - before)::float8 as deviation,
      coalesce(max(abs(after - before)), 0)::float8 as largest,
      bool_or(judge_changed) as "judgeChanged", bool_or(version_changed) as "versionChanged"
    from (
      select metric, label, step, bool_or(score.status = 'ERRORED') as errored,
        avg(value) filter (where in_baseline) as before, avg(value) filter (where in_candidate) as after,
        ${differs(judge)} as judge_changed, ${differs(Prisma.sql`"metricVersion"`)} as version_changed
      from ${bothSides(runs)}, json_to_recordset(scores)
        as score (metric text, label text, step text, status text, value numeric, "metricVersion" text, "judgeModel" text)
      group by paired_key, case_fingerprint, metric, label, step having bool_or(in_baseline) and bool_or(in_candidate)
    ) as pair
    group by metric, label, step order by step nulls first, metric, label nulls first`;
  return { metrics: rows.map(changeOf), warnings: warningsOf(runs, rows) };
}

function changeOf({ difference, deviation, largest, judgeChanged, versionChanged, ...row }: MetricRow): MetricChange {
  if (difference === null) return { ...row, change: null };
  return { ...row, change: scoreChange({ mean: difference, deviation, largest, cases: row.pairedCount }) };
}

function warningsOf({ baseline, candidate, unpairedMisses }: Comparison, rows: MetricRow[]): ComparisonWarning[] {
  const metricsWhere = (flag: "judgeChanged" | "versionChanged") =>
    new Set(rows.filter((row) => row[flag]).map(({ metric }) => metric));
  const advice = "Score the baseline again to compare like with like.";
  const warnings: ComparisonWarning[] = [];
  for (const metric of metricsWhere("judgeChanged")) {
    const message = `${metric} was judged by a different model, or with different settings, in the two runs. ${advice}`;
    warnings.push({ code: "JUDGE_CHANGED", metric, message });
  }
  for (const metric of metricsWhere("versionChanged")) {
    const message = `The two runs used different versions of ${metric}. ${advice}`;
    warnings.push({ code: "METRIC_VERSION_CHANGED", metric, message });
  }
  if (outlineOf(baseline).grading !== outlineOf(candidate).grading) {
    const message =
      "The two runs differ in their rubric type, or in the metrics, thresholds or options set for all cases.";
    warnings.push({ code: "GRADING_CHANGED", metric: null, message });
  }
  if (unpairedMisses > 0) {
    const message = `${counted(unpairedMisses, "new or edited case")} did not pass, which the change in pass rate leaves out.`;
    warnings.push({ code: "UNPAIRED_MISSES", metric: null, message });
  }
  return warnings;
}
