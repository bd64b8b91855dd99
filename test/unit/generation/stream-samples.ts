// In every sample the answer is "Monday.", and whatever is not the answer says "Sunday".

const textOf = (item: unknown) => (typeof item === "string" ? item : JSON.stringify(item));

/** A pair is a named event, which has no data if the pair has no second half. */
export function sse(items: unknown[]) {
  const events = items.map((item) => {
    if (!Array.isArray(item)) return `data: ${textOf(item)}\n\n`;
    return `event: ${item[0]}\r\n${item.length > 1 ? `data: ${textOf(item[1])}\r\n` : ""}\r\n`;
  });
  return { headers: { "content-type": "text/event-stream" }, body: events.join("") };
}

const linesWith = (headers: Record<string, string>) => (items: unknown[]) => ({
  headers,
  body: items.map((item) => `${textOf(item)}\n`).join(""),
});

export const ndjson = linesWith({ "content-type": "application/x-ndjson" });

interface Sample {
  name: string;
  frame(items: unknown[]): { headers: Record<string, string>; body: string };
  paths: (string | null)[];
  events: unknown[];
  end: unknown[];
  badEnds: unknown[][];
}

const deltas = (type: string, fields = {}) => ["Mon", "day."].map((delta) => ({ type, delta, ...fields }));
const chunk = (delta: object, reason: string | null = null, index = 0) => ({
  choices: [{ index, delta, finish_reason: reason }],
});
const block = (delta: object) => ({ type: "content_block_delta", delta });
const stop = (reason: string) => [{ type: "message_delta", delta: { stop_reason: reason } }, { type: "message_stop" }];
const rpc = (result: object) => ({ jsonrpc: "2.0", id: 1, result });
const artifact = (append: boolean, ...texts: string[]) => ({
  append,
  artifact: { artifactId: "a", parts: texts.map((text) => ({ text })) },
});
const working = (state: string) => ({ status: { state, message: { parts: [{ text: "Sunday" }] } } });
const node = (type: string, content?: string) => ({ type, content, metadata: { nodeId: "1" } });
const message = (content: unknown, metadata = {}) => [
  "data",
  { type: "AIMessageChunk", content, response_metadata: metadata },
];

