import { WARNING_CODES, type Warning } from "../../../platform/core/warning.ts";
import type { Db } from "../../../platform/db/client.ts";

/** A warning as a run reports it: once, however many case runs raised it. */
export interface RunWarning extends Warning {
  /** Zero when it is about the run as a whole. */
  caseCount: number;
  /** The first few of those cases. */
  caseKeys: string[];
}

const MESSAGES_PER_CODE = 10;
export const KEYS_PER_WARNING = 5;

export function withCases(warning: Warning, keys: string[]): RunWarning {
  return { ...warning, caseCount: keys.length, caseKeys: keys.slice(0, KEYS_PER_WARNING) };
}

/** What a run's case runs have raised. Past the commonest messages of a code, the rest are counted as one. */
export async function raisedWarnings(db: Db, runId: string): Promise<RunWarning[]> {
  const rows = await db.$queryRaw<(Omit<RunWarning, "message"> & { message: string | null })[]>`
    with raised as (
      select code, message, key, count(*) over (partition by code, message) as times
      from case_runs, json_to_recordset(warnings) as warning (code text, message text)
      where run_id = ${runId}::uuid
    ), ranked as (
      select *, dense_rank() over (partition by code order by times desc, message) as rank from raised
    )
    select code, case when rank <= ${MESSAGES_PER_CODE} then message end as message,
      count(distinct key)::int as "caseCount", (array_agg(distinct key))[1:${KEYS_PER_WARNING}::int] as "caseKeys"
    from ranked group by 1, 2 order by code, min(rank)`;
  return rows.map((row) => ({ ...row, message: row.message ?? `More of this kind. ${WARNING_CODES[row.code]}` }));
}
