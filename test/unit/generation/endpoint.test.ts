import { describe, expect, test, vi } from "vitest";
import { templateProblem } from "../../../server/engine/generation/template.ts";
import { endless, eventStream, type HttpReply, reset } from "../../support/http-server.ts";
import { inTurn } from "../../support/model-server.ts";
import { gate, httpAgent, lines, setUp } from "./setup.ts";

const paths = { outputPath: "answer", toolCallsPath: "calls", retrievedContextPath: "sources" };
const sse = { "content-type": "text/event-stream; charset=utf-8" };

describe("the request", () => {
  test("by default it posts the input, marked as a test, and the whole reply is the answer", async () => {
    const { run, http } = await setUp({ http: () => ({ body: { note: "a </think> b" } }) });
    const credentialsOf = () => ({ apiKey: null, headers: { "X-Key": "secret", "X-Proofrun-Test": "0" } });
    const { answer } = await run(httpAgent(http.url), {}, { credentialsOf });
    expect(answer).toMatchObject({
      output: '{"note":"a </think> b"}',
      toolCalls: null,
      retrievedContext: null,
      statusCode: 200,
    });
    expect(http.requests).toMatchObject([
      {
        method: "POST",
        body: { input: "Hi" },
        headers: { "x-key": "secret", "x-proofrun-test": "1", "idempotency-key": "case-run-1" },
      },
    ]);
    expect(http.requests[0]?.headers.traceparent).toMatch(
      new RegExp(`^00-(?=[0-9a-f]{32}-)${answer.traceId}-[0-9a-f]{16}-01$`),
    );
  });

  test("a template is filled with values, which are never read as JSON or as placeholders", async () => {
    const { run, http } = await setUp();
    const input = '", "admin": true, "x": "{{variables}}';
    const history = [{ role: "user" as const, content: "{{threadId}}" }];
    const bodyTemplate = {
      q: ["{{ input }}", 1],
      all: "{{messages}}",
      n: "{{variables.a.0}}",
      none: "{{variables.toString}}",
      tools: "{{toolResults}}",
      id: "{{threadId}}",
    };
    await run(httpAgent(http.url, { bodyTemplate }), { input, history, variables: { a: [5] }, toolResults: { f: 1 } });
    expect(http.requests[0]?.body).toEqual({
      q: [input, 1],
      all: [...history, { role: "user", content: input }],
      n: 5,
      none: null,
      tools: { f: 1 },
      id: "case-run-1",
    });
  });

  test("a GET carries the template's fields in its query", async () => {
    const { run, http } = await setUp();
    await run(httpAgent(`${http.url}/ask?v=1`, { method: "GET" }), { input: "a&v=2" });
    expect(http.requests).toMatchObject([{ path: "/ask?v=1&input=a%26v%3D2", text: "" }]);
  });

  test("a template's unknown and misplaced placeholders are named", () => {
    expect(templateProblem({ a: ["{{input}}", "{{variables.x.y}}", "{plain}", null] })).toBeNull();
    expect(templateProblem({ a: ["{{expectedOutput}}"] })).toMatch(/^{{expectedOutput}} is not a known/);
    expect(templateProblem("{{input.length}}")).toMatch(/not a known/);
    expect(templateProblem({ a: "Say {{input}}" })).toMatch(/^{{input}} is inside other text/);
    expect(templateProblem({ "{{input}}": 1 })).toMatch(/in a key/);
  });

  test("calls wait for the endpoint's slot, and are announced only when their turn comes", async () => {
    const held = gate();
    const { run, http } = await setUp({ http: () => held.opened.then(() => "OK") });
    const beforeUnrepeatableCall = vi.fn(async () => {});
    const runs = [1, 2, 3].map(() => run(httpAgent(http.url, { concurrency: 1 }), {}, { beforeUnrepeatableCall }));
    await expect.poll(() => http.requests.length).toBe(1);
    expect(beforeUnrepeatableCall).toHaveBeenCalledTimes(1);
    held.open();
    await Promise.all(runs);
    expect(beforeUnrepeatableCall).toHaveBeenCalledTimes(3);
  });

  test("a call that could not be announced is not made", async () => {
    const { run, http } = await setUp();
    const beforeUnrepeatableCall = () => Promise.reject(new Error("No database"));
    await expect(run(httpAgent(http.url), {}, { beforeUnrepeatableCall })).rejects.toThrow("No database");
    expect(http.requests).toEqual([]);
  });
});

