import type { Target } from "../../../platform/db/client.ts";
import { liveFingerprints } from "../../catalog/targets/fingerprint.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { findProject } from "../../workspaces/projects.ts";
import { type CaseStanding, caseStandings } from "./evidence.ts";

export const COVERAGE_STATUSES = ["NO_CASES", "NEVER_RUN", "FAILING", "STALE", "PASSING"] as const;

export type CoverageStatus = (typeof COVERAGE_STATUSES)[number];

/** How well a target's own cases vouch for its live version. */
export interface TargetCoverage {
  target: Target;
  status: CoverageStatus;
  cases: Record<CaseStanding, number>;
}

export interface Coverage {
  summary: Record<CoverageStatus, number>;
  targets: TargetCoverage[];
}

/** The coverage of a workspace or one project, in a number of queries that does not grow with the targets. */
export async function getCoverage(caller: Caller, projectId?: string | null): Promise<Coverage> {
  requireScope(caller, "target:read", "run:read");
  const targets = await coverageOf(caller, await targetsIn(caller, projectId));
  const summary = { NO_CASES: 0, NEVER_RUN: 0, FAILING: 0, STALE: 0, PASSING: 0 };
  for (const { status } of targets) summary[status]++;
  return { summary, targets };
}

export async function targetsIn(caller: Caller, projectId?: string | null): Promise<Target[]> {
  const project = projectId ? await findProject(caller, projectId) : undefined;
  const where = { workspaceId: caller.workspaceId, projectId: project?.id };
  return caller.db.target.findMany({ where, orderBy: { id: "asc" } });
}

/** The targets must be the caller's. */
export async function coverageOf(
  { db, app, workspaceId }: Caller,
  targets: readonly Target[],
): Promise<TargetCoverage[]> {
  const fingerprints = await liveFingerprints(
    db,
    workspaceId,
    targets.map(({ id }) => id),
  );
  const rows = await db.$queryRaw<{ targetId: string; counts: Partial<TargetCoverage["cases"]> }[]>`
    select target_id as "targetId", json_object_agg(standing, cases) as counts
    from (
      select target_id, standing, count(*) as cases from (${caseStandings(fingerprints, app.now())}) as standings
      group by target_id, standing
    ) as grouped
    group by target_id`;
  const counts = new Map(rows.map((row) => [row.targetId, row.counts]));
  return targets.map((target) => {
    const cases = { PASSING: 0, FAILED: 0, ERRORED: 0, CHANGED: 0, EXPIRED: 0, NEVER_RUN: 0, ...counts.get(target.id) };
    return { target, status: statusOf(cases), cases };
  });
}

function statusOf(cases: TargetCoverage["cases"]): CoverageStatus {
  const total = Object.values(cases).reduce((sum, count) => sum + count);
  if (total === 0) return "NO_CASES";
  if (cases.NEVER_RUN === total) return "NEVER_RUN";
  if (cases.FAILED + cases.ERRORED > 0) return "FAILING";
  return cases.PASSING < total ? "STALE" : "PASSING";
}
