import type { JsonObject } from "../../platform/core/json.ts";
import type { TimeLimit } from "../../platform/core/time-limit.ts";
import type { Usage } from "../../platform/core/usage.ts";
import type { Failure } from "./failure.ts";
import { countIn } from "./formats/fields.ts";
import { usageOf } from "./formats/usage.ts";
import type { ModelSettings } from "./types.ts";

/** What one attempt consumed. */
export interface Charge extends Usage {
  /** Whether the tokens are reckoned from the length of the text, because no reply gave them. */
  isEstimate: boolean;
}

/** Books an attempt that has ended. It never rejects. */
export type Settle = (charge: Charge) => Promise<void>;

/**
 * Asked before every attempt. It resolves once the attempt may start, and rejects with a `Fault` if it may not.
 * `tokens` is what the attempt is expected to use.
 */
export type Meter = (attempt: { model: ModelSettings; tokens: number; limit: TimeLimit }) => Promise<Settle>;

/** The providers' own rule of thumb for English. */
const CHARACTERS_PER_TOKEN = 4;

export const NO_CHARGE: Charge = { calls: 0, inputTokens: 0, outputTokens: 0, cost: 0, isEstimate: false };

/** The request's own tokens and the most that it lets the model write, which is how providers count it in advance. */
export function expectedTokens(body: JsonObject, sent: string): number {
  return tokensIn(sent) + (countIn(body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens) ?? 0);
}

/**
 * A request that was turned away or never arrived costs nothing. One that was interrupted, or answered without a count
 * of its tokens, is billed all the same, and would slip past every budget if it were not estimated.
 */
export function chargeFor(
  model: ModelSettings,
  sent: string,
  { usage, failure, written = "" }: { usage?: Usage; failure?: Failure; written?: string },
): Charge {
  if (usage && usage.inputTokens > 0) return { ...usage, isEstimate: false };
  if (failure && (failure.unreachable || (failure.status ?? 0) >= 300)) return { ...NO_CHARGE, calls: 1 };
  const tokens = { input: tokensIn(sent), output: usage?.outputTokens || tokensIn(written) };
  return { ...usageOf({ ...tokens, cacheReads: 0, cacheWrites: 0, longCacheWrites: 0 }, model), isEstimate: true };
}

function tokensIn(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}
