import { z } from "zod";
import { type Estimate, inPercent, sum } from "../../../engine/statistics/estimate.ts";
import { passHatK, passRateInterval } from "../../../engine/statistics/pass-rate.ts";
import { parse } from "../../../platform/core/input.ts";
import { laterFields } from "../../../platform/core/later-fields.ts";
import { NO_USAGE } from "../../../platform/core/usage.ts";
import { columnDecoder, type Db, type Run } from "../../../platform/db/client.ts";
import { type MetricSummary, type Totals, totalsOf } from "./totals.ts";
import { type RunWarning, raisedWarnings } from "./warnings.ts";

/** What a run's case runs add up to. It is stored when the run ends, so reading it costs the same for any run. */
export interface RunSummary extends Totals {
  trials: number;
  caseCount: number;
  flakyCount: number;
  /** In percent. A case run that errored or was cancelled counts as not passed. */
  passRate: Estimate;
  warnings: RunWarning[];
}

const SUMMARY = laterFields<RunSummary>({ userUsage: NO_USAGE, metricVersions: null, warnings: [] });
const METRIC = laterFields<MetricSummary>({ label: null });
const decodeSummary = columnDecoder<RunSummary | null>(
  (stored) => stored && { ...SUMMARY.upgrade(stored), metrics: stored.metrics.map(METRIC.upgrade) },
);

export function storedSummary(run: Pick<Run, "summary">): RunSummary | null {
  return decodeSummary(run.summary);
}

export async function summarise(db: Db, { id, trials }: Run): Promise<RunSummary> {
  const totals = await totalsOf(db, id);
  return {
    ...totals,
    trials,
    caseCount: sum(totals.tallies, ({ cases }) => cases),
    flakyCount: sum(totals.tallies, ({ flaky }) => flaky),
    passRate: inPercent(passRateInterval(totals.tallies, trials)),
    warnings: await raisedWarnings(db, id),
  };
}

/** pass^k in percent, for all the run's trials unless `k` says how many. */
export function passHatKOf({ tallies, trials }: RunSummary, input: { k?: number | null }): number {
  const k = z.int().min(1).max(trials, `Must be at most the run's number of trials, ${trials}.`);
  return 100 * passHatK(tallies, trials, parse(z.object({ k: k.nullish() }), input).k ?? trials);
}
