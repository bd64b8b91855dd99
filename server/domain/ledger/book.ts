import type pg from "pg";
import type { Charge } from "../../engine/providers/meter.ts";
import { batched } from "../../platform/core/batch.ts";
import { storableJson } from "../../platform/core/json.ts";
import { retrying } from "../../platform/db/retry.ts";
import type { Payer } from "./payer.ts";

/** This process's part of the ledger. It adds charges up in memory, and writes any number of them in one statement. */
export interface Book {
  enter(payer: Payer, model: { id: string; name: string }, day: string, charge: Charge): void;
  /** Resolves once all that was entered before the call is committed. */
  write(): Promise<void>;
}

const NO_FIGURES = { calls: 0, estimatedCalls: 0, unpricedCalls: 0, inputTokens: 0, outputTokens: 0, cost: 0 };

type Line = typeof NO_FIGURES &
  Pick<Payer, "workspaceId" | "purpose"> & { day: string; modelId: string; modelName: string; accountId?: string };

/** Rows are taken in the order of their keys, so that two writers cannot wait on each other. */
const WRITE = `
  with line as materialized (
    select * from json_to_recordset($1) as line ("workspaceId" uuid, day date, "modelId" uuid, purpose text,
      "accountId" uuid, "modelName" text, calls int, "estimatedCalls" int, "unpricedCalls" int,
      "inputTokens" float8, "outputTokens" float8, cost float8)
  ), by_model as (
    insert into spend (workspace_id, model_id, day, purpose, model_name, calls, estimated_calls, unpriced_calls,
      input_tokens, output_tokens, cost)
    select "workspaceId", "modelId", day, purpose, max("modelName"), sum(calls), sum("estimatedCalls"),
      sum("unpricedCalls"), sum("inputTokens"), sum("outputTokens"), sum(cost)
    from line group by 1, 2, 3, 4 order by 1, 2, 3, 4
    on conflict (workspace_id, model_id, day, purpose) do update set
      calls = spend.calls + excluded.calls,
      estimated_calls = spend.estimated_calls + excluded.estimated_calls,
      unpriced_calls = spend.unpriced_calls + excluded.unpriced_calls,
      input_tokens = spend.input_tokens + excluded.input_tokens,
      output_tokens = spend.output_tokens + excluded.output_tokens,
      cost = spend.cost + excluded.cost
  )
  insert into account_spend (account_id, day, cost, has_unknown_cost)
  select "accountId", day, sum(cost), bool_or(purpose = 'OWN_AGENT' and "unpricedCalls" > 0)
  from line where "accountId" is not null group by 1, 2 order by 1, 2
  on conflict (account_id, day) do update set
    cost = account_spend.cost + excluded.cost,
    has_unknown_cost = account_spend.has_unknown_cost or excluded.has_unknown_cost`;

export function openBook(pool: pg.Pool, keepsRetrying: () => boolean): Book {
  const unwritten = new Map<string, Line>();

  const write = batched<void, void>(async () => {
    if (unwritten.size === 0) return [];
    const lines = storableJson([...unwritten.values()]);
    unwritten.clear();
    // A write whose reply was lost is counted twice, which is the safe side for a budget.
    await retrying(() => pool.query(WRITE, [lines]), keepsRetrying);
    return [];
  }, Number.POSITIVE_INFINITY);

  return {
    write,
    enter({ workspaceId, purpose, account }, model, day, charge) {
      if (charge.calls === 0) return;
      const key = `${workspaceId} ${model.id} ${day} ${purpose} ${account?.id}`;
      let line = unwritten.get(key);
      if (!line) {
        const named = { workspaceId, purpose, day, modelId: model.id, modelName: model.name, accountId: account?.id };
        line = { ...named, ...NO_FIGURES };
        unwritten.set(key, line);
      }
      line.calls += charge.calls;
      line.inputTokens += charge.inputTokens;
      line.outputTokens += charge.outputTokens;
      if (charge.isEstimate) line.estimatedCalls += charge.calls;
      if (charge.cost === null) line.unpricedCalls += charge.calls;
      else line.cost += charge.cost;
    },
  };
}
