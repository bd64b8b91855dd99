import type { Db } from "../../../platform/db/client.ts";
import { bothSides, type RunPair } from "./pairs.ts";

/**
 * The new key of each case that has lost its old one and is otherwise the same. A key comes from the name unless one is
 * given, so without this a change could break a case, rename it, and have it left out.
 */
export async function findRenames(db: Db, runs: RunPair): Promise<Record<string, string>> {
  const rows = await db.$queryRaw<{ before: string | null; after: string | null }[]>`
    select unnest(array_agg(key order by key) filter (where in_baseline)) as before,
      unnest(array_agg(key order by key) filter (where not in_baseline)) as after
    from (
      select key, min(case_fingerprint) as case_fingerprint, bool_or(in_baseline) as in_baseline
      from ${bothSides(runs)} group by key having bool_or(in_baseline) <> bool_or(in_candidate)
    ) as unpaired
    group by case_fingerprint`;
  return Object.fromEntries(rows.flatMap(({ before, after }) => (before && after ? [[before, after]] : [])));
}
