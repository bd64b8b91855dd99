import { modelsOf } from "../../../engine/generation/inspect.ts";
import { SPEND_FAULTS, type SpendFault } from "../../../platform/core/fault.ts";
import type { Db, Run } from "../../../platform/db/client.ts";
import type { Account } from "../../ledger/payer.ts";
import { requirePrices } from "../../models/prices.ts";
import type { CostCap, Plan } from "./plan.ts";

export function capOf(maxCost: number | null | undefined): CostCap | null {
  return maxCost ? { maxCost, experimentId: null } : null;
}

/** Refuses a cap on a run that may call a model whose cost cannot be counted. */
export function requireCountable({ cap, target, rescoring, defaultJudge, judges, userModels }: Plan): void {
  if (!cap) return;
  const answering = rescoring ? [] : modelsOf(target);
  const others = [defaultJudge ?? [], Object.values(judges), Object.values(userModels)].flat();
  requirePrices("maxCost", [...answering, ...others]);
}

/** What a run's calls are booked to. One without a cap needs no account. */
export function accountOf(runId: string, { cap }: Plan): Account | null {
  if (!cap) return null;
  const { maxCost, experimentId } = cap;
  return { id: experimentId ?? runId, name: experimentId ? "The experiment" : "The run", maxCost, per: "ALL_TIME" };
}

/** The cap or budget that left some of a run's case runs undone, if any did. */
export async function spendStopOf(db: Db, run: Pick<Run, "id" | "errored">): Promise<SpendFault | null> {
  if (run.errored === 0) return null;
  const [stop] = await db.$queryRaw<{ code: SpendFault }[]>`
    select error ->> 'code' as code from case_runs
    where run_id = ${run.id}::uuid and status = 'ERRORED' and error ->> 'code' = any(${SPEND_FAULTS}::text[])
    order by id limit 1`;
  return stop?.code ?? null;
}

/** A sentence for a run's `stoppedBy`. */
export function stopReason(stoppedBy: string): string {
  return stoppedBy === "BUDGET_EXCEEDED" ? "A model's monthly budget stopped it." : "Its maximum cost stopped it.";
}
