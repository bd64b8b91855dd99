import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { NO_RETRIES, scaledRetries } from "../../../server/engine/providers/retries.ts";
import { drip, endless, hang, inTurn, type ModelReply, modelError, reset } from "../../support/model-server.ts";
import { gate, limitOf, setUp } from "./setup.ts";

describe("requests", () => {
  test("nothing optional is sent, and nothing comes from the environment", async () => {
    for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "BASE_URL"])
      vi.stubEnv(`OPENAI_${name}`, "leak");
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "x-other: leak");
    onTestFinished(() => void vi.unstubAllEnvs());
    const { ask, server, bodies } = await setUp();
    await ask({ tools: [] });
    expect(bodies()).toEqual([{ model: "scripted", messages: [{ role: "user", content: "Hi" }] }]);
    expect(server.requests[0]?.headers).not.toHaveProperty("authorization");
    expect(JSON.stringify(server.requests)).not.toContain("leak");
  });

  test("the key, headers and query are sent, and the model's parameters win over defaults", async () => {
    const parameters = { temperature: 1, seed: null, max_completion_tokens: 9, stream: true, tool_choice: "auto" };
    const credentialsOf = () => ({ apiKey: "sk-key", headers: { "API-Key": "azure" } });
    const { ask, server, bodies } = await setUp(
      undefined,
      { query: { "api-version": "1" }, parameters },
      { credentialsOf },
    );
    await ask({ defaults: { temperature: 0, seed: 1, max_tokens: 5, top_p: 0.5 } });
    expect(server.requests).toMatchObject([
      { path: "/v1/chat/completions?api-version=1", headers: { authorization: "Bearer sk-key", "api-key": "azure" } },
    ]);
    expect(bodies()).toEqual([
      { model: "scripted", messages: expect.any(Array), temperature: 1, max_completion_tokens: 9, top_p: 0.5 },
    ]);
  });

  test("a changed key is used at once", async () => {
    let apiKey = "first";
    const { ask, server } = await setUp(undefined, {}, { credentialsOf: () => ({ apiKey, headers: {} }) });
    await ask();
    apiKey = "second";
    await ask();
    expect(server.requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer first", "Bearer second"]);
  });

  test.each(["/", "/chat/completions"])("a base URL may end in %s", async (ending) => {
    const { ask, model } = await setUp();
    model.baseUrl += ending;
    expect((await ask()).content).toBe("OK");
  });
});

describe("replies", () => {
  test("content, reasoning, tool calls and a cut-off are kept apart", async () => {
    const toolCalls = [{ id: "a", name: "weather", arguments: '{"city":' }];
    const { ask } = await setUp(() => ({ content: "", reasoning: "Hm.", toolCalls, finishReason: "length" }));
    expect(await ask()).toMatchObject({ content: "", reasoning: "Hm.", refusal: null, toolCalls, truncated: true });
  });

  test("content in parts, a call with no id and arguments as an object are read", async () => {
    const message = {
      content: [{ type: "thinking" }, { type: "text", text: "Hello" }],
      reasoning: "Hm.",
      tool_calls: [{ function: { name: "f", arguments: { a: 1 } } }],
    };
    const { ask } = await setUp(() => ({ status: 200, body: { choices: [{ message }] } }));
    expect(await ask()).toMatchObject({
      content: "Hello",
      reasoning: "Hm.",
      toolCalls: [{ id: "call_0", name: "f", arguments: '{"a":1}' }],
    });
  });

  test("the cost is known only with both prices and the token counts", async () => {
    const { ask, model } = await setUp(inTurn<ModelReply>("a", { content: "b", usage: null }, "c"), {
      inputPrice: 2,
      outputPrice: 10,
    });
    expect((await ask()).usage).toEqual({ calls: 1, inputTokens: 10, outputTokens: 5, cost: 0.00007 });
    expect((await ask()).usage.cost).toBeNull();
    model.outputPrice = null;
    expect((await ask()).usage.cost).toBeNull();
  });
});

