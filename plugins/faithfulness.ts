import { contextSource, defineMetric, selectContext, share, splitSentences, z } from "proofrun/plugin";
import { plainShare, undiluted } from "./shared/undiluted.ts";

export default defineMetric({
  name: "Faithfulness",
  version: "2",
  description: "The context backs what the answer claims.",
  defaultThreshold: 0.7,
  requires: ["judge", "output", "context"],
  options: z.strictObject({
    source: contextSource,
    allowUnsupported: z.boolean().default(false).describe("Count only contradictions against the answer."),
    plainShare,
  }),
  async score({ input, history, output, options, judge, ...sample }) {
    const { lines, name, source } = selectContext(sample, options.source);
    const verdicts = await judge.classify({
      instructions:
        "The items are the sentences of an AI assistant's answer, in order. For each, decide whether the context " +
        "backs it. Use the context alone, not what you know: a true claim that it lacks is unsupported. The prompt " +
        "and other items show what a pronoun or a bare yes means, and are no evidence. A sentence with several " +
        'claims takes the verdict of its worst. A hedge such as "probably" is still a claim. Check numbers, dates, ' +
        "names and conditions exactly.",
      verdicts: {
        supported: "all its claims are in the context, in any wording, or follow from it by simple inference or sums.",
        unsupported: "it claims something, personal experience included, that the context neither backs nor denies.",
        contradicted: "the context says otherwise.",
        no_claim: "it states no fact: a greeting, question, heading, refusal or admission of not knowing.",
      },
      faults: options.allowUnsupported ? ["contradicted"] : ["unsupported", "contradicted"],
      material: { context: lines, earlier_message: history, prompt: input },
      items: splitSentences(output),
    });
    const details = { source };
    if (verdicts.every(({ verdict }) => verdict === "no_claim")) {
      return { score: 1, reason: `The answer makes no claim to check against ${name}.`, verdicts, details };
    }
    const relation = options.allowUnsupported ? "do not contradict" : "are backed by";
    const backed = { ...share(verdicts, `sentences that claim something ${relation} ${name}`, ["no_claim"]), details };
    const contradicts = verdicts.some(({ verdict }) => verdict === "contradicted");
    return contradicts && !options.plainShare ? undiluted(backed, "A contradiction") : backed;
  },
});
