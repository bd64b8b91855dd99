import type { Target } from "../../../platform/db/client.ts";
import { liveFingerprints } from "../../catalog/targets/fingerprint.ts";
import type { Caller } from "../../workspaces/caller.ts";
import { coverageOf } from "../coverage/coverage.ts";
import { type CaseStanding, caseStandings } from "../coverage/evidence.ts";
import { type SuiteEvidence, suiteEvidence } from "../coverage/suite-evidence.ts";
import type { EvidenceSummary, SuiteSummary } from "./record.ts";

const CASES_NAMED = 5;
const RUNS_KEPT = 100;

export interface GatheredEvidence {
  target: Target;
  evidence: EvidenceSummary;
  /** The names of the first few cases of each standing. */
  examples: Partial<Record<CaseStanding, string[]>>;
}

interface Group {
  targetId: string;
  standing: CaseStanding;
  names: string[];
  runIds: string[];
}

/** What each target's own cases and active suites say about its live version. The targets must be the caller's. */
export async function gatherEvidence(caller: Caller, targets: readonly Target[]): Promise<GatheredEvidence[]> {
  const { db, app, workspaceId } = caller;
  const ids = targets.map(({ id }) => id);
  const owned = { targetId: { in: ids } };
  const groups = await db.$queryRaw<Group[]>`
    select target_id as "targetId", standing, (array_agg(name order by id))[:${CASES_NAMED}::int] as names,
      array_remove(array_agg(distinct run_id::text), null) as "runIds"
    from (${caseStandings(await liveFingerprints(db, workspaceId, ids), app.now())}) as standings
    group by target_id, standing`;
  const disabled = await db.testCase.groupBy({ by: "targetId", where: { ...owned, enabled: false }, _count: true });
  const active = await db.suite.findMany({ where: { ...owned, archivedAt: null }, orderBy: { id: "asc" } });
  const suites = await suiteEvidence(caller, active);

  return (await coverageOf(caller, targets)).map(({ target, status, cases }) => {
    const own = groups.filter(({ targetId }) => targetId === target.id);
    const runIds = [...new Set(own.flatMap((group) => group.runIds))].sort().reverse();
    return {
      target,
      examples: Object.fromEntries(own.map(({ standing, names }) => [standing, names])),
      evidence: {
        status,
        cases,
        disabledCases: disabled.find(({ targetId }) => targetId === target.id)?._count ?? 0,
        runIds: runIds.slice(0, RUNS_KEPT),
        suites: suites.filter(({ suite }) => suite.targetId === target.id).map(summaryOf),
      },
    };
  });
}

function summaryOf({ suite: { id, name, passThreshold }, standing, run }: SuiteEvidence): SuiteSummary {
  return { id, name, standing, passThreshold, runId: run?.id ?? null, passRate: run && (run.passed * 100) / run.total };
}
