import { defineMetric, z } from "proofrun/plugin";

export default defineMetric({
  name: "Similarity",
  version: "1",
  description: "How close the answer is to the expected output in meaning, by the cosine of their embeddings.",
  defaultThreshold: 0.8,
  requires: ["judge", "output", "expectedOutput"],
  options: z.strictObject({
    model: z
      .string()
      .min(1)
      .optional()
      .describe("An embedding model on the judge's server. By default, the judge itself."),
  }),
  async score({ output, expectedOutput, options: { model }, judge }) {
    const [answer = [], expected = []] = await judge.embed({ texts: [output, expectedOutput ?? ""], model });
    const cosine = dot(answer, expected) / Math.sqrt(dot(answer, answer) * dot(expected, expected));
    const reason = `The cosine similarity of the answer and the expected output is ${cosine.toFixed(3)}.`;
    return { score: Math.min(Math.max(cosine, 0), 1), reason, details: { cosine } };
  },
});

function dot(a: number[], b: number[]): number {
  return a.reduce((sum, part, index) => sum + part * (b[index] ?? 0), 0);
}