describe("faults that no retry can change", () => {
  test.each<[string, string, ModelReply]>([
    ["a bad key", "MODEL_AUTH", modelError(401, "Incorrect API key provided")],
    ["no permission", "MODEL_AUTH", modelError(403, "Forbidden")],
    ["a spent quota", "MODEL_QUOTA", modelError(429, "Check your plan.", { code: "insufficient_quota" })],
    ["no credit", "MODEL_QUOTA", modelError(402, "Add credits, or use fewer max_tokens")],
    ["a filtered prompt", "CONTENT_FILTERED", modelError(400, "Modify your prompt.", { code: "content_filter" })],
    ["a moderated prompt", "CONTENT_FILTERED", modelError(403, "Your input was flagged")],
    ["a filtered reply", "CONTENT_FILTERED", { content: "Half", finishReason: "content_filter" }],
    ["llama.cpp's overflow", "CONTEXT_OVERFLOW", modelError(400, "Too many", { type: "exceed_context_size_error" })],
    [
      "vLLM's overflow",
      "CONTEXT_OVERFLOW",
      { status: 400, body: { object: "error", message: "'max_tokens' is too large. The maximum context length is 8" } },
    ],
    [
      "a request above the rate limit itself",
      "CONTEXT_OVERFLOW",
      modelError(429, "Request too large for m on tokens per min"),
    ],
    ["an unknown model", "MODEL_REJECTED", { status: 404, body: { error: "model 'x' not found" } }],
    ["llama.cpp without tools", "MODEL_REJECTED", modelError(500, "tools param requires --jinja flag")],
    ["a redirect", "MODEL_REJECTED", { status: 308, headers: { location: "/v1/chat/completions" } }],
    ["an error inside a 200", "MODEL_QUOTA", modelError(200, "Pay up", { code: 402 })],
    ["a web page", "BAD_REPLY", { status: 200, body: "<html>Welcome</html>" }],
    ["no choices", "BAD_REPLY", { status: 200, body: { choices: [] } }],
    ["an empty body", "BAD_REPLY", { status: 204 }],
    ["an endless body", "BAD_REPLY", endless],
  ])("%s is %s after one attempt", async (_, code, reply) => {
    const { ask, observed } = await setUp(() => reply);
    await expect(ask({ defaults: { max_tokens: 9 } })).rejects.toMatchObject({ name: "Fault", code });
    expect(observed).toEqual([code]);
  });

  test("an error nested too deeply to print is still a fault", async () => {
    const { ask } = await setUp(() => ({ status: 400, body: `${"[".repeat(50_000)}${"]".repeat(50_000)}` }));
    await expect(ask()).rejects.toMatchObject({ code: "MODEL_REJECTED" });
  });

  test("the message quotes the server without the key or the headers", async () => {
    const credentialsOf = () => ({ apiKey: "sk-secret", headers: { "x-token": "Token hush-hush" } });
    const { ask } = await setUp(() => modelError(401, "Bad key sk-secret or hush-hush"), {}, { credentialsOf });
    await expect(ask()).rejects.toThrow(/"Scripted" .* \(HTTP 401: Bad key \[redacted\] or \[redacted\]\)\. Check/);
  });
});

