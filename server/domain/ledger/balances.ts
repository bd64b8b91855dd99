import type pg from "pg";
import { batched } from "../../platform/core/batch.ts";
import { Fault } from "../../platform/core/fault.ts";
import { retrying } from "../../platform/db/retry.ts";
import { type Account, dayOf, monthOf } from "./payer.ts";

/** What has been spent, as every process has written it. Each answer is read after it was asked for. */
export interface Balances {
  /** This month. */
  ofModel(workspaceId: string, modelId: string): Promise<number>;
  /** Infinite once an agent in code has spent an unknown amount, since no cap could then be kept. */
  ofAccount(account: Pick<Account, "id" | "per">): Promise<number>;
}

/** With a workspace, the id is that of one of its models. */
interface Question {
  workspaceId: string | null;
  id: string;
  since: string;
}

const READ = `
  select case when "workspaceId" is null
    then (select case when bool_or(has_unknown_cost) then 'infinity' else coalesce(sum(cost), 0) end
      from account_spend where account_id = id and day >= since)
    else (select coalesce(sum(cost), 0) from spend where workspace_id = "workspaceId" and model_id = id and day >= since)
  end as spent
  from rows from (json_to_recordset($1) as ("workspaceId" uuid, id uuid, since date))
    with ordinality as question ("workspaceId", id, since, place)
  order by place`;

const QUESTIONS_PER_READ = 500;
/** Absorbs floating-point error, so that ten calls of 0.1 reach 1. */
const TOLERANCE = 1e-9;

export function readBalances(pool: pg.Pool, now: () => Date, keepsRetrying: () => boolean): Balances {
  const ask = batched(async (questions: Question[]) => {
    const read = () => pool.query<{ spent: number }>(READ, [JSON.stringify(questions)]);
    return (await retrying(read, keepsRetrying)).rows.map(({ spent }) => spent);
  }, QUESTIONS_PER_READ);
  return {
    ofModel: (workspaceId, id) => ask({ workspaceId, id, since: monthOf(now()) }),
    ofAccount: ({ id, per }) => ask({ workspaceId: null, id, since: per === "DAY" ? dayOf(now()) : "-infinity" }),
  };
}

export function reaches(spent: number, amount: number): boolean {
  return spent >= amount * (1 - TOLERANCE);
}

export function budgetFault(modelName: string, budget: number): Fault {
  return new Fault(
    "BUDGET_EXCEEDED",
    `The model "${modelName}" has spent its monthly budget of ${budget}, so it was not called. Raise the budget, or wait for the next month.`,
  );
}

export function capFault({ name, maxCost, per }: Account, spent: number): Fault {
  if (!Number.isFinite(spent)) {
    return new Fault(
      "MAX_COST_REACHED",
      `${name} has a maximum cost, which cannot be kept because the agent calls a model that has no prices. List that model under "models" in the suite file, with an inputPrice and an outputPrice.`,
    );
  }
  const [when, advice] = per === "DAY" ? [" for today", "Raise it, or wait for tomorrow."] : ["", "Raise it to go on."];
  return new Fault(
    "MAX_COST_REACHED",
    `${name} has reached its maximum cost of ${maxCost}${when}, so no more calls were started. ${advice}`,
  );
}
