import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { FORMATS, wholeBody } from "../../../server/engine/providers/formats/index.ts";
import type { JsonObject } from "../../../server/platform/core/json.ts";
import { APIS } from "../../../server/platform/core/model-apis.ts";
import { type Completion, inTurn, type ModelReply } from "../../support/model-server.ts";
import { WIRES } from "../../support/model-wires.ts";
import { setUp } from "./setup.ts";

const PRICES = { inputPrice: 1e6, outputPrice: 1e7, cachedInputPrice: 1e5 };
const said: Completion = {
  content: "Let me look ☀️.",
  reasoning: "Hm, so.",
  toolCalls: [{ id: "a", name: "weather", arguments: { city: "Oslo" } }],
};
const sse = (...events: unknown[]) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

describe.each(APIS)("%s", (api) => {
  test.each([false, true])("a reply is read whole (streamed: %s)", async (stream) => {
    const { ask } = await setUp(() => said, { api, ...PRICES });
    expect(await ask({ stream })).toMatchObject({
      ...said,
      toolCalls: [{ id: "a", name: "weather", arguments: '{"city":"Oslo"}' }],
      otherOutputs: [],
      truncated: false,
      usage: { calls: 1, inputTokens: 10, outputTokens: 5, cost: 60 },
    });
  });

  test.each([false, true])("only a known good finish is a whole reply (streamed: %s)", async (stream) => {
    const endings = ["length", "content_filter", "insufficient_system_resource"];
    const { ask, spent } = await setUp(() => ({ content: "Sunday is not the", finishReason: endings.shift() }), {
      api,
    });
    expect((await ask({ stream })).truncated).toBe(true);
    await expect(ask({ stream })).rejects.toMatchObject({ code: "CONTENT_FILTERED" });
    await expect(ask({ stream })).rejects.toMatchObject({
      code: "TRUNCATED",
      message: expect.stringContaining("insufficient_system_resource"),
    });
    expect(spent.map((usage) => usage?.outputTokens)).toEqual([5, 5, 5]);
  });

  test("no stream that stops short is a reply", () => {
    const format = FORMATS[api];
    const calls = [{ id: "a", name: "weather", arguments: "{}" }];
    const text = WIRES[`/v1${format.path}`]?.stream({ ...said, serial: 1, model: "m", calls, usage: null }) ?? "";
    const end = text.search(/"finish_reason":"tool_calls"|"response.completed"|"message_stop"/);
    expect(end).toBeGreaterThan(500);
    for (let length = 0; length < end; length += 7)
      expect(wholeBody(format, text.slice(0, length)).problem).toBeDefined();
  });

  test("an error inside a stream is retried as the same error would be outside one", async () => {
    const body = sse({ type: "error", error: { type: "overloaded_error", message: "Overloaded" } });
    const { ask, observed } = await setUp(inTurn<ModelReply>({ status: 200, body }, "OK"), { api });
    await ask({ stream: true });
    expect(observed).toEqual(["MODEL_UNAVAILABLE", null]);
  });
});

test("Anthropic gets its key in a header of its own, and a version", async () => {
  const { ask, server } = await setUp(
    undefined,
    { api: "anthropic" },
    { credentialsOf: () => ({ apiKey: "sk-key", headers: {} }) },
  );
  await ask();
  expect(server.requests[0]?.headers).toMatchObject({ "x-api-key": "sk-key", "anthropic-version": "2023-06-01" });
  expect(server.requests[0]?.headers).not.toHaveProperty("authorization");
});

