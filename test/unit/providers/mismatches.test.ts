import { describe, expect, test } from "vitest";
import type { ChatMessage, ChatReply } from "../../../server/engine/providers/types.ts";
import type { JsonObject } from "../../../server/platform/core/json.ts";
import { inTurn, type ModelReply, type ModelScript, modelError } from "../../support/model-server.ts";
import { setUp } from "./setup.ts";

const toolsNamed = (...names: string[]) => names.map((name) => ({ name, description: null, parameters: null }));
const tools = toolsNamed("weather");
const completion = (message: JsonObject) => ({ status: 200, body: { choices: [{ message, finish_reason: "stop" }] } });

function withResults({ content, toolCalls, native }: ChatReply): ChatMessage[] {
  const results = toolCalls.map(({ id }): ChatMessage => ({ role: "tool", toolCallId: id, content: "Sunny" }));
  return [{ role: "user", content: "Hi" }, { role: "assistant", content, toolCalls, native }, ...results];
}

describe("OpenAI refuses tools on Chat Completions", () => {
  const said =
    "Function tools with reasoning_effort are not supported for m in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.";
  const refusing =
    (always: boolean): ModelScript =>
    ({ path, body }) =>
      path.includes("chat") && body.tools && (always || body.reasoning_effort)
        ? modelError(400, said, { param: "reasoning_effort" })
        : "OK";

  test("with no api, calls with tools move to Responses, and the user's effort goes with them", async () => {
    const { ask, server } = await setUp(refusing(true), { parameters: { reasoning_effort: "high", max_tokens: 99 } });
    const replies = [await ask({ tools }), await ask({ tools }), await ask()];
    expect(replies.flatMap(({ warnings }) => warnings)).toEqual([]);
    expect(server.requests.slice(1)).toMatchObject([
      { path: "/v1/responses", body: { reasoning: { effort: "high" }, max_output_tokens: 99, store: false } },
      { path: "/v1/responses" },
      { path: "/v1/chat/completions", body: { reasoning_effort: "high" } },
    ]);
  });

  test("held to chat, the effort is left out beside tools with a warning each time, and still sent without", async () => {
    const { ask, bodies } = await setUp(refusing(false), { api: "chat", parameters: { reasoning_effort: "high" } });
    const warning = { code: "PARAMETER_NOT_SENT", message: expect.stringContaining("reasoning_effort") };
    const replies = [await ask({ tools }), await ask({ tools }), await ask()];
    expect(replies.map(({ warnings }) => warnings)).toEqual([[warning], [warning], []]);
    expect(bodies().map((body) => body.reasoning_effort)).toEqual(["high", undefined, undefined, "high"]);
  });

  test("held to chat with nothing to leave out, the error names the api", async () => {
    const { ask } = await setUp(refusing(true), { api: "chat" });
    await expect(ask({ tools })).rejects.toThrow("Set the model's api to responses.");
  });
});

describe("signed reasoning goes back unchanged", () => {
  const call = { id: "c", type: "function", function: { name: "weather", arguments: "{}" } };
  test.each<[string, JsonObject]>([
    ["Gemini", { tool_calls: [{ ...call, extra_content: { google: { thought_signature: "c2ln" } } }] }],
    ["DeepSeek", { reasoning_content: "", tool_calls: [call] }],
    [
      "OpenRouter",
      { reasoning_details: [{ type: "reasoning.encrypted", data: "c2ln", index: 0 }], tool_calls: [call] },
    ],
  ])("to %s", async (_, own) => {
    const { ask, bodies } = await setUp(
      inTurn<ModelReply>(completion({ content: null, refusal: null, annotations: [], ...own }), "OK"),
    );
    await ask({ tools, messages: withResults(await ask({ tools })) });
    expect(bodies()[1]?.messages[1]).toEqual({ role: "assistant", content: "", ...own });
  });

  const toolCalls = [
    { name: "weather", id: "a" },
    { name: "weather", id: "b" },
  ];
  test.each([false, true])("to Anthropic, with the results in one message (streamed: %s)", async (stream) => {
    const { ask, bodies } = await setUp(() => ({ reasoning: "Hm, so.", toolCalls }), { api: "anthropic" });
    await ask({ tools, messages: withResults(await ask({ tools, stream })) });
    expect(bodies()[1]?.messages.slice(1)).toMatchObject([
      { content: [{ type: "thinking", thinking: "Hm, so.", signature: "signed-1" }, { id: "a" }, { id: "b" }] },
      { role: "user", content: [{ tool_use_id: "a" }, { tool_use_id: "b" }] },
    ]);
  });

  test.each([false, true])("to Responses, which is asked for it (streamed: %s)", async (stream) => {
    const { ask, bodies } = await setUp(() => ({ reasoning: "Hm, so.", toolCalls }), { api: "responses" });
    await ask({ tools, messages: withResults(await ask({ tools, stream })) });
    expect(bodies()[0]?.include).toEqual(["reasoning.encrypted_content"]);
    expect(bodies()[1]?.input).toMatchObject([
      { role: "user" },
      { type: "reasoning", id: "rs_1", encrypted_content: "sealed-1" },
      { id: "fc_a", call_id: "a" },
      { id: "fc_b", call_id: "b" },
      { type: "function_call_output", call_id: "a", output: "Sunny" },
      { type: "function_call_output", call_id: "b" },
    ]);
  });

  test("but not to a server that refuses its own field", async () => {
    const { ask } = await setUp(({ text }) =>
      text.includes("reasoning_content")
        ? modelError(400, "messages.1: property 'reasoning_content' is unsupported")
        : { reasoning: "Hm.", toolCalls },
    );
    expect((await ask({ tools, messages: withResults(await ask({ tools })) })).toolCalls).toHaveLength(2);
  });
});