export const SAMPLES: Sample[] = [
  {
    name: "the AI SDK",
    frame: sse,
    paths: ["delta", null],
    events: [
      { type: "start-step" },
      { type: "reasoning-delta", delta: "Sunday" },
      { type: "tool-input-delta", inputTextDelta: "Sunday" },
      { type: "text-start" },
      ...deltas("text-delta"),
    ],
    end: [{ type: "text-end" }, { type: "finish" }, "[DONE]"],
    badEnds: [
      [{ type: "finish" }, "[DONE]"],
      [{ type: "text-end" }, { type: "abort" }, "[DONE]"],
      [{ type: "text-end" }, { type: "error", errorText: "x" }, { type: "finish" }],
      ...["length", "content-filter", "other", "unknown"].map((finishReason) => [{ type: "finish", finishReason }]),
    ],
  },
  {
    name: "the AI SDK 4",
    frame: linesWith({ "x-vercel-ai-data-stream": "v1" }),
    paths: [null, "text"],
    events: [
      'f:{"messageId":"m"}',
      'g:"Sunday"',
      'a:{"result":"Sunday"}',
      '0:"Mon"',
      'e:{"finishReason":"length","isContinued":true}',
      '0:"day."',
    ],
    end: ['d:{"finishReason":"stop"}'],
    badEnds: [['d:{"finishReason":"unknown"}'], ['3:"x"', 'd:{"finishReason":"stop"}']],
  },
  {
    name: "AG-UI",
    frame: sse,
    paths: ["delta", null],
    events: [
      { type: "RUN_STARTED" },
      { type: "TEXT_MESSAGE_START", messageId: "u", role: "user" },
      { type: "TEXT_MESSAGE_CONTENT", messageId: "u", delta: "Sunday" },
      ...["REASONING_MESSAGE_CONTENT", "TOOL_CALL_ARGS", "STATE_DELTA"].map((type) => ({ type, delta: "Sunday" })),
      ...deltas("TEXT_MESSAGE_CONTENT", { messageId: "m" }),
      { type: "MESSAGES_SNAPSHOT", messages: [{ id: "m", role: "assistant", content: "Monday." }] },
    ],
    end: [{ type: "RUN_FINISHED" }],
    badEnds: [["[DONE]"], [{ type: "RUN_ERROR" }], [{ type: "RUN_FINISHED", outcome: { type: "cancelled" } }]],
  },
  {
    name: "Chat Completions",
    frame: sse,
    paths: ["choices.0.delta.content", null],
    events: [
      chunk({ reasoning_content: "Sunday" }),
      chunk({ content: "Mon" }),
      chunk({ content: "Sunday" }, null, 1),
      chunk({ content: "day." }),
    ],
    end: [chunk({}, "stop"), { choices: [], usage: {} }, "[DONE]"],
    badEnds: ["length", "content_filter", "insufficient_system_resource"].map((reason) => [
      chunk({}, reason),
      "[DONE]",
    ]),
  },
  {
    name: "Responses",
    frame: sse,
    paths: ["delta", "text", null],
    events: [
      { type: "response.created" },
      { type: "response.reasoning_summary_text.delta", delta: "Sunday" },
      { type: "response.reasoning_summary_text.done", text: "Sunday" },
      { type: "response.function_call_arguments.delta", delta: "Sunday" },
      ...deltas("response.output_text.delta"),
      { type: "response.output_text.done", text: "Monday." },
    ],
    end: [{ type: "response.completed", response: { status: "completed" } }],
    badEnds: [
      ["[DONE]"],
      [{ type: "response.incomplete" }],
      [{ type: "response.failed" }],
      [{ type: "response.completed", response: { output: [{ type: "function_call" }] } }, { type: "response.created" }],
    ],
  },
  {
    name: "Anthropic",
    frame: sse,
    paths: ["delta.text", "delta", null],
    events: [
      { type: "message_start", message: {} },
      block({ thinking: "Sunday" }),
      block({ partial_json: "Sunday" }),
      block({ text: "Mon" }),
    ],
    end: [...stop("tool_use"), { type: "message_start", message: {} }, block({ text: "day." }), ...stop("end_turn")],
    badEnds: [
      ["[DONE]"],
      stop("max_tokens"),
      stop("pause_turn"),
      stop("refusal"),
      [...stop("tool_use"), { type: "message_start" }],
    ],
  },
  {
    name: "a Dify chat",
    frame: sse,
    paths: ["answer", null],
    events: [{ event: "agent_thought", thought: "Sunday" }, ["ping"], { event: "agent_message", answer: "Sunday" }],
    end: [{ event: "workflow_finished" }, { event: "message_replace", answer: "Monday." }, { event: "message_end" }],
    badEnds: [
      [{ event: "error" }],
      [{ event: "message_end" }, { event: "workflow_finished", data: { status: "failed" } }],
    ],
  },
  {
    name: "a Dify workflow",
    frame: sse,
    paths: ["data.outputs.day", "data.text"],
    events: [
      { event: "workflow_started" },
      { event: "node_finished", data: { outputs: { day: "Sunday" } } },
      { event: "text_chunk", data: { text: "Monday." } },
    ],
    end: [{ event: "workflow_finished", data: { status: "succeeded", outputs: { day: "Monday." } } }],
    badEnds: [[{ event: "workflow_finished", data: { status: "stopped", outputs: { day: "Monday." } } }]],
  },
  {
    name: "LangServe messages",
    frame: sse,
    paths: ["content", null],
    events: [
      ["metadata", { run_id: "r" }],
      message([{ type: "thinking", thinking: "Sunday" }]),
      message("Mon"),
      message([{ type: "text", text: "day." }]),
    ],
    end: [["end"]],
    badEnds: [[["error", { status_code: 500 }]], [message("", { finish_reason: "length" }), ["end"]]],
  },
  {
    name: "LangServe values that grow",
    frame: sse,
    paths: ["day"],
    events: [["metadata", { run_id: "r" }], ...["M", "Mon", "Monday."].map((day) => ["data", { day }])],
    end: [["end"]],
    badEnds: [],
  },
  {
    name: "A2A 0.3",
    frame: sse,
    paths: ["result.artifact.parts.0.text", null],
    events: [
      rpc({ kind: "status-update", ...working("working") }),
      ...[artifact(false, "Sunday"), artifact(false, "M", "on"), artifact(true, "day.")].map((update) =>
        rpc({ kind: "artifact-update", ...update }),
      ),
    ],
    end: [rpc({ kind: "status-update", final: true, status: { state: "completed" } })],
    badEnds: [
      [{ jsonrpc: "2.0", error: { code: -32603 } }],
      ...["failed", "canceled", "rejected", "working"].map((state) => [
        rpc({ kind: "status-update", final: true, status: { state } }),
      ]),
    ],
  },
  {
    name: "A2A 1",
    frame: sse,
    paths: ["artifactUpdate.artifact.parts", null],
    events: [{ statusUpdate: working("TASK_STATE_WORKING") }, { artifactUpdate: artifact(false, "Monday.") }],
    end: [{ statusUpdate: { status: { state: "TASK_STATE_INPUT_REQUIRED" } } }],
    badEnds: [[{ statusUpdate: { status: { state: "TASK_STATE_AUTH_REQUIRED" } } }]],
  },
  {
    name: "n8n",
    frame: linesWith({ "content-type": "application/json" }),
    paths: ["content", null],
    events: [node("begin"), node("item", "Mon")],
    end: [node("end"), node("begin"), node("item", "day."), node("end")],
    badEnds: [
      [node("end"), node("begin")],
      [node("end"), node("error", "x")],
    ],
  },
  {
    name: "lines that say when they are done",
    frame: ndjson,
    paths: ["message.content"],
    events: [{ message: { content: "Mon", thinking: "Sunday" }, done: false }],
    end: [{ message: { content: "day." }, done: true, done_reason: "stop" }],
    badEnds: [[{ done: true, done_reason: "length" }], [{ error: "x" }]],
  },
];
