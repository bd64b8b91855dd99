import type { ActivationCause, Canary, CandidateStatus, Target, Version } from "../../../platform/db/client.ts";
import { announce } from "../../../platform/db/events.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { topicsOfCanaries } from "../../gates/canaries/canaries.ts";
import { type Caller, type ExclusiveCaller, requireScope, withExclusiveLock } from "../../workspaces/caller.ts";
import { cancelRun } from "../runs/stop.ts";

/** Keeps the live version: the target's candidate, if it has one, will not go live. */
export async function withdrawCandidate(caller: Caller, targetId: string): Promise<Target> {
  requireScope(caller, "target:write");
  return withExclusiveLock(caller, async (caller) => {
    const target = await findTarget(caller, targetId);
    await closeCandidate(caller, target, "WITHDRAWN", `${caller.author} withdrew it.`);
    return target;
  });
}

/**
 * Ends the target's candidate because `version` is going live, so a candidate can only ever replace the version that it
 * was compared with. If it is that version, its canaries go on to their verdicts.
 */
export async function closeOnActivation(
  caller: ExclusiveCaller,
  target: Target,
  version: Version,
  cause: ActivationCause,
): Promise<void> {
  const { db, app, author } = caller;
  const outcome =
    cause === "CANARY"
      ? ({ status: "ACCEPTED", reason: "Every canary passed." } as const)
      : ({ status: "OVERRIDDEN", reason: `${author} made it live by hand.` } as const);
  await db.candidate.updateMany({
    where: { versionId: version.id, isCurrent: true },
    data: { ...outcome, isCurrent: false, decidedAt: app.now() },
  });
  await closeCandidate(caller, target, "SUPERSEDED", `${author} made version ${version.number} live.`);
}

/** Ends the target's candidate and stops its canaries. One that was blocked stays on record as that. */
export async function closeCandidate(
  caller: ExclusiveCaller,
  target: Target,
  status: Extract<CandidateStatus, "SUPERSEDED" | "WITHDRAWN">,
  reason: string,
): Promise<void> {
  const { db, app } = caller;
  const where = { targetId: target.id, isCurrent: true };
  const candidate = await db.candidate.findFirst({ where, include: { canaries: true } });
  if (!candidate) return;
  const decided = { reason, decidedAt: app.now() };
  await db.candidate.update({
    where: { id: candidate.id },
    data: { isCurrent: false, ...(candidate.status === "TESTING" && { status, ...decided }) },
  });
  await db.canary.updateMany({
    where: { candidateId: candidate.id, status: "RUNNING" },
    data: { status: "CANCELLED", ...decided },
  });
  await stopRunsOf(caller, candidate.canaries);
  await announce(db, topicsOfCanaries(target, candidate.canaries));
}

/** Goes in the order of the ids, as workers do when they lock several runs. */
export async function stopRunsOf(caller: Caller, canaries: Canary[]): Promise<void> {
  const ids = canaries.flatMap(({ baselineRunId, candidateRunId }) =>
    [baselineRunId ?? [], candidateRunId ?? []].flat(),
  );
  for (const id of ids.sort()) await cancelRun({ ...caller, scopes: ["run:write"] }, id);
}
