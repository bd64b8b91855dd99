import { defineMetric, quote, z } from "proofrun/plugin";
import { comparable, textOptions, wantedTexts } from "./shared/text.ts";
import { includesWhole, withoutDigitGroups } from "./shared/words.ts";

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
    wholeWords: z.boolean().default(false).describe('Do not find "5" in "25", and do find "1000" in "1,000".'),
  }),
  score({ output, expectedOutput, options: { value, ignoreCase, negate, wholeWords, mode = negate ? "any" : "all" } }) {
    const plain = (text: string) => comparable(wholeWords ? withoutDigitGroups(text) : text, { ignoreCase, negate });
    const answer = plain(output);
    const found: string[] = [];
    const absent: string[] = [];
    for (const text of wantedTexts(value, expectedOutput)) {
      const isThere = wholeWords ? includesWhole(answer, plain(text)) : answer.includes(plain(text));
      (isThere ? found : absent).push(quote(text));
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
