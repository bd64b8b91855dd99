import { afterAll, describe, expect, test } from "vitest";
import { createChatClient } from "../../server/engine/providers/client.ts";
import { FORMATS } from "../../server/engine/providers/formats/index.ts";
import type { ChatMessage, ChatRequest } from "../../server/engine/providers/types.ts";
import { createOutbound } from "../../server/platform/outbound/outbound.ts";
import type { Api } from "../support/api.ts";
import { addCases, create, runToEnd } from "../support/arrange.ts";
import { modelOn } from "../support/model-server.ts";
import { serverForFile } from "../support/server.ts";
import { limitOf } from "../unit/providers/setup.ts";
import {
  addRealModel,
  COUNTED,
  PATIENT_SETTINGS,
  REAL_MODEL_URL,
  WIRE_FORMATS,
  type WireFormat,
} from "./real-model.ts";

const server = await serverForFile(PATIENT_SETTINGS);
const outbound = createOutbound({ allowPrivate: true });
const chat = createChatClient({ outbound }).chatWith({ credentialsOf: () => ({ apiKey: null, headers: {} }) });
afterAll(() => outbound.close());

const ANY_TEXT = [{ name: "Regex", options: { pattern: "\\S" } }];
const WEATHER = {
  name: "get_weather",
  description: "The weather in a city.",
  parameters: { type: "object", properties: { city: { enum: ["Oslo"] } }, required: ["city"] },
};
const STREAMED_TEXT = { chat: "choices.0.delta.content", responses: "delta", anthropic: "delta.text" };
const RESULT = `query ($id: ID!) {
  run(id: $id) {
    caseRuns {
      nodes {
        status
        error { code message }
        toolCalls { name arguments }
        transcript { kind content }
        usage { calls inputTokens outputTokens cost }
      }
    }
  }
}`;

async function answerOf(api: Api, agent: object, testCase: object) {
  const targetId = await create(api, "Agent", { name: "Real", ...agent });
  await addCases(api, { targetId }, [{ metrics: ANY_TEXT, ...testCase }]);
  const { id } = await runToEnd(api, { targetId });
  return (await api.graphql(RESULT, { id })).run.caseRuns.nodes[0];
}

async function streamed(format: WireFormat, request: ChatRequest, maxTokens: number) {
  const model = modelOn({ url: REAL_MODEL_URL }, { api: format, parameters: { max_tokens: maxTokens } });
  return chat(model, { ...request, stream: true }, limitOf(300));
}

describe.each(WIRE_FORMATS)("by %s", (format) => {
  test("a streamed reply is put together, with its usage", async () => {
    const reply = await streamed(format, { messages: [{ role: "user", content: "Say hello." }] }, 16);
    expect(reply).toMatchObject({ content: expect.stringMatching(/\S/), toolCalls: [], usage: COUNTED });
  });

  test("the server reads a tool's result", async () => {
    async function tokensWith(result: string) {
      const messages: ChatMessage[] = [
        { role: "user", content: "How is the weather?" },
        { role: "assistant", content: "", toolCalls: [{ id: "a", name: WEATHER.name, arguments: '{"city":"Oslo"}' }] },
        { role: "tool", toolCallId: "a", content: result },
      ];
      return (await streamed(format, { messages, tools: [WEATHER] }, 1)).usage.inputTokens;
    }
    expect((await tokensWith(`Sunny${" and warm".repeat(5)}`)) - (await tokensWith("Sunny"))).toBeGreaterThanOrEqual(
      10,
    );
  });

  test("a tool loop answers each call with its canned result, and ends", async () => {
    const api = await server.workspace();
    const modelId = await addRealModel(api, format, {
      inputPrice: 1e6,
      outputPrice: 1e6,
      parameters: { max_tokens: 60 },
    });
    const testCase = { input: "Use a tool to get the weather in Oslo.", toolResults: { [WEATHER.name]: "Sunny." } };
    const { status, error, toolCalls, transcript, usage } = await answerOf(
      api,
      { modelId, tools: [WEATHER], maxSteps: 2 },
      testCase,
    );
    expect(error?.code ?? status).toBeOneOf(["PASSED", "STEP_LIMIT", "TRUNCATED", "TOOL_CALL_AS_TEXT"]);
    expect(usage).toMatchObject({ ...COUNTED, cost: expect.closeTo(usage.inputTokens + usage.outputTokens) });
    const results = transcript.filter(({ kind }: { kind: string }) => kind === "TOOL_RESULT");
    if (!error) expect(results).toEqual(toolCalls.map(() => ({ kind: "TOOL_RESULT", content: "Sunny." })));
  });

  test("an answer that the token limit cut off is an error, not a pass", async () => {
    const api = await server.workspace();
    const modelId = await addRealModel(api, format, { parameters: { max_tokens: 1 } });
    expect(await answerOf(api, { modelId }, { input: "Tell a story." })).toMatchObject({
      error: { code: "TRUNCATED" },
    });
  });

  test("a prompt past the server's context is an error that says so", async () => {
    const api = await server.workspace();
    const answer = await answerOf(api, { modelId: await addRealModel(api, format) }, { input: "word ".repeat(6000) });
    expect(answer).toMatchObject({ error: { code: "CONTEXT_OVERFLOW" } });
  });

  test("the server's stream is read as that of an agent behind a URL", async () => {
    const api = await server.workspace();
    const { path, conversationField } = FORMATS[format];
    const bodyTemplate = {
      [conversationField]: [{ role: "user", content: "{{input}}" }],
      max_tokens: 30,
      stream: true,
    };
    const http = { url: REAL_MODEL_URL + path, bodyTemplate, outputPath: STREAMED_TEXT[format] };
    const { status, error } = await answerOf(api, { http }, { input: "Say hello." });
    expect(error?.code ?? status).toBeOneOf(["PASSED", "TRUNCATED"]);
  });
});
