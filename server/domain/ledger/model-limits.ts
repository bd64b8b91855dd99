import { LRUCache } from "lru-cache";
import type pg from "pg";
import type { ModelSettings, SharedLimits } from "../../engine/providers/types.ts";
import type { Events } from "../../platform/db/events.ts";
import { retrying } from "../../platform/db/retry.ts";

export interface ModelLimits {
  monthlyBudget: number | null;
  /** Null when it has none of them. */
  shared: SharedLimits | null;
}

const REMEMBERED_MODELS = 1000;

const READ = `
  select monthly_budget as "monthlyBudget", max_in_flight as "maxInFlight",
    requests_per_minute as "requestsPerMinute", tokens_per_minute as "tokensPerMinute"
  from models where id = $1`;

type Stored = SharedLimits & Pick<ModelLimits, "monthlyBudget">;

/**
 * Gives a function that tells a model's limits as they are now, and not as a run pinned them, so that a new budget
 * holds for runs under way. They are read once, and again after any model is edited. In between it answers at once.
 */
export function watchModelLimits(
  pool: pg.Pool,
  events: Events,
  keepsRetrying: () => boolean,
): (model: ModelSettings) => ModelLimits | Promise<ModelLimits> {
  const known = new LRUCache<string, ModelLimits | Promise<ModelLimits>>({ max: REMEMBERED_MODELS });
  events.on("models:edited", () => known.clear());

  async function read(model: ModelSettings): Promise<ModelLimits> {
    const [stored] = (await retrying(() => pool.query<Stored>(READ, [model.id]), keepsRetrying)).rows;
    if (!stored) return { monthlyBudget: null, shared: model.limits ?? null };
    return { monthlyBudget: stored.monthlyBudget, shared: sharedLimitsOf(stored) };
  }

  function remember(model: ModelSettings): Promise<ModelLimits> {
    const reading = read(model);
    known.set(model.id, reading);
    reading.then(
      (limits) => known.peek(model.id) === reading && known.set(model.id, limits),
      () => known.delete(model.id),
    );
    return reading;
  }

  return (model) => known.get(model.id) ?? remember(model);
}

export function sharedLimitsOf({ maxInFlight, requestsPerMinute, tokensPerMinute }: SharedLimits): SharedLimits | null {
  const hasAny = (maxInFlight ?? requestsPerMinute ?? tokensPerMinute) !== null;
  return hasAny ? { maxInFlight, requestsPerMinute, tokensPerMinute } : null;
}
