import type { Run, Suite, Target } from "../../../platform/db/client.ts";
import { suiteAsOwner, targetAsOwner } from "../../catalog/cases/owner.ts";
import { suiteFingerprints } from "../../catalog/suites/fingerprint.ts";
import { liveFingerprints } from "../../catalog/targets/fingerprint.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { runCasesOf } from "../../results/runs/start.ts";
import { type Caller, type LockedCaller, requireScope, withSharedLock } from "../../workspaces/caller.ts";
import { targetsIn } from "./coverage.ts";
import { type CaseStanding, caseStandings } from "./evidence.ts";
import { suiteEvidence } from "./suite-evidence.ts";

export interface RerunRequest {
  projectId?: string | null;
  targetId?: string | null;
  /** Also rerun what has current evidence of a failure or an error. */
  includeFailing?: boolean | null;
}

/**
 * Runs every case and active suite that lacks current evidence: one run per target and one per suite. What is already
 * being run as it is today is left alone, so asking twice starts nothing more.
 */
export async function rerunStale(
  caller: Caller,
  { projectId, targetId, includeFailing }: RerunRequest,
): Promise<Run[]> {
  requireScope(caller, "run:write");
  const wanted: CaseStanding[] = ["CHANGED", "EXPIRED", "NEVER_RUN"];
  if (includeFailing) wanted.push("FAILED", "ERRORED");
  return withSharedLock(caller, async (caller) => {
    // Two requests at once take turns, so that the second sees the first one's runs.
    await caller.db.$executeRaw`select pg_advisory_xact_lock(hashtextextended(${`rerun:${caller.workspaceId}`}, 0))`;
    const targets = targetId ? [await findTarget(caller, targetId)] : await targetsIn(caller, projectId);
    const fingerprints = await liveFingerprints(
      caller.db,
      caller.workspaceId,
      targets.map(({ id }) => id),
    );
    const unfinished = await caller.db.run.findMany({ where: { workspaceId: caller.workspaceId, status: "RUNNING" } });
    const underWay = unfinished.filter((run) => run.targetFingerprint === fingerprints.get(run.targetId ?? ""));
    const search = { targets, fingerprints, wanted, underWay };
    return [...(await rerunCases(caller, search)), ...(await rerunSuites(caller, search))];
  });
}

interface Search {
  targets: Target[];
  fingerprints: Map<string, string>;
  wanted: string[];
  underWay: Run[];
}

async function rerunCases(caller: LockedCaller, { targets, fingerprints, wanted, underWay }: Search): Promise<Run[]> {
  const rows = await caller.db.$queryRaw<{ targetId: string; caseIds: string[] }[]>`
    select target_id as "targetId", array_agg(id::text) as "caseIds"
    from (${caseStandings(fingerprints, caller.app.now())}) as c
    where standing = any(${wanted}::text[])
      and not exists (
        select from case_runs r
        where r.run_id = any(${underWay.map(({ id }) => id)}::uuid[])
          and (r.test_case_id, r.case_fingerprint, r.judge_fingerprint) = (c.id, c.case_fingerprint, c.judge_fingerprint)
      )
    group by target_id`;
  const caseIdsByTarget = new Map(rows.map((row) => [row.targetId, row.caseIds]));
  const runs: Run[] = [];
  for (const target of targets) {
    const caseIds = caseIdsByTarget.get(target.id);
    if (caseIds) runs.push(await runCasesOf(caller, targetAsOwner(target), { caseIds }));
  }
  return runs;
}

async function rerunSuites(caller: LockedCaller, { targets, wanted, underWay }: Search): Promise<Run[]> {
  const suites = await caller.db.suite.findMany({
    where: { targetId: { in: targets.map(({ id }) => id) }, archivedAt: null },
    orderBy: { id: "asc" },
  });
  const today = await suiteFingerprints(caller.db, suites);
  const isBusy = ({ id, trials }: Suite) =>
    underWay.some((run) => run.suiteId === id && run.suiteFingerprint === today.get(id) && run.trials >= trials);
  const runs: Run[] = [];
  for (const { suite, standing } of await suiteEvidence(caller, suites)) {
    if (wanted.includes(standing) && !isBusy(suite)) runs.push(await runCasesOf(caller, suiteAsOwner(suite)));
  }
  return runs;
}
