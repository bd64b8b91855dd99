import type pg from "pg";
import { batched } from "../../platform/core/batch.ts";
import type { Json } from "../../platform/core/json.ts";

/** A judge's validated reply. It is stored with the result that it led to (`record.ts`). */
export interface NewVerdict {
  key: string;
  reply: Json;
}

export type ReadVerdict = (lookUp: { workspaceId: string; key: string }) => Promise<Json | undefined>;

const LOOK_UPS_PER_QUERY = 1000;

/** Look-ups that are made together share a query. When the database cannot answer, they miss. */
export function verdictReader(pool: pg.Pool): ReadVerdict {
  return batched(async (lookUps) => {
    const found = await pool
      .query(
        `select (select reply from cached_verdicts where (workspace_id, key) = (wanted.workspace_id, wanted.key))
         from unnest($1::uuid[], $2::text[]) with ordinality as wanted (workspace_id, key) order by ordinality`,
        [lookUps.map(({ workspaceId }) => workspaceId), lookUps.map(({ key }) => key)],
      )
      .catch(() => ({ rows: [] }));
    return found.rows.map(({ reply }) => reply ?? undefined);
  }, LOOK_UPS_PER_QUERY);
}
