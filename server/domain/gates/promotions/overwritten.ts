import { casesDiffer } from "../../catalog/cases/rows.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import type { PlannedCopy } from "./preview.ts";

const NAMED = 10;

export interface OverwrittenCases {
  count: number;
  /** Of the first few. */
  names: string[];
}

/** The cases of the copy that a promotion would change: those that share a key with one of the original's, and differ. */
export async function overwrittenCases(caller: Caller, { target, copy }: PlannedCopy): Promise<OverwrittenCases> {
  requireScope(caller, "test_case:read");
  const [overwritten] = await caller.db.$queryRaw<[OverwrittenCases]>`
    select count(*)::int as count, coalesce((array_agg(old.name order by old.id))[1:${NAMED}::int], '{}') as names
    from test_cases old join test_cases new on new.target_id = ${target.id}::uuid and new.key = old.key
    where old.target_id = ${copy?.id ?? null}::uuid and ${casesDiffer("old", "new")}`;
  return overwritten;
}
