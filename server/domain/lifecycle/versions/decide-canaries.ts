import { Refusal } from "../../../platform/core/errors.ts";
import type { Canary, Target } from "../../../platform/db/client.ts";
import { announce } from "../../../platform/db/events.ts";
import type { App } from "../../app.ts";
import { findVersion } from "../../catalog/targets/versions.ts";
import { topicsOfCanaries } from "../../gates/canaries/canaries.ts";
import { resultOf } from "../../gates/canaries/compare.ts";
import { notifyOfCanary } from "../../webhooks/notify.ts";
import { authorship, type ExclusiveCaller, systemCaller, withExclusiveLock } from "../../workspaces/caller.ts";
import { activate } from "./activation.ts";
import { stopRunsOf } from "./close-candidate.ts";
import { guardsOf, startCanary } from "./propose.ts";

/**
 * Gives a verdict to each of a target's canaries that can have one, and acts on them, all in one transaction. It works
 * from what is stored, so it can be called at any time and any number of times.
 */
export async function decideCanaries(app: App, workspaceId: string, targetId: string): Promise<void> {
  await withExclusiveLock(systemCaller(app, workspaceId, "Canary"), async (caller) => {
    const { db } = caller;
    const target = await db.target.findUnique({ where: { id: targetId } });
    if (!target) return;
    const decided: Canary[] = [];
    for (const canary of await db.canary.findMany({ where: { status: "RUNNING", candidate: { targetId } } })) {
      const result = await resultOf(db, canary);
      if (!result) continue;
      decided.push(await db.canary.update({ where: { id: canary.id }, data: { ...result, decidedAt: app.now() } }));
    }
    if (decided.length === 0) return;
    await stopRunsOf(caller, decided);
    await decideCandidate(caller, target);
    for (const canary of decided) await notifyOfCanary(caller, canary);
    await announce(db, topicsOfCanaries(target, decided));
  });
}

async function decideCandidate(caller: ExclusiveCaller, target: Target): Promise<void> {
  const { db, app } = caller;
  const candidate = await db.candidate.findFirst({
    where: { targetId: target.id, status: "TESTING" },
    include: { canaries: { orderBy: { id: "asc" } } },
  });
  if (!candidate) return;
  const { id, versionId, canaries } = candidate;
  const block = async (reason: string) => {
    await db.candidate.update({ where: { id }, data: { status: "BLOCKED", reason, decidedAt: app.now() } });
  };

  const against = canaries.find(({ status }) => status === "REGRESSED" || status === "INCONCLUSIVE");
  if (against) return block(`Suite "${against.suiteName}": ${against.reason}`);
  if (canaries.some(({ status }) => status === "RUNNING")) return;

  const asAuthor = { ...caller, ...authorship(candidate) };
  const guards = await guardsOf(db, target);
  const addedSince = guards.filter((suite) => !canaries.some(({ suiteId }) => suiteId === suite.id));
  try {
    for (const suite of addedSince) await startCanary(asAuthor, candidate, suite);
    if (addedSince.length === 0) await activate(asAuthor, target, await findVersion(caller, versionId), "CANARY");
  } catch (error) {
    // Such as a model of the candidate's that has been deleted meanwhile.
    if (!(error instanceof Refusal)) throw error;
    await block(error.message);
  }
}
