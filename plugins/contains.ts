import { defineMetric, quote, z } from "proofrun/plugin";
import { comparable, textOptions, wantedTexts } from "./shared/text.ts";

export default defineMetric({
  name: "Contains",
  version: "1",
  description: "The answer contains the expected output, or other given text.",
  defaultThreshold: 1,
  options: z.strictObject({
    ...textOptions,
    mode: z
      .enum(["all", "any"])
      .optional()
      .describe("How many of the values to look for. By default all; with negate any, so that none may appear."),
  }),
  score({ output, expectedOutput, options: { value, ignoreCase, negate, mode = negate ? "any" : "all" } }) {
    const answer = comparable(output, { ignoreCase, negate });
    const found: string[] = [];
    const absent: string[] = [];
    for (const text of wantedTexts(value, expectedOutput)) {
      (answer.includes(comparable(text, { ignoreCase, negate })) ? found : absent).push(quote(text));
    }
    const contains = mode === "all" ? absent.length === 0 : found.length > 0;
    return {
      score: contains === negate ? 0 : 1,
      reason: contains
        ? `The answer contains ${found.join(", ")}${negate ? ", which it must not" : ""}.`
        : `The answer does not contain ${absent.join(", ")}.`,
    };
  },
});
