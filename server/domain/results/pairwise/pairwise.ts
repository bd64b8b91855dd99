import { found, type Run } from "../../../platform/db/client.ts";
import { type Page, paged } from "../../../platform/db/page.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { type PairwisePlan, planOf } from "../runs/plan.ts";

export async function getPairwise(caller: Caller, id: string): Promise<Run> {
  requireScope(caller, "run:read");
  return findPairwise(caller, id);
}

export function findPairwise({ db, workspaceId }: Caller, id: string): Promise<Run> {
  return found("pairwise judging", id, () => db.run.findFirst({ where: { id, workspaceId, trigger: "PAIRWISE" } }));
}

export async function listPairwise(caller: Caller, page: Page): Promise<Run[]> {
  requireScope(caller, "run:read");
  return caller.db.run.findMany(
    paged({ workspaceId: caller.workspaceId, trigger: "PAIRWISE" as const }, "newestFirst", page),
  );
}

/** What a pairwise judging was asked to do. */
export function termsOf(run: Run): PairwisePlan & { judgeName: string } {
  const { pairwise, defaultJudge } = planOf(run);
  if (!pairwise || !defaultJudge) throw new Error(`The run ${run.id} is no pairwise judging.`);
  return { ...pairwise, judgeName: defaultJudge.name };
}
