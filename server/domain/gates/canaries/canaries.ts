import type { Canary, Candidate, Suite, Target } from "../../../platform/db/client.ts";
import type { Topic } from "../../../platform/db/events.ts";
import { type Page, paged } from "../../../platform/db/page.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";

export async function listCandidates(caller: Caller, target: Target, page: Page): Promise<Candidate[]> {
  requireScope(caller, "target:read");
  return caller.db.candidate.findMany(paged({ targetId: target.id }, "newestFirst", page));
}

export async function listCanaries(caller: Caller, suite: Suite, page: Page): Promise<Canary[]> {
  requireScope(caller, "eval_suite:read");
  return caller.db.canary.findMany(paged({ suiteId: suite.id }, "newestFirst", page));
}

/** The version that is being tested or was blocked, for each of some targets. They must be the caller's. */
export async function currentCandidates({ db }: Caller, targetIds: readonly string[]): Promise<(Candidate | null)[]> {
  const candidates = await db.candidate.findMany({ where: { targetId: { in: [...targetIds] }, isCurrent: true } });
  const byTarget = new Map(candidates.map((candidate) => [candidate.targetId, candidate]));
  return targetIds.map((id) => byTarget.get(id) ?? null);
}

/** Whom a change to some of a target's canaries concerns. */
export function topicsOfCanaries(target: Target, canaries: Canary[]): Topic[] {
  return [`target:${target.id}`, ...canaries.flatMap(({ suiteId }) => (suiteId ? (`suite:${suiteId}` as const) : []))];
}
