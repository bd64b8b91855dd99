import { describe, expect, test } from "vitest";
import type { HttpReply } from "../../support/http-server.ts";
import { httpAgent, lines, setUp } from "./setup.ts";
import { ndjson, SAMPLES, sse } from "./stream-samples.ts";

async function read(reply: HttpReply, outputPath: string | null) {
  const { run, http } = await setUp({ http: () => reply });
  return run(httpAgent(http.url, { outputPath }));
}

/** The answer, or else the fault's code. */
async function outcome(reply: HttpReply, outputPath: string | null) {
  const { answer, fault } = await read(reply, outputPath);
  return fault?.code ?? answer.output;
}

describe.each(SAMPLES)("a stream of $name", ({ frame, paths, events, end, badEnds }) => {
  test("gives the answer alone, whatever its content type", async () => {
    const reply = frame([...events, ...end]);
    for (const path of paths) expect(await outcome(reply, path), `at ${path}`).toBe("Monday.");
    expect(await outcome({ body: reply.body }, paths[0] ?? null)).toBe("Monday.");
  });

  test("is an error wherever it is cut, and however it fails", async () => {
    const { run, http } = await setUp();
    const cuts = events.map((_, index) => events.slice(0, index + 1));
    for (const stream of [...cuts, ...badEnds.map((bad) => [...events, ...bad])]) {
      http.script(() => frame(stream));
      const { fault } = await run(httpAgent(http.url, { outputPath: paths[0] }));
      expect(fault?.code, JSON.stringify(stream.at(-1))).toMatch(/^(TRUNCATED|CONTENT_FILTERED|BAD_REPLY|NO_OUTPUT)$/);
    }
  });
});

const piece = (a: string) => ({ a });
const delta = (text: string) => ({ type: "text-delta", delta: text });
const uiStream = { "content-type": "text/event-stream", "x-vercel-ai-ui-message-stream": "v1" };

test.each<[string, string, string | null, HttpReply]>([
  ["lines of JSON with no end of their own", "AB", "a", ndjson([piece("A"), piece("B")])],
  ["a single line of JSON", "A", "a", ndjson([piece("A")])],
  ["lines that are themselves the answer", '{"a":1}\n{"a":2}', null, '{"a":1}\n{"a":2}'],
  ["text that starts like an event", "data: 5 GB", null, "data: 5 GB"],
  ["a last line that is cut", "TRUNCATED", "a", { ...ndjson([]), body: '{"a":"A"}\n{"a":"B' }],
  ["a traceback among the lines", "TRUNCATED", "a", ndjson([piece("A"), "Traceback (most recent call last):"])],
  ["lines labelled as server-sent events", "TRUNCATED", "a", { ...sse([]), body: '{"a":"A"}\n' }],
  ["an end with no line break after it", "A", "a", { ...sse([]), body: 'data: {"a":"A"}\r\rdata: [DONE]' }],
  ["an event that is cut", "TRUNCATED", "a", sse([piece("A"), '{"a":"B', "[DONE]"])],
  ["an error as text", "TRUNCATED", "a", sse([piece("A"), "Error: upstream timed out", "[DONE]"])],
  [
    "an error outside any event",
    "TRUNCATED",
    "a",
    { ...sse([]), body: 'data: {"a":"A"}\n\n{"error":"x"}\ndata: [DONE]\n\n' },
  ],
  ["an error after the end", "TRUNCATED", "a", sse([piece("A"), { type: "done" }, { type: "error" }])],
  ["an end that says it failed", "TRUNCATED", "a", sse([piece("A"), { type: "done", status: "failed" }])],
  ["text after the end", "A", "a", sse([piece("A"), { type: "done" }, piece("B")])],
  ["an end that has more than the pieces", "AB", "a", sse([piece("A"), { type: "done", a: "AB" }])],
  [
    "typed events",
    "A",
    "a",
    sse([{ type: "thinking", a: "B" }, { type: "tool_result", a: "B" }, piece("A"), "[DONE]"]),
  ],
  ["the user's own words", "A", "a", sse([{ role: "user", a: "B" }, piece("A"), "[DONE]"])],
  ["named progress", "A", null, sse([["status", "Searching"], "A", "[DONE]"])],
  ["an empty stream", "TRUNCATED", null, sse([])],
  ["nothing but an end", "NO_OUTPUT", null, sse(["[DONE]"])],
  ["nothing but a protocol's framing", "NO_OUTPUT", null, sse([{ type: "start-step" }, { type: "finish" }])],
  ["nothing but reasoning", "BAD_REPLY", "delta", sse([{ type: "reasoning-delta", delta: "B" }, { type: "finish" }])],
  [
    "merged AI SDK streams",
    "AB",
    "delta",
    { ...sse([delta("A"), { type: "finish" }, delta("B"), { type: "finish" }, "[DONE]"]), headers: uiStream },
  ],
  ["a lone n8n error", "TRUNCATED", "content", { body: { type: "error", content: "x", metadata: { nodeId: "1" } } }],
  ["a last line that says it all again", "AB", "a", ndjson([piece("A"), piece("B"), { a: "AB", done: true }])],
  ["an only line that is cut", "TRUNCATED", null, { ...ndjson([]), body: '{"a":"A' }],
  ["text events under another type", "TRUNCATED", null, "data: Half\n\nevent: error\ndata: x\n\n"],
  ["a task of the agent's own", "open", "task.status.state", { body: { task: { status: { state: "open" } } } }],
  ["a call written as text", "TOOL_CALL_AS_TEXT", null, '<tool_call>{"name": "refund"}</tool_call>'],
  ["a lone closing tag", "4111 </think> No.", null, "4111 </think> No."],
  [
    "a model's parts in a body",
    "A",
    "a",
    {
      body: {
        a: [
          { type: "thinking", thinking: "B" },
          { type: "text", text: "A" },
        ],
      },
    },
  ],
  ["a completion with an unknown reason", "TRUNCATED", "a", { body: { a: "A", choices: [{ finish_reason: "busy" }] } }],
  ["a body that was cut off", "TRUNCATED", "a", { body: { a: "A", stop_reason: "max_tokens" } }],
  ["a body with a reason of its own", "A", "a", { body: { a: "A", stop_reason: "resolved" } }],
  ["an incomplete response", "TRUNCATED", "a", { body: { a: "A", object: "response", status: "incomplete" } }],
  [
    "an A2A task still at work",
    "TRUNCATED",
    null,
    { body: { jsonrpc: "2.0", result: { kind: "task", status: { state: "working" } } } },
  ],
])("%s gives %j", async (_, expected, outputPath, reply) => {
  expect(await outcome(reply, outputPath)).toBe(expected);
});

