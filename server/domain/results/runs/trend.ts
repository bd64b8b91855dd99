import type { Run } from "../../../platform/db/client.ts";
import { type Page, pagedSql } from "../../../platform/db/page.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import type { RunSummary } from "./summary.ts";

/** What a chart needs of one run, without its plan. */
export interface TrendPoint
  extends Pick<Run, "id" | "status" | "errored" | "createdAt">,
    Pick<RunSummary, "passRate" | "caseCount"> {
  suiteId: string;
  passThreshold: number;
}

/**
 * The same page of each suite's trend, newest first, by the suite's id. It is one query for any number of suites and
 * runs. A run that was cancelled, ran only some cases or only scored old answers does not speak for the suite.
 */
export async function trendsOf(caller: Caller, suiteIds: string[], page: Page): Promise<Map<string, TrendPoint[]>> {
  requireScope(caller, "run:read");
  const points = await caller.db.$queryRaw<TrendPoint[]>`
    select point.* from unnest(${[...new Set(suiteIds)]}::uuid[]) as suite (id), lateral (
      select id, suite_id as "suiteId", status::text, errored, created_at as "createdAt",
        summary -> 'passRate' as "passRate", (summary -> 'caseCount')::int as "caseCount",
        (plan ->> 'passThreshold')::float8 as "passThreshold"
      from (
        select * from runs
        where suite_id = suite.id and workspace_id = ${caller.workspaceId}::uuid
          and status in ('PASSED', 'FAILED', 'ERRORED') and suite_fingerprint is not null
      ) as run ${pagedSql("newestFirst", page)}
    ) as point`;
  const trends = new Map(suiteIds.map((id): [string, TrendPoint[]] => [id, []]));
  for (const point of points) trends.get(point.suiteId)?.push(point);
  return trends;
}
