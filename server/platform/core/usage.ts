/** What some model calls consumed. */
export interface Usage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** In the currency of the models' prices. Null when any call's cost is unknown, which is not the same as free. */
  cost: number | null;
}

export const NO_USAGE: Usage = { calls: 0, inputTokens: 0, outputTokens: 0, cost: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    calls: a.calls + b.calls,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    cost: a.cost === null || b.cost === null ? null : a.cost + b.cost,
  };
}