test.each([
  ["anthropic", 1],
  ["chat", 2],
] as const)("Claude by %s is held to a schema without its bounds", async (api, requests) => {
  const said = "output_config.format.schema: For 'integer' type, properties maximum, minimum are not supported";
  const { ask, server } = await setUp(({ text }) => (text.includes('"maximum":10') ? modelError(400, said) : "{}"), {
    api,
  });
  const properties = { score: { type: "integer", minimum: 0, maximum: 10 }, minimum: { type: "string" } };
  await ask({ schema: { name: "s", schema: { type: "object", properties } } });
  expect(server.requests).toHaveLength(requests);
  expect(server.requests.at(-1)?.text).toContain(
    '"score":{"type":"integer","description":"(minimum: 0, maximum: 10)"},"minimum":{"type":"string"}',
  );
});

test.each([
  [{}, { temperature: 0, top_p: 1 }],
  [{ top_p: 0.9 }, { temperature: undefined, top_p: 0.9 }],
])("Mistral's refusal of greedy sampling is met, with parameters %j", async (parameters, sent) => {
  const refusal = {
    status: 400,
    body: { object: "error", message: "top_p must be 1 when using greedy sampling.", code: "3054" },
  };
  const { ask, bodies } = await setUp(({ body }) => (body.temperature === 0 && body.top_p !== 1 ? refusal : "OK"), {
    parameters,
  });
  expect((await ask({ defaults: { temperature: 0 } })).warnings).toEqual([]);
  expect({ temperature: bodies()[1]?.temperature, top_p: bodies()[1]?.top_p }).toEqual(sent);
});

test("Groq's bad generation is tried again with a warning, and three in a row are an error", async () => {
  const bad = modelError(400, "Failed to call a function. See 'failed_generation'.", {
    code: "tool_use_failed",
    failed_generation: "<f",
  });
  const { ask, server, observed } = await setUp(inTurn<ModelReply>(bad, "OK"));
  expect(await ask({ tools })).toMatchObject({ content: "OK", warnings: [{ code: "REPLY_REGENERATED" }] });
  server.script(() => bad);
  await expect(ask({ tools })).rejects.toThrow(/after 3 attempts.*invalid tool call/);
  expect(observed).toHaveLength(5);
});

test("a 403 about a parameter is not blamed on the key", async () => {
  const refusal = modelError(403, "You are not allowed to request logprobs from this model");
  const { ask, observed } = await setUp(({ body }) => (body.logprobs ? refusal : "OK"), {
    parameters: { logprobs: true },
  });
  expect((await ask()).warnings).toMatchObject([{ code: "PARAMETER_NOT_SENT" }]);
  expect(observed).toEqual(["MODEL_REJECTED", null]);
});

test("tool names that OpenAI refuses are mapped both ways, and never onto each other", async () => {
  const names = ["gmail.search", "a.b", "a_b", "a/b", "x".repeat(70), "天气", "股票"];
  const { ask, bodies } = await setUp(({ body }) => {
    const offered = body.tools?.map((tool) => tool.function.name) ?? [];
    const used = body.messages.flatMap((message) => message.tool_calls ?? []).map((call) => call.function.name);
    const isValid = [...offered, ...used].every((name) => /^[a-zA-Z0-9_-]{1,64}$/.test(name));
    return isValid ? { toolCalls: offered.map((name) => ({ name })) } : modelError(400, "Invalid 'tools[0].name'");
  });
  const first = await ask({ tools: toolsNamed(...names) });
  const second = await ask({ tools: toolsNamed(...names), messages: withResults(first) });
  expect(second.toolCalls.map(({ name }) => name)).toEqual(names);
  expect(bodies()[0]?.tools?.[0]?.function.name).toBe("gmail_search");
});

test("a server that only streams is asked to", async () => {
  const { ask, bodies } = await setUp(({ body }) =>
    body.stream ? "OK" : { status: 400, body: { detail: "Stream must be set to true" } },
  );
  expect(await ask()).toMatchObject({ content: "OK", usage: { inputTokens: 10, outputTokens: 5 } });
  await ask();
  expect(bodies().map(({ stream }) => stream)).toEqual([undefined, true, true]);
});

test.each([
  [5, true],
  [6, false],
])(
  "a completed response of 5 tokens under a limit of %i, as llama.cpp sends it, is cut off: %s",
  async (max_tokens, truncated) => {
    const { ask } = await setUp(() => "Once upon a", { api: "responses", parameters: { max_tokens } });
    expect(await ask()).toMatchObject({ truncated, usage: { outputTokens: 5 } });
  },
);