test("lines of JSON need an end where a lost connection would look the same", async () => {
  const head = "HTTP/1.1 200 OK\r\ncontent-type: application/x-ndjson\r\nconnection: close\r\n\r\n";
  expect(await outcome({ raw: ({ socket }) => socket?.end(`${head}{"a":"A"}\n`) }, "a")).toBe("TRUNCATED");
});

test("lines of JSON that never say that they are complete raise a warning", async () => {
  const warnings = async (...events: object[]) => (await read(ndjson(events), "a")).answer.warnings;
  expect(await warnings(piece("A"), piece("B"))).toMatchObject([{ code: "STREAM_END_ASSUMED" }]);
  expect(await warnings(piece("A"), { done: true })).toEqual([]);
});

test("typed reasoning is kept in the transcript", async () => {
  const reply = sse([{ type: "reasoning-delta", delta: "Hm" }, delta("Yes"), { type: "finish" }]);
  expect(lines(await read(reply, "delta"))).toEqual(["Remote REASONING Hm", "Remote MESSAGE Yes"]);
});

const called = (id: string, usage: object) => ({ id, choices: [{ delta: { content: "A" } }], usage });

test.each<[string, HttpReply, [number, number, number, number | null]]>([
  ["nothing", { body: { a: "A" } }, [0, 0, 0, null]],
  [
    "tokens alone",
    { body: { usage: { input_tokens: 1, cache_read_input_tokens: 2, output_tokens: 4 } } },
    [1, 3, 4, null],
  ],
  ["a price as text", { body: { usage: { prompt_tokens: 1, total_tokens: 9, total_price: "0.5" } } }, [1, 1, 8, 0.5]],
  ["a cost below zero", { body: { usage: { cost: -1 } } }, [1, 0, 0, null]],
  [
    "a list in which one cost is missing",
    { body: { usage: [{ inputTokens: 1, cost: 1 }, { inputTokens: 2 }] } },
    [2, 3, 0, null],
  ],
  [
    "running totals of two calls",
    sse([called("a", { cost: 1 }), called("a", { cost: 2 }), called("b", { cost: 4 }), "[DONE]"]),
    [2, 0, 0, 6],
  ],
])("usage is read from %s", async (_, reply, [calls, inputTokens, outputTokens, cost]) => {
  const { run, http } = await setUp({ http: () => reply });
  const { answer } = await run(httpAgent(http.url, { usagePath: "usage" }));
  expect(answer.usage).toEqual({ calls, inputTokens, outputTokens, cost });
});
