import { describe, expect, onTestFinished, test } from "vitest";
import { addCases, addHttpAgent, runToEnd } from "../support/arrange.ts";
import { serverForFile } from "../support/server.ts";
import { modelFile, SMALLEST } from "./install.ts";
import { startLlama } from "./llama.ts";
import { addRealModel, COUNTED, PATIENT_SETTINGS, WIRE_FORMATS } from "./real-model.ts";

const server = await serverForFile(PATIENT_SETTINGS);

/** All that a weak judge may cause. A rejected request or an unreadable reply would be a fault of Proofrun's. */
const WEAK_JUDGE = ["JUDGE_UNUSABLE", "JUDGE_REFUSED", "TRUNCATED"];
const SCORES = `query ($id: ID!) {
  run(id: $id) {
    caseRuns { nodes { scores { metric status value reason rawReply error { code } usage { calls inputTokens outputTokens } } } }
  }
}`;

const REPLY = { output: "We open at nine.", toolCalls: [{ name: "find_hours", arguments: {}, result: "9 to 5" }] };

const judged = server.app.metrics
  .list()
  .filter(({ name, requires }) => requires.includes("judge") && name !== "Similarity")
  .map(({ name }) => ({ name }));

describe.each(WIRE_FORMATS)("by %s", (format) => {
  // The server holds the model to a schema only on Chat Completions. Without one it rambles, which takes minutes.
  const judge = { parameters: { max_tokens: format === "chat" ? 80 : 8 } };

  test("testModel gets a verdict, or blames the judge", async () => {
    const api = await server.workspace();
    const query = "mutation ($id: ID!) { testModel(id: $id) { ok message error { code } } }";
    const { testModel } = await api.graphql(query, { id: await addRealModel(api, format, judge) });
    expect(testModel.ok ? "ok" : testModel.error.code).toBeOneOf(["ok", ...WEAK_JUDGE]);
  });

  test("every judged metric gives a score or blames the judge, and counts its usage", async () => {
    const api = await server.workspace();
    const { id: targetId } = await addHttpAgent(api, () => ({ body: REPLY }), {
      outputPath: "output",
      toolCallsPath: "toolCalls",
    });
    const judgeModelId = await addRealModel(api, format, judge);
    const shop = { input: "When do you open?", expectedOutput: "At nine.", context: ["The shop opens at nine."] };
    await addCases(api, { targetId }, [{ ...shop, metrics: judged, judgeModelId }]);
    const { id } = await runToEnd(api, { targetId });
    const { scores } = (await api.graphql(SCORES, { id })).run.caseRuns.nodes[0];
    expect(scores).toHaveLength(judged.length);
    for (const score of scores) {
      const outcome =
        score.status === "SCORED"
          ? { value: expect.toSatisfy((value) => value >= 0 && value <= 1), reason: expect.stringMatching(/\S/) }
          : { status: "ERRORED", value: null, error: { code: expect.toBeOneOf(WEAK_JUDGE) } };
      expect(score).toMatchObject({ ...outcome, usage: COUNTED });
    }
  });
});

test("Similarity is highest for the expected output itself", async () => {
  const llama = await startLlama(modelFile(SMALLEST), ["--threads", "1", "--embeddings", "--pooling", "mean"]);
  onTestFinished(llama.stop);
  const api = await server.workspace();
  const { id: targetId } = await addHttpAgent(api, () => "We open at nine.");
  const judgeModelId = await addRealModel(api, "chat", { baseUrl: llama.url });
  const cases = ["We open at nine.", "Penguins cannot fly."].map((expectedOutput) => ({
    expectedOutput,
    judgeModelId,
    metrics: [{ name: "Similarity" }],
  }));
  await addCases(api, { targetId }, cases);
  const [same, other] = (await runToEnd(api, { targetId })).caseRuns;
  expect(same.scores).toMatchObject([{ value: expect.closeTo(1) }]);
  expect(other.scores[0].value).toBeLessThan(same.scores[0].value);
});
