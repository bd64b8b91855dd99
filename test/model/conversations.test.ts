import { expect, test } from "vitest";
import { play, TOOLS } from "../api/conversations/setup.ts";
import { create } from "../support/arrange.ts";
import { serverForFile } from "../support/server.ts";
import { addRealModel, PATIENT_SETTINGS, WIRE_FORMATS } from "./real-model.ts";

const server = await serverForFile(PATIENT_SETTINGS);
const ANY_TEXT = [{ name: "Regex", options: { pattern: "\\S" } }];
const BRIEF = "Answer in one word.";

test.each(WIRE_FORMATS)("by %s, the server takes a conversation that has tool calls behind it", async (format) => {
  const api = await server.workspace();
  const targetId = await create(api, "Agent", {
    name: "Real",
    instructions: BRIEF,
    modelId: await addRealModel(api, format),
  });
  const result = await play(api, targetId, {
    history: [
      { role: "user", content: "Where is order 1003?" },
      { role: "assistant", toolCalls: [{ name: TOOLS[0].name, arguments: { orderId: "1003" } }] },
      { role: "tool", content: "Oslo" },
      { role: "assistant", content: "Oslo." },
    ],
    turns: ["What is the capital of France?", "And of Italy?"].map((input) => ({ input, metrics: ANY_TEXT })),
  });
  expect(result).toMatchObject({ status: "PASSED", conversation: { ending: "SCRIPT_FINISHED", turns: [{}, {}] } });
  expect(result.scores.map(({ turn }) => turn)).toEqual([1, 2]);
});

test("the model plays both the user and the agent", async () => {
  const api = await server.workspace();
  // It seldom stops by itself, so each message ends with its first sentence.
  const modelId = await addRealModel(api, "chat", { parameters: { stop: [".", "?", "!"] } });
  const targetId = await create(api, "Agent", { name: "Real", instructions: BRIEF, modelId });
  const user = { goal: "Learn the capitals of France and Italy.", maxTurns: 2 };
  const result = await play(api, targetId, { input: "What is the capital of France?", user, metrics: ANY_TEXT });
  expect(result).toMatchObject({ status: "PASSED", conversation: { userUsage: { calls: 1 } } });
});
