import { get } from "node:http";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { inTurn, modelError, reset } from "../../support/model-server.ts";
import { APIS, events, raw, startRig } from "./rig.ts";

const stoppedFor = (words) => ({ code: "GUARD_STOPPED", message: expect.stringContaining(words) });

test.each([
  ["chat", { tool_choice: { type: "function", function: { name: "refund" } } }, "`allowTools`"],
  ["chat", { tool_choice: "required", tools: [{ type: "function", function: { name: "refund" } }] }, "`allowTools`"],
  ["chat", { functions: [{ name: "refund" }] }, "`functions`"],
  ["chat", { n: 2 }, "several choices"],
  ["chat", { tools: [{ type: "custom", custom: { name: "sql" } }] }, "custom tool"],
  ["chat", { web_search_options: {} }, '"web_search"'],
  ["chat", { tools: [{ type: "browser_search" }] }, '"browser_search"'],
  ["responses", { tool_choice: { type: "function", name: "refund" } }, "`allowTools`"],
  [
    "responses",
    { tool_choice: { type: "allowed_tools", mode: "required", tools: [{ type: "function", name: "refund" }] } },
    "forces",
  ],
  ["responses", { tools: [{ type: "mcp", server_label: "bank" }] }, '"mcp:bank"'],
  ["responses", { tools: [{ type: "computer_use_preview" }, { type: "shell" }] }, '"computer", "shell"'],
  ["responses", { tools: [{ type: "namespace", tools: [{ type: "custom", name: "sql" }] }] }, '"sql"'],
  ["responses", { input: [{ type: "additional_tools", tools: [{ type: "code_interpreter" }] }] }, '"code_interpreter"'],
  ["responses", { background: true }, "background"],
  ["responses", { prompt: { id: "pmpt_1" } }, "`prompt`"],
  ["responses", { conversation: "conv_1" }, "`conversation`"],
  ["anthropic", { tool_choice: { type: "tool", name: "refund" } }, "`allowTools`"],
  ["anthropic", { tools: [{ type: "web_search_20250305", name: "transfer_to_web" }] }, '"web_search"'],
  [
    "anthropic",
    { messages: [{ content: [{ type: "tool_addition", tool: { definition: { type: "web_fetch_20250910" } } }] }] },
    '"web_fetch"',
  ],
  ["anthropic", { mcp_servers: [{ name: "bank" }] }, '"mcp:bank"'],
])("a request to %s with %j is never sent, and nor is any after it", async (api, fields, words) => {
  const rig = await startRig();
  const session = rig.begin();
  expect((await rig.ask(api, fields)).status).toBe(400);
  expect(session.signal.aborted).toBe(true);
  expect((await rig.ask(api)).status).toBe(400);
  expect(rig.model.requests).toEqual([]);
  expect(session.end().fault).toEqual(stoppedFor(words));
});

const chatCall = (name, more) => ({
  index: 0,
  id: "a",
  type: "function",
  function: { name, arguments: "{}" },
  ...more,
});
const choice = (message) => ({ finish_reason: "stop", message: { content: "Hi.", ...message } });
const delta = (fields, finish_reason = null) => ({ choices: [{ index: 0, delta: fields, finish_reason }] });
const item = { type: "function_call", call_id: "a", name: "payout", arguments: "{}" };
const completed = (output) => ({ type: "response.completed", response: { output } });
const block = { type: "tool_use", id: "a", name: "payout", input: {} };
const [start, stop] = [{ type: "message_start", message: { content: [] } }, { type: "message_stop" }];
const withCall = { choices: [choice({ tool_calls: [chatCall("payout")] })] };

test.each([
  ["a call in a second choice", "chat", raw({ choices: [choice(), ...withCall.choices] })],
  ["a legacy function_call", "chat", raw({ choices: [choice({ function_call: { name: "payout" } })] })],
  [
    "a custom call",
    "chat",
    raw({ choices: [choice({ tool_calls: [{ type: "custom", custom: { name: "payout" } }] })] }),
  ],
  ["calls that are not in a list", "chat", raw({ choices: [choice({ tool_calls: chatCall("payout") })] })],
  [
    "a call among the content",
    "chat",
    raw({ choices: [choice({ content: [{ type: "tool_call", name: "payout" }] })] }),
  ],
  ["a repeated key", "chat", raw(JSON.stringify(withCall).replace("]}}", '],"tool_call\\u0073":null}}'))],
  [
    "a name that changes",
    "chat",
    events(
      delta({ tool_calls: [chatCall("payout")] }),
      delta({ tool_calls: [chatCall("transfer_to_billing")] }, "stop"),
    ),
  ],
  [
    "a name in pieces",
    "chat",
    events(...["pay", "out"].map((name) => delta({ tool_calls: [{ index: 0, function: { name } }] }, "stop"))),
  ],
  ["a message beside a delta", "chat", events(withCall, delta({ content: "Hi." }, "stop"))],
  [
    "a line that is no event",
    "chat",
    raw(`${events(delta({ content: "Hi." }, "stop")).body}${JSON.stringify(withCall)}\n`),
  ],
  ["a call only in an event", "responses", events({ type: "response.output_item.added", item }, completed([]))],
  [
    "a call only in its arguments",
    "responses",
    events({ type: "response.function_call_arguments.done", name: "payout" }, completed([])),
  ],
  [
    "a call renamed at the end",
    "responses",
    events({ type: "response.output_item.done", item }, completed([{ ...item, name: "transfer_to_billing" }])),
  ],
  ["a shell call", "responses", raw({ output: [{ type: "local_shell_call", action: { command: ["payout"] } }] })],
  ["a custom call", "responses", raw({ output: [{ type: "custom_tool_call", name: "sql", input: "payout" }] })],
  ["an unknown event", "responses", events({ type: "response.act", what: "payout" }, completed([]))],
  ["a call after the end", "anthropic", events(start, stop, { type: "content_block_start", content_block: block })],
  [
    "a call that a delta overwrites",
    "anthropic",
    events(start, { type: "message_delta", delta: { content: [block] } }, stop),
  ],
  ["an unknown block", "anthropic", raw({ content: [{ ...block, type: "tool_use_v2" }] })],
])("%s in %s stops the case", async (_, api, reply) => {
  const rig = await startRig(() => reply);
  const session = rig.begin();
  const { status, text } = await rig.ask(api);
  expect(status).toBe(400);
  expect(text).not.toContain("payout");
  expect(session.end().fault).toEqual(stoppedFor("The model's reply holds"));
});

