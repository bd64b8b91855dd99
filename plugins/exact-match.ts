import { defineMetric, quote, z } from "proofrun/plugin";
import { comparable, textOptions, wantedTexts } from "./shared/text.ts";

export default defineMetric({
  name: "ExactMatch",
  version: "1",
  description: "The answer equals the expected output, apart from white space at either end.",
  defaultThreshold: 1,
  options: z.strictObject(textOptions),
  score({ output, expectedOutput, options: { value, ignoreCase, negate } }) {
    const wanted = wantedTexts(value, expectedOutput);
    const answer = comparable(output.trim(), { ignoreCase, negate });
    const match = wanted.find((text) => comparable(text.trim(), { ignoreCase, negate }) === answer);
    if (match !== undefined) {
      return {
        score: negate ? 0 : 1,
        reason: `The answer is ${quote(match)}${negate ? ", which it must not be" : ""}.`,
      };
    }
    return {
      score: negate ? 1 : 0,
      reason: `The answer is ${quote(output)}, which differs from ${wanted.map(quote).join(" and ")}.`,
    };
  },
});
