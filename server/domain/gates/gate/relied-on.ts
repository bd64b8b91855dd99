import { Prisma } from "../../../platform/db/client.ts";

/** Whether a row is one of the runs among which `compareWithNewest` looks for the baseline that `runs` could be. */
function isAmongBaselines(row: string): Prisma.Sql {
  const run = Prisma.raw(row);
  return Prisma.sql`
    (${run}.workspace_id, ${run}.name) = (runs.workspace_id, runs.name)
    and ${run}.status in ('PASSED', 'FAILED') and ${run}.trigger <> 'RESCORE' and ${run}.plan ->> 'variant' is null`;
}

/**
 * Whether deleting a row of `runs` could make an older run the baseline for some labels, with nobody the wiser. It
 * could not if a newer run of the same cases has every label that those two share. Keeping the newest run of each label
 * would keep them all, since a label can be a commit.
 */
export const HIDES_AN_OLDER_BASELINE: Prisma.Sql = Prisma.sql`
  ${isAmongBaselines("runs")} and exists (
    select from runs older
    where ${isAmongBaselines("older")} and (older.origin_at, older.id) < (runs.origin_at, runs.id) and not exists (
      select from runs newer
      where ${isAmongBaselines("newer")} and (newer.origin_at, newer.id) > (runs.origin_at, runs.id)
        and newer.plan ->> 'selection' is not distinct from runs.plan ->> 'selection'
        and not exists (
          select from jsonb_each(runs.labels) as label
          where older.labels -> label.key = label.value and newer.labels -> label.key is distinct from label.value)))`;