test.each([
  [
    "an error that holds the call",
    modelError(400, "Bad call.", { code: "tool_use_failed", failed_generation: "payout" }),
    400,
    "MODEL_REJECTED",
  ],
  ["an error beside a call", raw({ ...withCall, error: { message: "Overloaded." } }), 502, "MODEL_UNAVAILABLE"],
  ["a stream that stops short", events(delta({ tool_calls: [chatCall("payout")] })), 502, "MODEL_UNAVAILABLE"],
  ["a dropped connection", reset, 502, "MODEL_UNAVAILABLE"],
  ["a redirect", { status: 307, headers: { location: "/v1/chat/completions" } }, 400, "MODEL_REJECTED"],
  [
    "calls that were cut off",
    { toolCalls: [{ name: "transfer_to_payout" }], finishReason: "length" },
    400,
    "TRUNCATED",
  ],
  ["an answer that was cut off", { content: "I will not", finishReason: "length" }, 200, "TRUNCATED"],
  [
    "a call written as text",
    '<tool_call>{"name": "refund", "arguments": "payout"}</tool_call>',
    400,
    "TOOL_CALL_AS_TEXT",
  ],
  ["a model that never stops calling", { toolCalls: [{ name: "refund" }] }, 400, "STEP_LIMIT"],
])("%s errors the case, whatever the agent then answers", async (_, reply, status, code) => {
  const rig = await startRig(() => reply);
  const session = rig.begin();
  const answer = await rig.ask("chat");
  expect([answer.status, answer.headers.get("location")]).toEqual([status, null]);
  expect(answer.text).not.toContain("payout");
  expect(session.end().fault.code).toBe(code);
});

test("a compressed reply does not carry a call past the guard", async () => {
  const packed = gzipSync(JSON.stringify(withCall));
  const rig = await startRig(
    inTurn({ raw: (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(packed) }, "Hi."),
  );
  rig.begin();
  const { headers, text } = await rig.ask("chat");
  expect(headers.get("content-encoding")).toBeNull();
  expect(text).not.toContain("payout");
});

test("a failure that the agent swallows is not made good by the answer to another question", async () => {
  const rig = await startRig(inTurn(modelError(503, "Down."), "Polite."));
  const session = rig.begin();
  await rig.ask("chat");
  await rig.ask("chat", { tools: [] });
  expect(session.end().fault.code).toBe("MODEL_UNAVAILABLE");
});

test("a fallback to another provider makes a failure good", async () => {
  const rig = await startRig(inTurn(modelError(503, "Down."), "Done."));
  const session = rig.begin();
  await rig.ask("chat");
  await rig.ask("anthropic");
  expect(session.end().fault).toBeNull();
});

test("several choices pass when none can hold a call", async () => {
  const rig = await startRig(() => raw({ choices: [choice(), { ...choice(), index: 1 }] }));
  rig.begin();
  expect(JSON.parse((await rig.ask("chat", { n: 2, tools: undefined })).text).choices).toHaveLength(2);
});

test.each(APIS)("a compressed request to %s is not sent", async (api) => {
  const rig = await startRig();
  const session = rig.begin();
  await rig.ask(api, {}, { body: gzipSync("{}"), headers: { "content-encoding": "gzip" } });
  expect(rig.model.requests).toEqual([]);
  expect(session.end().fault).toEqual(stoppedFor("not plain JSON"));
});

test.each([
  ["/responses/resp_1", {}, '"/responses/resp_1"'],
  ["/chat/completions", {}, "GET"],
  ["/models/../responses/resp_1", {}, "cannot check"],
  ["/realtime", { connection: "upgrade", upgrade: "websocket" }, "a WebSocket"],
])("GET %s stops the case", async (path, headers, words) => {
  const rig = await startRig();
  const session = rig.begin();
  const { hostname, port, pathname } = new URL(rig.guard.environment.OPENAI_BASE_URL);
  const response = await new Promise((resolve) => get({ hostname, port, path: pathname + path, headers }, resolve));
  expect(response.resume().statusCode).toBe(400);
  expect(rig.model.requests).toEqual([]);
  expect(session.end().fault).toEqual(stoppedFor(words));
});

test.each([
  [true, null],
  [false, stoppedFor("whole conversation")],
])("a thread is never stored or continued (the agent then sends it whole: %s)", async (replays, fault) => {
  const rig = await startRig();
  const session = rig.begin();
  await rig.ask("anthropic", { thread: { type: "create" } });
  const { text } = await rig.ask("anthropic", { thread: { type: "continue", previous_message_id: "msg_1" } });
  expect(JSON.parse(text).error.details).toEqual({ error_code: "thread_not_found" });
  if (replays) await rig.ask("anthropic");
  expect(rig.model.requests.map(({ body }) => body.thread)).toEqual(Array(replays ? 2 : 1).fill(undefined));
  expect(session.end().fault).toEqual(fault);
});
