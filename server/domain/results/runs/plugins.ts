import { testStepsOf } from "../../../engine/generation/inspect.ts";
import type { MetricRegistry } from "../../../engine/judging/types.ts";
import { type Db, Prisma } from "../../../platform/db/client.ts";
import type { Plan } from "./plan.ts";
import type { CaseRunSource } from "./sources.ts";

/** The versions of metrics that are not built in, by name. */
export type PluginVersions = Record<string, string>;

export function installedPlugins(registry: MetricRegistry): PluginVersions {
  return Object.fromEntries(
    registry.list().flatMap(({ name, version, builtIn }) => (builtIn ? [] : [[name, version]])),
  );
}

/** The plugins that a run will score with, at the versions of the process that accepts it. Null when there are none. */
export async function plannedPlugins(
  db: Db,
  registry: MetricRegistry,
  plan: Plan,
  cases: CaseRunSource,
): Promise<PluginVersions | null> {
  const installed = Object.entries(installedPlugins(registry));
  if (installed.length === 0) return null;
  const ofCases = await db.$queryRaw<{ name: string }[]>`
    select distinct name from (select content::json from (${cases}) as source) as cases,
      lateral (select content union all select json_array_elements(content -> 'turns')) as part (graded),
      json_to_recordset(graded -> 'metrics') as choice (name text)`;
  const ofSteps = plan.rescoring ? [] : testStepsOf(plan.target).flatMap(({ metrics }) => metrics);
  const chosen = plan.rescoring?.metrics ?? [...ofCases, ...(plan.grading?.metrics ?? []), ...ofSteps];
  const planned = installed.filter(([plugin]) => chosen.some(({ name }) => name === plugin));
  return planned.length > 0 ? Object.fromEntries(planned) : null;
}

/** Whether a row of `runs` needs plugins that no living worker has. */
export const LACKS_A_WORKER: Prisma.Sql = Prisma.sql`
  runs.plugins is not null and not exists (select from workers where workers.plugins @> runs.plugins)`;