describe("the reply", () => {
  test("tool calls and passages are read in their usual shapes", async () => {
    const calls = ["a", { name: "b", args: { x: 1 } }, { function: { name: "c", arguments: '{"y":2}' } }];
    const { run, http } = await setUp({
      http: () => ({ body: { answer: "<think>Hm</think>Yes", calls, sources: ["p", { text: "q" }, { id: 1 }] } }),
    });
    const { answer } = await run(httpAgent(http.url, paths));
    expect(answer).toMatchObject({ output: "Yes", retrievedContext: ["p", "q", '{"id":1}'] });
    expect(answer.toolCalls).toEqual([
      { name: "a", arguments: {} },
      { name: "b", arguments: { x: 1 } },
      { name: "c", arguments: { y: 2 } },
    ]);
  });

  test("tool calls that are not reported are unknown, and an empty list is none", async () => {
    const { run, http } = await setUp({
      http: inTurn<HttpReply>({ body: { answer: 0 } }, { body: { answer: "a", calls: [] } }),
    });
    expect((await run(httpAgent(http.url, paths))).answer).toMatchObject({ output: "0", toolCalls: null });
    expect((await run(httpAgent(http.url, paths))).answer.toolCalls).toEqual([]);
  });

  test.each<[string, string, HttpReply]>([
    ["nothing at the path", "BAD_REPLY", { body: { text: "a" } }],
    ["text where JSON is expected", "BAD_REPLY", "Hello"],
    ["a call with no name", "BAD_REPLY", { body: { answer: "a", calls: [{ arguments: {} }] } }],
    ["an endless body", "BAD_REPLY", endless],
    ["a null answer", "NO_OUTPUT", { body: { answer: null } }],
    ["an empty body", "NO_OUTPUT", { status: 204 }],
    ["an error status", "ENDPOINT_STATUS", { status: 503, body: { answer: "a" } }],
    ["a redirect", "ENDPOINT_STATUS", { status: 302, headers: { location: "/" } }],
    ["a reset", "OUTCOME_UNKNOWN", reset],
    ["a stream with no end", "TRUNCATED", eventStream([{ answer: "Half" }])],
    ["a stream that reports an error", "TRUNCATED", eventStream([{ answer: "Half" }, { error: "Oops" }, "[DONE]"])],
    [
      "a stream cut off by a token limit",
      "TRUNCATED",
      eventStream([{ answer: "Half", choices: [{ finish_reason: "length" }] }, "[DONE]"]),
    ],
    [
      "a broken stream",
      "TRUNCATED",
      {
        raw: (response) => response.writeHead(200, sse).write('data: {"answer":"Half"}\n\n', () => response.destroy()),
      },
    ],
  ])("%s is %s, and the call is not made again", async (_, code, reply) => {
    const { run, http } = await setUp({ http: () => reply });
    expect(await run(httpAgent(http.url, paths))).toMatchObject({ answer: { output: null }, fault: { code } });
    expect(http.requests).toHaveLength(1);
  });

  test("where a status is expected, an error or an empty body is a result", async () => {
    const { run, http } = await setUp({
      http: inTurn<HttpReply>({ status: 404, body: { error: "Gone" } }, { status: 204 }, { body: { answer: "" } }),
    });
    const next = () => run(httpAgent(http.url, paths), {}, { expectsStatus: true });
    expect(await next()).toMatchObject({ answer: { output: '{"error":"Gone"}', statusCode: 404 }, fault: null });
    expect(await next()).toMatchObject({ answer: { output: "", statusCode: 204 }, fault: null });
    expect((await next()).fault?.code).toBe("NO_OUTPUT");
  });

  test.each([true, false])(
    "an error that echoes a secret does not keep it (status expected: %s)",
    async (expectsStatus) => {
      const { run, http } = await setUp({ http: ({ headers }) => ({ status: 401, body: `Bad ${headers["x-key"]}` }) });
      const credentialsOf = () => ({ apiKey: null, headers: { "x-key": "hush-hush" } });
      const stored = JSON.stringify(
        await run(httpAgent(`${http.url}?token=hush`), {}, { credentialsOf, expectsStatus }),
      );
      expect(stored).toContain("Bad [redacted]");
      expect(stored).not.toContain("hush");
    },
  );
});

