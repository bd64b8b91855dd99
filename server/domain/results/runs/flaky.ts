import type { Run } from "../../../platform/db/client.ts";
import { type Page, pagedSql } from "../../../platform/db/page.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { IS_FLAKY } from "./totals.ts";

/** A case that both passed and failed within one run. */
export interface FlakyCase {
  /** Of its first case run. */
  id: string;
  key: string;
  name: string;
  passed: number;
  failed: number;
  caseRunIds: string[];
}

/** In the order of the cases. */
export async function listFlakyCases(caller: Caller, run: Pick<Run, "id">, page: Page): Promise<FlakyCase[]> {
  requireScope(caller, "run:read");
  return caller.db.$queryRaw`
    select * from (
      select min(id::text collate "C")::uuid as id, key, min(name) as name, array_agg(id::text order by id) as "caseRunIds",
        count(*) filter (where status = 'PASSED')::int as passed, count(*) filter (where status = 'FAILED')::int as failed
      from case_runs where run_id = ${run.id}::uuid group by key having ${IS_FLAKY}
    ) as flaky ${pagedSql("oldestFirst", page)}`;
}
