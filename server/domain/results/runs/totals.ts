import type { Tally } from "../../../engine/statistics/pass-rate.ts";
import type { Usage } from "../../../platform/core/usage.ts";
import { type Db, Prisma } from "../../../platform/db/client.ts";
import type { MustPassMisses } from "./verdict.ts";

/** One metric's scores over a run. Each label and each of a workflow's test steps has its own, and those of all turns are taken together. */
export interface MetricSummary {
  metric: string;
  label: string | null;
  step: string | null;
  /** Of the scored ones. Null when there are none. */
  mean: number | null;
  scored: number;
  passed: number;
  skipped: number;
  errored: number;
}

/** In milliseconds. */
export interface Latency {
  mean: number;
  p50: number;
  p90: number;
  p95: number;
  p99: number;
  max: number;
}

export interface Totals {
  tallies: (Tally & { flaky: number })[];
  mustPass: MustPassMisses;
  metrics: MetricSummary[];
  /** Every version that gave a score. Null for a run of release 1.0, which did not gather them. */
  metricVersions: { metric: string; version: string }[] | null;
  targetUsage: Usage;
  judgeUsage: Usage;
  /** Of the simulated users. */
  userUsage: Usage;
  /** Null when the target never answered. */
  latency: Latency | null;
}

/** Over one case's case runs. An error says nothing about the target's steadiness, so it does not make a case flaky. */
export const IS_FLAKY: Prisma.Sql = Prisma.sql`bool_or(status = 'PASSED') and bool_or(status = 'FAILED')`;

const USAGE = Prisma.sql`json_build_object(
  'calls', coalesce(sum((usage ->> 'calls')::float8), 0),
  'inputTokens', coalesce(sum((usage ->> 'inputTokens')::float8), 0),
  'outputTokens', coalesce(sum((usage ->> 'outputTokens')::float8), 0),
  'cost', case when count(usage) = count(usage ->> 'cost') then coalesce(sum((usage ->> 'cost')::numeric), 0) end)`;

/**
 * Adds a run's case runs up inside Postgres, in one statement. It reads them by the run's index and joins nothing, so
 * neither other runs nor a planner with old statistics can slow it.
 */
export async function totalsOf(db: Db, runId: string): Promise<Totals> {
  const [totals] = await db.$queryRaw<[Totals]>`
    with result as materialized (
      select key, status, case when output is not null then "latencyMs" end as latency,
        -- A case run that was cut short has spent an unknown amount.
        coalesce(usage, case when started_at is not null and error ->> 'code' <> 'NO_JUDGE_MODEL' then '{}'::jsonb end) as usage,
        case when status in ('FAILED', 'ERRORED') then (content ->> 'mustPass')::boolean end as missed,
        conversation -> 'userUsage' as user_usage
      from case_runs, json_to_record(answer) as answer (output text, "latencyMs" float8, usage jsonb, conversation jsonb)
      where run_id = ${runId}::uuid
    ), score as materialized (
      select score.* from case_runs,
        json_to_recordset(scores) as score (metric text, label text, "metricVersion" text, step text, status text, value numeric, passed boolean, usage jsonb)
      where run_id = ${runId}::uuid
    ), tally as (
      select passes, count(*) as cases, count(*) filter (where flaky) as flaky
      from (select count(*) filter (where status = 'PASSED') as passes, ${IS_FLAKY} as flaky from result group by key) as cases
      group by passes
    ), metric_summary as (
      select metric, label, step, avg(value) as mean, count(*) filter (where status = 'SCORED') as scored,
        count(*) filter (where passed) as passed, count(*) filter (where status = 'SKIPPED') as skipped,
        count(*) filter (where status = 'ERRORED') as errored
      from score group by metric, label, step
    ), timing as (
      select avg(latency) as mean, percentile_cont(array[0.5, 0.9, 0.95, 0.99, 1]) within group (order by latency) as at
      from result
    )
    select
      (select json_agg(tally order by passes) from tally) as tallies,
      (select json_build_object('failed', count(*) filter (where status = 'FAILED'),
         'errored', count(*) filter (where status = 'ERRORED')) from result where missed) as "mustPass",
      (select coalesce(json_agg(metric_summary order by step nulls first, metric, label nulls first), '[]') from metric_summary) as metrics,
      (select coalesce(json_agg(used), '[]')
       from (select distinct metric, "metricVersion" as version from score where status = 'SCORED') as used) as "metricVersions",
      (select ${USAGE} from result) as "targetUsage",
      (select ${USAGE} from score) as "judgeUsage",
      (select ${USAGE} from (select user_usage as usage from result) as users) as "userUsage",
      (select json_build_object('mean', mean, 'p50', at[1], 'p90', at[2], 'p95', at[3], 'p99', at[4], 'max', at[5])
       from timing where mean is not null) as latency`;
  return totals;
}
