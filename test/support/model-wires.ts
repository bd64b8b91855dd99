/** What a scripted model says, in no particular format. */
export interface Completion {
  content?: string | null;
  /** Arguments that are a string are sent as they are, so they need not be JSON. */
  toolCalls?: { name: string; arguments?: unknown; id?: string }[];
  /** Responses and Messages sign it. */
  reasoning?: string;
  refusal?: string;
  /** `length` and `content_filter` are put in each format's own words. Any other is sent as it is. */
  finishReason?: string;
  /** 10 in and 5 out unless given. Null leaves usage out. */
  usage?: { inputTokens: number; outputTokens: number } | null;
}

interface Turn extends Completion {
  /** Makes its ids unique. */
  serial: number;
  model: string;
  calls: { id: string; name: string; arguments: string }[];
}

// biome-ignore lint/suspicious/noExplicitAny: these are providers' bodies, written out as plain data.
type Fields = Record<string, any>;

/** Each format as its maker's server writes it, by path. None of this uses the product's own formats. */
export const WIRES: Record<string, { body(turn: Turn): Fields; stream(turn: Turn): string }> = {
  "/v1/chat/completions": { body: chatBody, stream: chatStream },
  "/v1/responses": { body: responsesBody, stream: responsesStream },
  "/v1/messages": { body: anthropicBody, stream: anthropicStream },
};

const CREATED = 1_700_000_000;

function halves(text: string | null | undefined) {
  const characters = [...(text ?? "")];
  const middle = characters.length >> 1;
  return [characters.slice(0, middle).join(""), characters.slice(middle).join("")].filter(Boolean);
}