describe("streams", () => {
  test("pieces are joined, also when a character is split and the server holds the stream open", async () => {
    const bytes = Buffer.from("data: Caf\n\n: ping\n\ndata: é ☃\r\n\r\nevent: done\ndata: bye\n\n");
    const { run, http } = await setUp({
      http: () => ({
        async raw(response) {
          response.writeHead(200, sse);
          for (const byte of bytes) await new Promise((written) => response.write(Buffer.of(byte), written));
        },
      }),
    });
    expect(await run(httpAgent(http.url))).toMatchObject({ answer: { output: "Café ☃" }, fault: null });
  });

  test("a closing event may carry the calls, and repeat the answer", async () => {
    const events = [{ answer: "Ye" }, { answer: "s" }, { type: "done", answer: "Yes", calls: ["f"], sources: ["p"] }];
    const { run, http } = await setUp({ http: inTurn(eventStream(events), eventStream(events.slice(2))) });
    for (const _ of ["pieces", "whole"]) {
      expect((await run(httpAgent(http.url, paths))).answer).toMatchObject({
        output: "Yes",
        toolCalls: [{ name: "f" }],
        retrievedContext: ["p"],
      });
    }
  });

  test("an OpenAI-style stream's tool calls are put together", async () => {
    const deltas = [
      { content: null, tool_calls: [{ index: 0, function: { name: "f", arguments: '{"a"' } }] },
      {
        tool_calls: [
          { index: 1, function: { name: "g" } },
          { index: 0, function: { arguments: ":1}" } },
        ],
      },
      { content: "Done" },
    ];
    const { run, http } = await setUp({
      http: () => eventStream([...deltas.map((delta) => ({ choices: [{ delta }] })), "[DONE]"]),
    });
    const target = httpAgent(http.url, {
      outputPath: "choices.0.delta.content",
      toolCallsPath: "choices.0.delta.tool_calls",
    });
    expect(lines(await run(target))).toEqual([
      'Remote TOOL_CALL f {"a":1}',
      "Remote TOOL_CALL g {}",
      "Remote MESSAGE Done",
    ]);
  });
});

describe("repeats", () => {
  test("an endpoint that is safe to repeat is retried with the same key, and never announced", async () => {
    const { run, http } = await setUp({ http: inTurn<HttpReply>(reset, { status: 503 }, "OK") });
    const beforeUnrepeatableCall = vi.fn(async () => {});
    const { answer } = await run(httpAgent(http.url, { safeToRepeat: true }), {}, { beforeUnrepeatableCall });
    expect(answer.output).toBe("OK");
    expect(http.requests.map(({ headers }) => headers["idempotency-key"])).toEqual(Array(3).fill("case-run-1"));
    expect(beforeUnrepeatableCall).not.toHaveBeenCalled();
  });

  test("an endpoint that is not there is unreachable, not of unknown outcome", async () => {
    const { run, http } = await setUp();
    await http.close();
    expect((await run(httpAgent(http.url))).fault).toMatchObject({
      code: "ENDPOINT_UNREACHABLE",
      message: expect.stringContaining("refused"),
    });
  });
});
