import { type Db, Prisma, type Run } from "../../../platform/db/client.ts";
import { type Page, pagedSql } from "../../../platform/db/page.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { IS_OPEN, IS_OPEN_UNLESS_OWN_FAULT } from "./open.ts";
import { type Baseline, isSnapshot } from "./snapshot.ts";

export interface RunPair {
  baseline: Baseline;
  candidate: Run;
  /** Whether the baseline's own faults are plain misses. A canary needs that, so that a broken version can be replaced. */
  blamesBaseline?: boolean;
  /** The candidate's keys for cases that the baseline has under others. */
  renames?: Record<string, string>;
}

export const LEFT_OUT = ["EDITED", "ONLY_IN_BASELINE", "ONLY_IN_CANDIDATE"] as const;
export type CaseChange = "BROKEN" | "FIXED" | "UNCLEAR" | "UNCHANGED" | (typeof LEFT_OUT)[number];

/** How one case's trials fared on one side. */
export interface Trials {
  passed: number;
  undecided: number;
}

/** Cases that fared exactly alike. */
export interface PairGroup {
  change: CaseChange;
  baseline: Trials;
  candidate: Trials;
  cases: number;
}

export interface ComparedCase {
  /** Of its first case run in the older run that has it. A snapshot's have none, so there it is made from the key. */
  id: string;
  key: string;
  name: string;
  change: CaseChange;
  baselineIds: string[];
  candidateIds: string[];
}

/**
 * Both runs' case runs, each marked with its side. Queries pair them by grouping on the key, never by a join, which a
 * planner that has not yet seen a new run's size could make quadratic.
 */
export function bothSides({ baseline, candidate, renames = {} }: RunPair): Prisma.Sql {
  const baselineRows = isSnapshot(baseline)
    ? Prisma.sql`json_populate_recordset(null::case_runs, ${JSON.stringify(baseline.caseRuns)}::json)`
    : Prisma.sql`case_runs where run_id = ${baseline.id}::uuid`;
  return Prisma.sql`(
    select true as in_baseline, false as in_candidate,
      coalesce(${JSON.stringify(renames)}::jsonb ->> key, key) as paired_key, * from ${baselineRows}
    union all select false, true, key, * from case_runs where run_id = ${candidate.id}::uuid
  ) as case_run`;
}

/** A row for each case of either run, with how it changed and any other aggregates in `columns`, each with its comma. */
function pairsOf(runs: RunPair, columns = Prisma.empty): Prisma.Sql {
  const after = (passes: Prisma.Sql) => Prisma.sql`(${passes}) * ${runs.baseline.trials}::int`;
  const before = (passes: Prisma.Sql) => Prisma.sql`(${passes}) * ${runs.candidate.trials}::int`;
  const openInBaseline = runs.blamesBaseline ? IS_OPEN_UNLESS_OWN_FAULT : IS_OPEN;
  return Prisma.sql`(
    select *, case
        when candidate_case is null then 'ONLY_IN_BASELINE'
        when baseline_case is null then 'ONLY_IN_CANDIDATE'
        when baseline_case <> candidate_case then 'EDITED'
        when ${after(Prisma.sql`candidate_passed + candidate_undecided`)} < ${before(Prisma.sql`baseline_passed`)} then 'BROKEN'
        when ${after(Prisma.sql`candidate_passed`)} > ${before(Prisma.sql`baseline_passed + baseline_undecided`)} then 'FIXED'
        when baseline_undecided + candidate_undecided > 0 then 'UNCLEAR'
        else 'UNCHANGED'
      end as change
    from (
      select ${columns} paired_key as key,
        min(case_fingerprint) filter (where in_baseline) as baseline_case,
        min(case_fingerprint) filter (where in_candidate) as candidate_case,
        count(*) filter (where in_baseline and status = 'PASSED') as baseline_passed,
        count(*) filter (where in_baseline and ${openInBaseline}) as baseline_undecided,
        count(*) filter (where in_candidate and status = 'PASSED') as candidate_passed,
        count(*) filter (where in_candidate and ${IS_OPEN}) as candidate_undecided
      from ${bothSides(runs)} group by paired_key
    ) as sides
  ) as pair`;
}

export function groupPairs(db: Db, runs: RunPair): Promise<PairGroup[]> {
  return db.$queryRaw`
    select change, count(*)::int as cases,
      json_build_object('passed', baseline_passed, 'undecided', baseline_undecided) as baseline,
      json_build_object('passed', candidate_passed, 'undecided', candidate_undecided) as candidate
    from ${pairsOf(runs)} group by change, baseline_passed, baseline_undecided, candidate_passed, candidate_undecided`;
}

/** In the order of the older run's cases, followed by those that only the newer has. */
export async function listComparedCases(
  caller: Caller,
  runs: RunPair,
  changes: readonly CaseChange[],
  page: Page,
): Promise<ComparedCase[]> {
  requireScope(caller, "run:read");
  const columns = Prisma.sql`
    coalesce(min(id::text collate "C"), md5(paired_key))::uuid as id,
    coalesce(min(name) filter (where in_candidate), min(name)) as name,
    coalesce(array_agg(id::text order by id) filter (where in_baseline and id is not null), '{}') as "baselineIds",
    coalesce(array_agg(id::text order by id) filter (where in_candidate), '{}') as "candidateIds",`;
  return caller.db.$queryRaw`
    select * from (
      select id, key, name, change, "baselineIds", "candidateIds" from ${pairsOf(runs, columns)}
      where change = any(${changes}::text[])
    ) as compared ${pagedSql("oldestFirst", page)}`;
}
