// A changed key makes every user pay the judge again for verdicts that they have. These were computed by release 1.0,
// and the first two are in test/released/1.0.0/database.sql. Only a new wording of the question may change one.
import { expect, test } from "vitest";
import { sampleOf } from "../../../server/engine/judging/sample.ts";
import { scoreSample } from "../../../server/engine/judging/score.ts";
import { choice, startJudging } from "./harness.ts";

const { registry, within } = await startJudging();
const sample = sampleOf({
  input: "Hello",
  output: "OK",
  expectedOutput: "OK",
  context: ["All is well."],
  toolCalls: [{ name: "find", arguments: {} }],
  expectedToolCalls: [{ name: "find", arguments: null }],
});

test.each([
  ["GEval", "nHBed8549FAFEQuMmdlmzS", {}],
  ["Faithfulness", "ySECYw9zkm821Uxmpkdw9z", {}],
  ["GEval", "nKVbPk8JEvTzsE6hETM9su", { query: { "api-version": "2" }, parameters: { temperature: 0.5 } }],
])("a verdict for %s is still looked up under %s", async (metric, key, settings) => {
  const asked: string[] = [];
  const cache = { get: async (key: string) => void asked.push(key), set() {} };
  const chat = () => Promise.reject(new Error("No judge listens at this URL."));
  await within({ cache, model: { baseUrl: "http://127.0.0.1:43649/v1", ...settings } }, (context) =>
    scoreSample(registry, [choice(metric)], sample, { ...context, chat }),
  );
  expect(asked).toEqual([key]);
});
