import type { Pattern } from "../../../engine/statistics/many-variants.ts";
import { type Db, type Experiment, Prisma } from "../../../platform/db/client.ts";
import { type Page, pagedSql } from "../../../platform/db/page.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { IS_OPEN } from "../comparisons/open.ts";
import { WORST_TRIAL_FIRST } from "../runs/worst-trial.ts";
import { type VariantWithRun, variantsOf } from "./experiments.ts";

/** How one variant fared on one case, in trials. */
export interface Cell {
  passed: number;
  failed: number;
  undecided: number;
  caseRunIds: string[];
  worstTrialId: string;
}

export interface ExperimentCase {
  /** Of its first case run. */
  id: string;
  key: string;
  name: string;
  /** In the order of the variants. */
  cells: Cell[];
}

/** A row for each case and variant. */
function cellsOf(variants: VariantWithRun[], columns = Prisma.empty): Prisma.Sql {
  const runIds = Prisma.sql`${variants.map(({ runId }) => runId)}::uuid[]`;
  return Prisma.sql`(
    select ${columns} key, array_position(${runIds}, run_id) as place, count(*)::int as trials,
      count(*) filter (where status = 'PASSED')::int as passed, count(*) filter (where ${IS_OPEN})::int as undecided
    from case_runs trial where run_id = any(${runIds}) group by key, run_id
  ) as cell`;
}

export function patternsOf(db: Db, variants: VariantWithRun[]): Promise<Pattern[]> {
  return db.$queryRaw`
    select passed, undecided, count(*)::int as cases from (
      select array_agg(passed order by place) as passed, array_agg(undecided order by place) as undecided
      from ${cellsOf(variants)} group by key
    ) as cases group by passed, undecided`;
}

/** Variants disagree on a case when one passed it more often than another could have. An error is no disagreement. */
function having(onlyDisagreements: boolean): Prisma.Sql {
  return onlyDisagreements ? Prisma.sql`having max(passed) > min(passed + undecided)` : Prisma.empty;
}

/** In the order of the cases. */
export async function listExperimentCases(
  caller: Caller,
  experiment: Experiment,
  onlyDisagreements: boolean,
  page: Page,
): Promise<ExperimentCase[]> {
  requireScope(caller, "run:read");
  const columns = Prisma.sql`
    min(id::text collate "C") as id, min(name) as name, array_agg(id::text order by id) as case_run_ids,
    (array_agg(id order by ${WORST_TRIAL_FIRST}))[1] as worst_trial_id,`;
  return caller.db.$queryRaw`
    select * from (
      select min(id)::uuid as id, key, min(name) as name,
        json_agg(json_build_object('passed', passed, 'failed', trials - passed - undecided, 'undecided', undecided,
          'caseRunIds', case_run_ids, 'worstTrialId', worst_trial_id) order by place) as cells
      from ${cellsOf(await variantsOf(caller.db, experiment), columns)} group by key ${having(onlyDisagreements)}
    ) as cases ${pagedSql("oldestFirst", page)}`;
}

export async function countExperimentCases(
  caller: Caller,
  experiment: Experiment,
  onlyDisagreements: boolean,
): Promise<number> {
  requireScope(caller, "run:read");
  const cells = cellsOf(await variantsOf(caller.db, experiment));
  const [{ count }] = await caller.db.$queryRaw<[{ count: number }]>`
    select count(*)::int from (select from ${cells} group by key ${having(onlyDisagreements)}) as cases`;
  return count;
}
