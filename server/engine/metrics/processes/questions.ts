import { z } from "zod";
import { LIMITS } from "../../../platform/core/limits.ts";
import { issuesOf, listed, verdictShape } from "../../judging/metric.ts";
import { contextSource, selectContext, share, splitSentences, toolExchanges } from "../../judging/plugin.ts";
import type { MetricCall } from "../../judging/types.ts";

const label = z.string().regex(/^[\w -]{1,64}$/, "Must be made of letters, digits, spaces, _ or -.");
const message = z.object({ role: z.enum(["system", "user", "assistant"]), content: z.string() });
const texts = z.union(
  [z.string(), z.array(z.string()), z.array(message), z.null()],
  "Must be text or a list of texts.",
);
const ratingShape = z.strictObject({ instructions: z.string().min(1), material: z.record(label, texts).default({}) });
const itemsShape = ratingShape
  .extend({ verdicts: z.record(label, z.string()), faults: z.array(z.string()), items: z.array(z.string()) })
  .refine(({ verdicts }) => Object.keys(verdicts).length > 1, { path: ["verdicts"], error: "Must define two or more." })
  // A misspelt fault would never be found, and every item would pass.
  .refine(({ verdicts, faults }) => faults.every((fault) => Object.hasOwn(verdicts, fault)), {
    path: ["faults"],
    error: "Must be among the verdicts.",
  });

const embeddingShape = z.strictObject({
  texts: z.array(z.string().min(1)).min(1).max(LIMITS.listLength),
  model: z.string().optional(),
});

const shareShape = z.object({ verdicts: z.array(verdictShape), counted: z.string(), ignore: z.array(z.string()) });

/**
 * Answers what a plugin's process asks during a score. Its types were never checked, so its questions are.
 * Beside the judge, Python asks for the helpers of `proofrun/plugin`, so that they are written once.
 */
export async function answerQuestion(
  { judge, sample }: MetricCall,
  method: string,
  question: unknown,
): Promise<unknown> {
  function valid<T>(shape: z.ZodType<T>, name = `judge.${method}`): T {
    const parsed = shape.safeParse(question);
    if (!parsed.success) throw new Error(`Invalid question for ${name}. ${listed(issuesOf(parsed.error))}`);
    return parsed.data;
  }
  switch (method) {
    case "classify":
      return judge.classify(valid(itemsShape));
    case "rate":
      return judge.rate(valid(ratingShape));
    case "embed":
      return judge.embed(valid(embeddingShape));
    case "splitSentences":
      return splitSentences(valid(z.string(), method));
    case "selectContext":
      return selectContext(sample, valid(contextSource.nullable(), method) ?? undefined).lines;
    case "toolExchanges":
      return toolExchanges(sample.transcript);
    case "share": {
      const { verdicts, counted, ignore } = valid(shareShape, method);
      return share(verdicts, counted, ignore);
    }
    default:
      throw new Error(`There is no ${method} to ask.`);
  }
}