function namedEvents(events: Fields[]) {
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

function chatBody({ serial, model, content = null, calls, reasoning, refusal, finishReason, usage }: Turn): Fields {
  const toolCalls = calls.map(({ id, ...called }) => ({ id, type: "function", function: called }));
  const message = {
    role: "assistant",
    content,
    tool_calls: calls[0] && toolCalls,
    reasoning_content: reasoning,
    refusal,
  };
  return {
    id: `chatcmpl-${serial}`,
    object: "chat.completion",
    created: CREATED,
    model,
    choices: [{ index: 0, finish_reason: finishReason ?? (calls[0] ? "tool_calls" : "stop"), message }],
    usage: usage
      ? {
          prompt_tokens: usage.inputTokens,
          completion_tokens: usage.outputTokens,
          total_tokens: usage.inputTokens + usage.outputTokens,
        }
      : undefined,
  };
}

function chatStream(turn: Turn) {
  const { choices, usage, ...head } = chatBody(turn);
  const deltas = [
    { role: "assistant", content: turn.content ? "" : null },
    ...halves(turn.reasoning).map((reasoning_content) => ({ reasoning_content })),
    ...halves(turn.content).map((content) => ({ content })),
    ...halves(turn.refusal).map((refusal) => ({ refusal })),
    ...turn.calls.flatMap(({ id, name, arguments: given }, index) => [
      { tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] },
      ...halves(given).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
  ];
  const chunks = [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
    { choices: [{ index: 0, delta: {}, finish_reason: choices[0].finish_reason }] },
    ...(usage ? [{ choices: [], usage }] : []),
  ];
  const data = chunks.map((chunk) => JSON.stringify({ ...head, object: "chat.completion.chunk", ...chunk }));
  return [...data, "[DONE]"].map((line) => `data: ${line}\n\n`).join("");
}

function responsesBody({ serial, model, content, calls, reasoning, refusal, finishReason, usage }: Turn): Fields {
  const output: Fields[] = [];
  if (reasoning) {
    const summary = [{ type: "summary_text", text: reasoning }];
    output.push({ type: "reasoning", id: `rs_${serial}`, summary, encrypted_content: `sealed-${serial}` });
  }
  if (content || refusal) {
    const part = refusal ? { type: "refusal", refusal } : { type: "output_text", text: content, annotations: [] };
    output.push({ type: "message", id: `msg_${serial}`, role: "assistant", status: "completed", content: [part] });
  }
  for (const { id, ...called } of calls) {
    output.push({ type: "function_call", id: `fc_${id}`, call_id: id, ...called, status: "completed" });
  }
  const reason = finishReason === "length" ? "max_output_tokens" : finishReason;
  return {
    id: `resp_${serial}`,
    object: "response",
    created_at: CREATED,
    model,
    status: reason ? "incomplete" : "completed",
    error: null,
    incomplete_details: reason ? { reason } : null,
    output,
    parallel_tool_calls: true,
    tool_choice: "auto",
    tools: [],
    usage: usage && {
      input_tokens: usage.inputTokens,
      input_tokens_details: { cached_tokens: 0, cache_write_tokens: 0 },
      output_tokens: usage.outputTokens,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: usage.inputTokens + usage.outputTokens,
    },
  };
}

function responsesStream(turn: Turn) {
  const response = responsesBody(turn);
  const begun = { ...response, status: "in_progress", incomplete_details: null, output: [], usage: null };
  const events = [
    { type: "response.created", response: begun },
    { type: "response.in_progress", response: begun },
    ...response.output.flatMap((item: Fields, output_index: number) => {
      const { empty, within } = itemEvents(item);
      return [
        { type: "response.output_item.added", output_index, item: { ...item, ...empty } },
        ...within.map((event) => ({ ...event, type: `response.${event.type}`, output_index, item_id: item.id })),
        { type: "response.output_item.done", output_index, item },
      ];
    }),
    { type: `response.${response.status}`, response },
  ];
  return namedEvents(events.map((event, sequence_number) => ({ ...event, sequence_number })));
}

/** What an item is like when it is added, and the events that fill it. */
function itemEvents(item: Fields): { empty: Fields; within: Fields[] } {
  const written = (type: string, field: string, text: string, at: Fields) => [
    ...halves(text).map((delta) => ({ type: `${type}.delta`, delta, ...at })),
    { type: `${type}.done`, [field]: text, ...at },
  ];
  const inPart = (kind: string, type: string, part: Fields, at: Fields) => {
    const field = part.type === "refusal" ? "refusal" : "text";
    const added = { type: `${kind}.added`, part: { ...part, [field]: "" }, ...at };
    return [added, ...written(type, field, part[field], at), { type: `${kind}.done`, part, ...at }];
  };
  if (item.type === "function_call") {
    const within = written("function_call_arguments", "arguments", item.arguments, {});
    return { empty: { arguments: "", status: "in_progress" }, within };
  }
  if (item.type === "reasoning") {
    const within = inPart("reasoning_summary_part", "reasoning_summary_text", item.summary[0], { summary_index: 0 });
    return { empty: { summary: [] }, within };
  }
  const within = inPart("content_part", item.content[0].type, item.content[0], { content_index: 0, logprobs: [] });
  return { empty: { content: [], status: "in_progress" }, within };
}

const STOP_REASONS: Fields = { length: "max_tokens", content_filter: "refusal" };

function anthropicBody({ serial, model, content, calls, reasoning, refusal, finishReason, usage }: Turn): Fields {
  const text = content || refusal;
  return {
    id: `msg_${serial}`,
    type: "message",
    role: "assistant",
    model,
    content: [
      ...(reasoning ? [{ type: "thinking", thinking: reasoning, signature: `signed-${serial}` }] : []),
      ...(text ? [{ type: "text", text }] : []),
      ...calls.map(({ id, name, arguments: given }) => ({ type: "tool_use", id, name, input: parsedOrEmpty(given) })),
    ],
    stop_reason: finishReason ? (STOP_REASONS[finishReason] ?? finishReason) : calls[0] ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: usage ? { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens } : undefined,
  };
}

function anthropicStream(turn: Turn) {
  const { content, stop_reason, usage, ...head } = anthropicBody(turn);
  const blocks = content.flatMap((block: Fields, index: number) => {
    const { empty, deltas } = blockDeltas(block, turn);
    return [
      { type: "content_block_start", index, content_block: { ...block, ...empty } },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ];
  });
  return namedEvents([
    {
      type: "message_start",
      message: { ...head, content: [], stop_reason: null, usage: usage && { ...usage, output_tokens: 1 } },
    },
    { type: "ping" },
    ...blocks,
    {
      type: "message_delta",
      delta: { stop_reason, stop_sequence: null },
      usage: { output_tokens: usage?.output_tokens },
    },
    { type: "message_stop" },
  ]);
}

function blockDeltas(block: Fields, { calls }: Turn): { empty: Fields; deltas: Fields[] } {
  if (block.type === "text")
    return { empty: { text: "" }, deltas: halves(block.text).map((text) => ({ type: "text_delta", text })) };
  if (block.type === "tool_use") {
    const pieces = halves(calls.find(({ id }) => id === block.id)?.arguments);
    return { empty: { input: {} }, deltas: pieces.map((partial_json) => ({ type: "input_json_delta", partial_json })) };
  }
  const thoughts = halves(block.thinking).map((thinking) => ({ type: "thinking_delta", thinking }));
  return {
    empty: { thinking: "", signature: "" },
    deltas: [...thoughts, { type: "signature_delta", signature: block.signature }],
  };
}

/** Messages has no way to send arguments that are not JSON, except in a stream. */
function parsedOrEmpty(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return {};
  }
}
