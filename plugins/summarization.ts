import { defineMetric, share, splitSentences, z } from "proofrun/plugin";
import { plainShare, undiluted } from "./shared/undiluted.ts";

export default defineMetric({
  name: "Summarization",
  version: "2",
  description: "The answer is a summary of the prompt that invents nothing and covers its key points.",
  defaultThreshold: 0.5,
  requires: ["judge", "output"],
  options: z.strictObject({
    keyPoints: z.int().min(1).max(20).default(5).describe("The most key points to look for."),
    plainShare,
  }),
  async score({ input, output, options, judge }) {
    // Asking for more points than a short text has would make the judge invent some.
    const points = Math.max(1, Math.min(options.keyPoints, Math.ceil(splitSentences(input).length / 2)));
    const [claims, coverage] = await Promise.all([
      judge.classify({
        instructions:
          "The items are the sentences of a summary, in order. For each, decide whether the source backs it. Use " +
          "the source alone, not what you know. Check numbers, names, causes and who did what exactly.",
        verdicts: {
          supported: "all its claims are in the source or fairly condense it, or it is only a heading or lead-in.",
          unsupported: "it adds to, overstates or contradicts the source.",
        },
        faults: ["unsupported"],
        material: { source: input },
        items: splitSentences(output),
      }),
      judge.classify({
        instructions:
          "From the source alone, pick its most important points: a different one for each item, the most " +
          "important first. A request to summarise is not a point. State the point as the item's reason, then " +
          "decide whether the summary covers it.",
        verdicts: {
          covered: "a reader of the summary would learn the point, in any wording.",
          missing: "the summary omits the point, only names its topic, or gets it wrong.",
        },
        faults: ["missing"],
        material: { source: input, summary: output },
        items: Array.from({ length: points }, (_, index) => `Key point ${index + 1}`),
      }),
    ]);
    const supported = share(claims, "sentences of the summary are backed by the source");
    const covered = share(coverage, "key points are covered");
    const lower = {
      score: Math.min(supported.score, covered.score),
      reason: `${supported.reason}\n${covered.reason}`,
      verdicts: [...claims, ...coverage],
      details: { supported: supported.score, covered: covered.score },
    };
    return supported.score < 1 && !options.plainShare
      ? undiluted(lower, "A sentence that the source does not back")
      : lower;
  },
});
