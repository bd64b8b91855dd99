import { defineMetric, MissingInput, z } from "proofrun/plugin";

export default defineMetric({
  name: "Cost",
  version: "1",
  description: "Generating the answer costs no more than a limit. Judging is not counted.",
  defaultThreshold: 1,
  options: z.strictObject({ max: z.number().min(0).describe("The limit, in the currency of the models' prices.") }),
  score({ usage, options: { max } }) {
    if (usage.cost === null || usage.calls === 0) {
      throw new MissingInput(
        "The answer's cost is unknown. It needs a target on a model that has prices, or a URL that reports a cost at its usage path.",
      );
    }
    // A sum of prices carries floating-point error, which must not put it over a limit that it equals.
    const cost = Number(usage.cost.toPrecision(12));
    const met = cost <= max;
    return {
      score: met ? 1 : 0,
      reason: `The answer cost ${cost}, ${met ? "within" : "over"} the limit of ${max}.`,
      details: { cost },
    };
  },
});
