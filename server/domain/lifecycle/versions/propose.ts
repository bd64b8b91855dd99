import type { ActivationCause, Candidate, Db, Suite, Target, Version } from "../../../platform/db/client.ts";
import { suiteAsOwner } from "../../catalog/cases/owner.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { findVersion } from "../../catalog/targets/versions.ts";
import { runCasesOf } from "../../results/runs/start.ts";
import { type Caller, type ExclusiveCaller, requireScope, withExclusiveLock } from "../../workspaces/caller.ts";
import { activate, requireRunnable } from "./activation.ts";
import { closeCandidate } from "./close-candidate.ts";

/** Puts a stored version forward to go live: a draft, or one that was blocked before. */
export async function proposeVersion(caller: Caller, versionId: string): Promise<Target> {
  requireScope(caller, "target:write");
  return withExclusiveLock(caller, async (caller) => {
    const version = await findVersion(caller, versionId);
    return propose(caller, await findTarget(caller, version.targetId), version, "EDIT");
  });
}

/**
 * What every change that wants a version live calls. The version goes live at once, for this `cause`, unless canaries
 * guard the target: then it becomes the target's candidate, in place of any other. Proposing the live version only
 * withdraws the candidate.
 */
export async function propose(
  caller: ExclusiveCaller,
  target: Target,
  version: Version,
  cause: Extract<ActivationCause, "EDIT" | "PROMOTION">,
): Promise<Target> {
  const { db, app, authorId, author } = caller;
  const baselineVersionId = target.liveVersionId;
  if (baselineVersionId === version.id) {
    await closeCandidate(caller, target, "WITHDRAWN", `${author} kept version ${version.number} live.`);
    return target;
  }
  await closeCandidate(caller, target, "SUPERSEDED", `${author} proposed version ${version.number}.`);
  const guards = await guardsOf(db, target);
  if (baselineVersionId === null || guards.length === 0) return activate(caller, target, version, cause);

  await requireRunnable(caller, target, version);
  const candidate = await db.candidate.create({
    data: { targetId: target.id, versionId: version.id, baselineVersionId, authorId, author, createdAt: app.now() },
  });
  for (const suite of guards) await startCanary(caller, candidate, suite);
  return target;
}

/** The suites that a new version of the target has to pass. One with no enabled case holds nothing back. */
export function guardsOf(db: Db, target: Target): Promise<Suite[]> {
  return db.suite.findMany({
    where: { targetId: target.id, canaryEnabled: true, archivedAt: null, testCases: { some: { enabled: true } } },
    orderBy: { id: "asc" },
  });
}

/** Runs a suite on both versions. The workspace is held still meanwhile, so the two runs pin the same cases. */
export async function startCanary(caller: ExclusiveCaller, candidate: Candidate, suite: Suite): Promise<void> {
  const run = (side: string, versionId: string) =>
    runCasesOf(caller, suiteAsOwner(suite), { trigger: "CANARY", versionId, labels: { canary: side } });
  const baselineRun = await run("baseline", candidate.baselineVersionId);
  const candidateRun = await run("candidate", candidate.versionId);
  await caller.db.canary.create({
    data: {
      candidateId: candidate.id,
      suiteId: suite.id,
      suiteName: suite.name,
      baselineRunId: baselineRun.id,
      candidateRunId: candidateRun.id,
      passThreshold: suite.passThreshold,
      failOn: suite.canaryFailOn,
      maxRegression: suite.canaryMaxRegression,
      createdAt: caller.app.now(),
    },
  });
}
