import type { TestCase } from "../../../platform/db/client.ts";
import type { Caller } from "../../workspaces/caller.ts";

export interface CaseSummaries {
  /** How many cases there are, which may be more than `cases` holds. */
  count: number;
  cases: Pick<TestCase, "id" | "key" | "name" | "enabled">[];
}

/** Each suite's first `limit` cases, without their content, in one query. The suites must be the caller's. */
export function caseSummaries({ db }: Caller, suiteIds: readonly string[], limit: number): Promise<CaseSummaries[]> {
  return db.$queryRaw`
    select (select count(*) from test_cases where suite_id = suite.id)::int as count,
      (select coalesce(json_agg(c order by c.id), '[]') from (
        select id, key, name, enabled from test_cases where suite_id = suite.id order by id limit ${limit}
      ) as c) as cases
    from unnest(${suiteIds}::uuid[]) with ordinality as suite (id, place)
    order by place`;
}