describe("the makers' SDKs", () => {
  const schema = { type: "object" as const, properties: {} };
  const request = {
    messages: [
      { role: "system" as const, content: "Be brief." },
      { role: "user" as const, content: "Hi" },
    ],
    tools: [{ name: "weather", description: "Looks.", parameters: schema }],
    schema: { name: "s", schema },
    stream: true,
  };
  const parameters = { max_completion_tokens: 99, reasoning_effort: "low", tool_choice: "required" };
  const tool = { name: "weather", description: "Looks." };

  /** The SDK's types check what it is given, so an equal request from the client is one that the API takes. */
  async function compare(api: (typeof APIS)[number], bySdk: (url: string) => Promise<object>) {
    const { ask, server } = await setUp(() => ({ ...said, content: "{}" }), { api, parameters });
    const reply = await ask(request);
    const theirs = FORMATS[api].readReply((await bySdk(server.url)) as JsonObject, PRICES);
    const [ours, sdk] = server.requests.map(({ path, body }) => [path, body]);
    expect(ours).toEqual(sdk);
    expect(theirs).toMatchObject({
      reply: { content: reply.content, toolCalls: reply.toolCalls, usage: { cost: 60 } },
    });
  }

  test("send and read Chat Completions as the client does", () =>
    compare("chat", (baseURL) =>
      new OpenAI({ baseURL, apiKey: "sk-key" }).chat.completions
        .stream({
          model: "scripted",
          messages: request.messages,
          tools: [{ type: "function", function: { ...tool, parameters: schema } }],
          response_format: { type: "json_schema", json_schema: { name: "s", strict: true, schema } },
          max_completion_tokens: 99,
          reasoning_effort: "low",
          tool_choice: "required",
          stream_options: { include_usage: true },
        })
        .finalChatCompletion(),
    ));

  test("send and read Responses as the client does", () =>
    compare("responses", (baseURL) =>
      new OpenAI({ baseURL, apiKey: "sk-key" }).responses
        .stream({
          model: "scripted",
          input: request.messages,
          tools: [{ type: "function", ...tool, parameters: schema, strict: false }],
          text: { format: { type: "json_schema", name: "s", strict: true, schema } },
          max_output_tokens: 99,
          reasoning: { effort: "low" },
          tool_choice: "required",
          store: false,
          include: ["reasoning.encrypted_content"],
        })
        .finalResponse(),
    ));

  test("send and read Messages as the client does", () =>
    compare("anthropic", (url) =>
      new Anthropic({ baseURL: url.replace("/v1", ""), apiKey: "sk-key", authToken: null }).messages
        .stream({
          model: "scripted",
          system: "Be brief.",
          messages: [{ role: "user", content: "Hi" }],
          tools: [{ ...tool, input_schema: schema }],
          output_config: { effort: "low", format: { type: "json_schema", schema } },
          max_tokens: 99,
          tool_choice: { type: "any" },
        })
        .finalMessage(),
    ));
});

test.each<[string, (typeof APIS)[number], JsonObject, number[]]>([
  [
    "thinking beside the output",
    "chat",
    { prompt_tokens: 10, completion_tokens: 10, total_tokens: 5020 },
    [10, 5010, 50_110],
  ],
  [
    "the same with no total",
    "chat",
    { prompt_tokens: 10, completion_tokens: 10, completion_tokens_details: { reasoning_tokens: 5000 } },
    [10, 5010, 50_110],
  ],
  [
    "thinking within the output",
    "responses",
    { input_tokens: 10, output_tokens: 50, total_tokens: 60, output_tokens_details: { reasoning_tokens: 40 } },
    [10, 50, 510],
  ],
  [
    "cached input",
    "chat",
    { prompt_tokens: 100, completion_tokens: 0, prompt_tokens_details: { cached_tokens: 90 } },
    [100, 0, 19],
  ],
  [
    "DeepSeek's cached input",
    "chat",
    { prompt_tokens: 100, completion_tokens: 0, prompt_cache_hit_tokens: 90 },
    [100, 0, 19],
  ],
  [
    "more cached than sent",
    "responses",
    { input_tokens: 10, output_tokens: 0, input_tokens_details: { cached_tokens: 99 } },
    [10, 0, 1],
  ],
  [
    "cache reads and writes",
    "anthropic",
    {
      input_tokens: 10,
      output_tokens: 1,
      cache_read_input_tokens: 100,
      cache_creation_input_tokens: 60,
      cache_creation: { ephemeral_1h_input_tokens: 20 },
    },
    [170, 1, 120],
  ],
])("usage counts %s", (_, api, usage, [inputTokens, outputTokens, cost]) => {
  expect(FORMATS[api].readUsage({ usage }, PRICES)).toEqual({ calls: 1, inputTokens, outputTokens, cost });
});

test("cached input costs as any other when it has no price of its own", () => {
  const usage = { prompt_tokens: 100, completion_tokens: 0, prompt_tokens_details: { cached_tokens: 90 } };
  expect(FORMATS.chat.readUsage({ usage }, { ...PRICES, cachedInputPrice: null }).cost).toBe(100);
});

test("calls that a stream gives one index and no id stay apart, and reasoning details are joined", () => {
  const call = (name: string) => ({ tool_calls: [{ index: 0, id: "", function: { name, arguments: "{}" } }] });
  const detail = (more: JsonObject) => ({ reasoning_details: [{ type: "reasoning.text", index: 0, ...more }] });
  const deltas = [detail({ text: "Hm" }), detail({ text: ".", signature: "c2ln" }), call("a"), call("b")];
  const events = [...deltas.map((delta) => ({ choices: [{ delta }] })), { choices: [{ finish_reason: "stop" }] }];
  expect(FORMATS.chat.readReply(FORMATS.chat.assemble(events) ?? {}, PRICES)).toMatchObject({
    reply: {
      toolCalls: [
        { name: "a", arguments: "{}" },
        { name: "b", arguments: "{}" },
      ],
      native: { items: [{ reasoning_details: [{ text: "Hm.", signature: "c2ln" }] }] },
    },
  });
});
