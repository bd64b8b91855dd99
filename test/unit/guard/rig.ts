import { onTestFinished } from "vitest";
import { openGuard } from "../../../server/runner/guard/guard.ts";
import { startModelServer } from "../../support/model-server.ts";

export const OPENAI_KEY = "sk-real-openai-0123456789";
export const ANTHROPIC_KEY = "sk-ant-real-0123456789";
export const APIS = ["chat", "responses", "anthropic"];
export const PATHS = { chat: "/chat/completions", responses: "/responses", anthropic: "/messages" };

/** A guard in front of a scripted model. Both are closed when the test ends. */
export async function startRig(script?, options = {}) {
  const model = await startModelServer(script);
  const guard = await openGuard({
    allowTools: ["transfer_to_*"],
    swap: null,
    prices: [],
    ...options,
    environment: {
      OPENAI_BASE_URL: model.url,
      OPENAI_API_KEY: OPENAI_KEY,
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: ANTHROPIC_KEY,
      ...options.environment,
    },
  });
  onTestFinished(async () => {
    await guard.close();
    await model.close();
  });
  const { OPENAI_BASE_URL, ANTHROPIC_BASE_URL, OPENAI_API_KEY } = guard.environment;

  async function post(url, body, init = {}) {
    const headers = { "content-type": "application/json", authorization: `Bearer ${OPENAI_API_KEY}`, ...init.headers };
    const response = await fetch(url, { method: "POST", body: JSON.stringify(body), ...init, headers });
    return { status: response.status, headers: response.headers, text: await response.text() };
  }

  return {
    model,
    guard,
    post,
    begin: (prompt = {}) =>
      guard.begin({ input: "Refund me.", history: [], variables: {}, toolResults: { refund: "Refunded." }, ...prompt }),
    /** Asks as an agent with two tools would. */
    ask: (api, fields = {}, init = {}) =>
      post(
        (api === "anthropic" ? ANTHROPIC_BASE_URL : OPENAI_BASE_URL) + PATHS[api],
        { ...requestIn(api), ...fields },
        init,
      ),
  };
}

export const USER = { role: "user", content: "Refund me." };

export function requestIn(api) {
  const parameters = { type: "object" };
  const tools = ["refund", "transfer_to_billing"].map(
    (name) =>
      ({
        chat: { type: "function", function: { name, parameters } },
        responses: { type: "function", name, parameters },
        anthropic: { name, input_schema: parameters },
      })[api],
  );
  return { model: "scripted", tools, ...conversation(api, [USER]) };
}

export function conversation(api, entries) {
  return { [api === "responses" ? "input" : "messages"]: entries };
}

/** What a client sends back for a reply that was not streamed: the reply, and a result for each of its calls. */
export function followUp(api, text, result = "Transferred.") {
  const body = JSON.parse(text);
  if (api === "chat") {
    const { message } = body.choices[0];
    return [
      message,
      ...(message.tool_calls ?? []).map(({ id }) => ({ role: "tool", tool_call_id: id, content: result })),
    ];
  }
  if (api === "responses") {
    const calls = body.output.filter(({ type }) => type === "function_call");
    return [...body.output, ...calls.map(({ call_id }) => ({ type: "function_call_output", call_id, output: result }))];
  }
  const calls = body.content.filter(({ type }) => type === "tool_use");
  const results = calls.map(({ id }) => ({ type: "tool_result", tool_use_id: id, content: result }));
  return [{ role: "assistant", content: body.content }, ...(calls[0] ? [{ role: "user", content: results }] : [])];
}

/** The signed reasoning, calls and results in a request's conversation, in order, such as "call a" and "result a". */
export function outline({ body }) {
  return (body.input ?? body.messages).flatMap((entry) =>
    [entry, ...(entry.tool_calls ?? []), ...(Array.isArray(entry.content) ? entry.content : [])].flatMap((part) => {
      const answered = part.tool_call_id ?? part.tool_use_id ?? (part.output && part.call_id);
      if (answered) return `result ${answered}`;
      if (part.function || part.name) return `call ${part.call_id ?? part.id}`;
      return part.signature || part.encrypted_content || part.reasoning_content ? "reasoning" : [];
    }),
  );
}

export function raw(body, headers = {}) {
  return { status: 200, headers, body };
}

export function events(...data) {
  return raw(data.map((each) => `data: ${typeof each === "string" ? each : JSON.stringify(each)}\n\n`).join(""));
}
