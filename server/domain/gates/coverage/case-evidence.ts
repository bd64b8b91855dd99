import type { Run, TestCase } from "../../../platform/db/client.ts";
import { liveFingerprints } from "../../catalog/targets/fingerprint.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { type CaseStanding, caseStandings } from "./evidence.ts";

export interface CaseEvidence {
  testCase: TestCase;
  standing: CaseStanding;
  /** The newest finished run of today's case on today's target. */
  run: Run | null;
}

/** Where each case stands, or null for one that is disabled or in a suite. The cases must be the caller's. */
export async function caseEvidence(caller: Caller, cases: readonly TestCase[]): Promise<(CaseEvidence | null)[]> {
  requireScope(caller, "run:read");
  const { db, app, workspaceId } = caller;
  const targetIds = new Set(cases.flatMap(({ targetId }) => targetId ?? []));
  const rows = await db.$queryRaw<{ id: string; standing: CaseStanding; runId: string | null }[]>`
    select id, standing, run_id as "runId"
    from (${caseStandings(await liveFingerprints(db, workspaceId, [...targetIds]), app.now())}) as standings
    where id = any(${cases.map(({ id }) => id)}::uuid[])`;
  const runs = await db.run.findMany({ where: { id: { in: rows.flatMap(({ runId }) => runId ?? []) } } });
  const runsById = new Map(runs.map((run) => [run.id, run]));
  const byCase = new Map(
    rows.map(({ id, standing, runId }) => [id, { standing, run: runsById.get(runId ?? "") ?? null }]),
  );
  return cases.map((testCase) => {
    const evidence = byCase.get(testCase.id);
    return evidence ? { testCase, ...evidence } : null;
  });
}
