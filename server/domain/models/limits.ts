import type { Model } from "../../platform/db/client.ts";

export type LimitFields = Pick<Model, "monthlyBudget" | "maxInFlight" | "requestsPerMinute" | "tokensPerMinute">;

/** What each of a model's limits means, for every API and file to describe it with. */
export const ABOUT_LIMITS: Record<keyof LimitFields, string> = {
  monthlyBudget: "The most that it may cost in a calendar month, in UTC. It needs the model's prices.",
  maxInFlight: "The most calls that all workers together make to it at once.",
  requestsPerMinute: "The most calls that all workers together start in any minute.",
  tokensPerMinute: "The most tokens, sent and received, of the calls that all workers together start in any minute.",
};

/** A run does not pin these: each call keeps to them as they are then. */
export function limitsOf({ monthlyBudget, maxInFlight, requestsPerMinute, tokensPerMinute }: Model): LimitFields {
  return { monthlyBudget, maxInFlight, requestsPerMinute, tokensPerMinute };
}