describe("retries", () => {
  test.each<[string, ModelReply]>([
    ["a 500", modelError(500, "Oops")],
    ["a gateway's page", { status: 502, body: "<html>Bad gateway</html>" }],
    ["a 429", modelError(429, "Slow down")],
    ["a reset", reset],
    ["a provider's error inside a 200", modelError(200, "Provider returned error", { code: 502 })],
    ["a reply that ends in an error", { content: "Half", finishReason: "error" }],
  ])("%s that passes costs nothing", async (_, reply) => {
    const { ask, observed } = await setUp(
      inTurn(reply, reply, "Fine"),
      {},
      { retries: { ...scaledRetries(1), firstDelayMs: 1 } },
    );
    expect(await ask()).toMatchObject({ content: "Fine", usage: { calls: 1 } });
    expect(observed.map(Boolean)).toEqual([true, true, false]);
  });

  test.each([
    [503, "MODEL_UNAVAILABLE"],
    [429, "MODEL_RATE_LIMITED"],
  ])("a %i that lasts ends as %s", async (status, code) => {
    const { ask } = await setUp(() => modelError(status, "No"));
    await expect(ask()).rejects.toMatchObject({ code, message: expect.stringMatching(/after \d+ attempts/) });
  });

  test("a server that is not there is named", async () => {
    const { ask, server } = await setUp();
    await server.close();
    await expect(ask()).rejects.toThrow(/127\.0\.0\.1.* is unavailable.*the connection was refused/);
  });

  test("a session can ask for no retries", async () => {
    const { ask, observed } = await setUp(() => modelError(500, "Oops"), {}, { retries: NO_RETRIES });
    await expect(ask()).rejects.toMatchObject({ code: "MODEL_UNAVAILABLE" });
    expect(observed).toHaveLength(1);
  });

  test("Retry-After holds back every call to that model, and no other model", async () => {
    const onRateLimited = vi.fn();
    const limited = { ...modelError(429, "Slow down"), headers: { "retry-after": "120" } };
    const { ask, chat, model, server } = await setUp(
      inTurn<ModelReply>(limited, "OK"),
      {},
      { onRateLimited, retries: scaledRetries(1) },
    );
    const cancel = new AbortController();
    const first = ask({}, limitOf(30, cancel.signal)).catch((reason) => reason);
    await expect.poll(() => onRateLimited.mock.calls.length).toBe(1);
    expect(onRateLimited.mock.calls[0]?.[1]).toBeGreaterThan(Date.now());
    const second = ask({}, limitOf(30, cancel.signal)).catch((reason) => reason);

    await chat({ ...model, id: "other", model: "other" }, { messages: [] }, limitOf());
    cancel.abort("cancelled");
    expect([await first, await second]).toEqual(["cancelled", "cancelled"]);
    expect(server.requests.map(({ body }) => body.model)).toEqual(["scripted", "other"]);
  });

  test("the call goes on after the wait that the server asked for", async () => {
    const limited = { ...modelError(429, "Slow down"), headers: { "retry-after-ms": "20", "retry-after": "9999" } };
    const { ask } = await setUp(inTurn<ModelReply>(limited, "OK"));
    expect((await ask()).content).toBe("OK");
  });

  test("a Retry-After beyond all patience is an error at once", async () => {
    const headers = { "retry-after": new Date(Date.now() + 86_400_000).toUTCString() };
    const { ask, observed } = await setUp(() => ({ ...modelError(429, "Tomorrow"), headers }));
    await expect(ask()).rejects.toMatchObject({ code: "MODEL_RATE_LIMITED" });
    expect(observed).toHaveLength(1);
  });
});

describe("slots", () => {
  test("no more calls than the model's concurrency are in flight", async () => {
    let running = 0;
    let most = 0;
    const full = gate();
    const { ask } = await setUp(
      async () => {
        most = Math.max(most, ++running);
        if (running === 3) full.open();
        await full.opened;
        await sleep(2);
        running--;
        return "OK";
      },
      { concurrency: 3 },
    );
    await Promise.all(Array.from({ length: 20 }, () => ask()));
    expect(most).toBe(3);
  });

  test("a waiting call's clock stands still, and a cancelled one leaves the line", async () => {
    const held = gate();
    const { ask, server } = await setUp(() => held.opened.then(() => "OK"), { concurrency: 1 });
    const cancel = new AbortController();
    const limit = limitOf();
    const calls = [ask(), ask({}, limitOf(30, cancel.signal)).catch((reason) => reason), ask({}, limit)];
    const before = limit.elapsedMs;
    cancel.abort("cancelled");
    expect(await calls[1]).toBe("cancelled");
    await expect.poll(() => server.requests.length).toBe(1);
    expect(limit.elapsedMs).toBe(before);
    held.open();
    await Promise.all(calls);
    expect(server.requests).toHaveLength(2);
  });

  test.each([hang, drip])("a call that never ends times out and frees its slot", async (reply) => {
    const { ask, observed } = await setUp(({ body }) => (body.seed ? reply : "OK"), { concurrency: 1 });
    const [stuck, next] = [ask({ defaults: { seed: 1 } }, limitOf(0.1)), ask()];
    await expect(stuck).rejects.toMatchObject({ code: "TIMEOUT", message: "Too slow." });
    expect((await next).content).toBe("OK");
    expect(observed).toEqual(["TIMEOUT", null]);
  });
});
