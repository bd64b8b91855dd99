import type { MetricRegistry } from "../../../engine/judging/types.ts";
import type { Warning } from "../../../platform/core/warning.ts";
import { type Db, Prisma, type Run } from "../../../platform/db/client.ts";
import { planOf } from "./plan.ts";
import { storedSummary } from "./summary.ts";
import { KEYS_PER_WARNING, type RunWarning } from "./warnings.ts";

/** A way in which a stored result was not scored as it would be today, or not for all that its case expects. */
interface Flag {
  kind: "VERSION" | "UNSCORED" | "OPTIONS_LOST" | "CALLS_UNSEEN";
  metric: string;
  version: string | null;
}

/** Whether a run can have a flagged result at all. It spares reading the results of the many that cannot. */
export function mayBeFlagged(registry: MetricRegistry, run: Run): boolean {
  const summary = storedSummary(run);
  if (!summary?.metricVersions) return true;
  return (
    summary.metricVersions.some(({ metric, version }) => registry.get(metric)?.version !== version) ||
    summary.warnings.some(({ code }) => code === "EXPECTATION_UNSCORED")
  );
}

/**
 * The flags on some results of these runs, by subject. `results` is a query with the columns of `case_runs` and one
 * more, `subject`, to group them by.
 */
export async function flagsBySubject(
  db: Db,
  registry: MetricRegistry,
  runs: Run[],
  results: Prisma.Sql,
): Promise<Map<string, RunWarning[]>> {
  const bySubject = new Map<string, RunWarning[]>();
  if (runs.length === 0) return bySubject;
  const installed = Object.fromEntries(registry.list().map(({ name, version }) => [name, version]));
  const rows = await db.$queryRaw<(Flag & { subject: string } & Pick<RunWarning, "caseCount" | "caseKeys">)[]>`
    select subject::text, kind, metric, version, count(distinct key)::int as "caseCount",
      (array_agg(distinct key))[1:${KEYS_PER_WARNING}::int] as "caseKeys"
    from (${results}) as result, lateral (
      select 'VERSION' as kind, metric, "metricVersion" as version
      from json_to_recordset(scores) as score (metric text, "metricVersion" text, status text)
      where score.status = 'SCORED' and "metricVersion" is distinct from ${JSON.stringify(installed)}::jsonb ->> metric
      union all
      select 'UNSCORED', metric, null from (${EXPECTED}) as expected
      where result.status = 'PASSED'
        and not exists (select from json_array_elements(scores) as score where score ->> 'metric' = expected.metric)
      union all
      select 'OPTIONS_LOST', name, null from (${lostOptions(runs)}) as lost where result.status = 'PASSED'
      union all
      select 'CALLS_UNSEEN', 'GEval', null where result.status = 'PASSED' and ${gradedWithoutCalls(runs)}
    ) as flag
    where run_id = any(${runs.map(({ id }) => id)}::uuid[])
    group by 1, 2, 3, 4 order by 2, 3, 4`;
  for (const { subject, caseCount, caseKeys, ...flag } of rows) {
    bySubject.set(subject, [...(bySubject.get(subject) ?? []), { ...warningOf(flag, installed), caseCount, caseKeys }]);
  }
  return bySubject;
}

/** The flags on each of these finished runs as a whole, by run id. */
export function flagsOfRuns(db: Db, registry: MetricRegistry, runs: Run[]): Promise<Map<string, RunWarning[]>> {
  const suspects = runs.filter((run) => mayBeFlagged(registry, run));
  return flagsBySubject(db, registry, suspects, Prisma.sql`select *, run_id as subject from case_runs`);
}

/** Whether some result of a finished run would be scored differently today. */
export async function isOutdated(db: Db, registry: MetricRegistry, run: Run): Promise<boolean> {
  const flags = (await flagsOfRuns(db, registry, [run])).get(run.id) ?? [];
  // Since release 1.0, an expectation goes unscored only by its case's choice, which scoring again would not change.
  return flags.some(({ code }) => isOfFirstRelease(run) || code === "METRIC_VERSION_CHANGED");
}

const EXPECTED = Prisma.sql`
  select 'ToolCorrectness' as metric where json_array_length(content -> 'expectedToolCalls') > 0
  union all select 'StatusCode' where content ->> 'expectedStatus' is not null`;

function isOfFirstRelease(run: Run): boolean {
  return !storedSummary(run)?.metricVersions;
}

/** In release 1.0, GEval held only the answer against a rubric. Its version stands, as it grades other answers as it did. */
function gradedWithoutCalls(runs: Run[]): Prisma.Sql {
  return Prisma.sql`
    result.run_id = any(${runs.filter(isOfFirstRelease).map(({ id }) => id)}::uuid[])
    and answer #> '{toolCalls,0}' is not null and exists (
      select from json_to_recordset(scores) as score (metric text, step text)
      where score.metric = 'GEval' and (content ->> 'rubric' is not null or score.step is not null))`;
}

/** In release 1.0, a case that named one of its suite's metrics was scored without the suite's settings for it. */
function lostOptions(runs: Run[]): Prisma.Sql {
  const ofSuites = runs
    .filter(isOfFirstRelease)
    .flatMap((run) => (planOf(run).grading?.metrics ?? []).map((choice) => ({ ...choice, run: run.id })));
  return Prisma.sql`
    select name
    from json_to_recordset(${JSON.stringify(ofSuites)}::json) as shared (run uuid, name text, threshold float8, options jsonb)
    join json_to_recordset(content -> 'metrics') as own (name text, threshold float8, options jsonb) using (name)
    where shared.run = result.run_id
      and (not own.options @> shared.options or own.threshold is null and shared.threshold is not null)`;
}

function warningOf({ kind, metric, version }: Flag, installed: Record<string, string>): Warning {
  switch (kind) {
    case "VERSION": {
      const today = installed[metric] ? `version ${installed[metric]} is installed` : "it is no longer installed";
      const message = `The evidence was scored by version ${version} of ${metric}, and ${today}. Run it again.`;
      return { code: "METRIC_VERSION_CHANGED", message };
    }
    case "UNSCORED": {
      const message = `The evidence passed without ${metric}, though the case expects something of it. Add it if the case has metrics of its own, and run it again.`;
      return { code: "EXPECTATION_UNSCORED", message };
    }
    case "CALLS_UNSEEN":
      return {
        code: "METRIC_VERSION_CHANGED",
        message: `The evidence passed ${metric} when that did not yet see the target's tool calls. Run it again.`,
      };
    case "OPTIONS_LOST":
      return {
        code: "EXPECTATION_UNSCORED",
        message: `The evidence passed without the suite's settings for ${metric}. Run it again.`,
      };
  }
}
