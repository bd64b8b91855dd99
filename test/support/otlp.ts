// Spans as an app would send them, in OTLP's JSON.
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import type { Api } from "./api.ts";

/** What a real framework sent through the official exporter, when it was run against the scripted model. */
export function recorded(name: string) {
  return JSON.parse(fs.readFileSync(new URL(`../fixtures/otlp/${name}.json`, import.meta.url), "utf8"));
}

export function spansIn(request) {
  return request.resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans));
}

export function exportOf(spans: object[], service = "shop") {
  return {
    resourceSpans: [{ resource: { attributes: keyValues({ "service.name": service }) }, scopeSpans: [{ spans }] }],
  };
}

export function sendSpans(api: Api, spans: object[], service?: string) {
  return api.rest("POST", "/v1/traces", exportOf(spans, service));
}

function keyValues(attributes: object) {
  return Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({
      key,
      value:
        typeof value === "number"
          ? { intValue: value }
          : { stringValue: typeof value === "string" ? value : JSON.stringify(value) },
    }));
}

let clockMs = Date.UTC(2030, 0, 1);

/** Makes the spans of one trace. Each starts after all that were made before it. */
export function newTrace() {
  const traceId = randomBytes(16).toString("hex");

  function span(attributes: object, { parent, error }: { parent?: { spanId: string }; error?: string } = {}) {
    clockMs += 10;
    return {
      traceId,
      spanId: randomBytes(8).toString("hex"),
      parentSpanId: parent?.spanId,
      name: "span",
      startTimeUnixNano: `${clockMs}000000`,
      endTimeUnixNano: `${clockMs + 5}000000`,
      attributes: keyValues(attributes),
      status: error ? { code: 2, message: error } : undefined,
    };
  }

  /** A model call, in the GenAI convention. */
  function chat(input: object[], output: object[], options: Parameters<typeof span>[1] = {}, attributes = {}) {
    const usage = { "gen_ai.usage.input_tokens": 10, "gen_ai.usage.output_tokens": 5 };
    const messages = { "gen_ai.input.messages": input, "gen_ai.output.messages": output };
    return span({ "gen_ai.operation.name": "chat", ...messages, ...usage, ...attributes }, options);
  }

  function tool(name: string, given: object, result: unknown, options: Parameters<typeof span>[1] = {}) {
    const call = { "gen_ai.tool.name": name, "gen_ai.tool.call.arguments": given, "gen_ai.tool.call.result": result };
    return span({ "gen_ai.operation.name": "execute_tool", ...call }, options);
  }

  return { traceId, span, chat, tool };
}

export const user = (content: string) => ({ role: "user", parts: [{ type: "text", content }] });
export const assistant = (content: string) => ({ role: "assistant", parts: [{ type: "text", content }] });
export const calling = (name: string, given: object) => ({
  role: "assistant",
  parts: [{ type: "tool_call", id: `call_${name}`, name, arguments: given }],
});
export const resultOf = (name: string, response: unknown) => ({
  role: "tool",
  parts: [{ type: "tool_call_response", id: `call_${name}`, response }],
});

/** A trace of one span: a question and its answer. */
export function exchange(input: string, output: string, attributes = {}) {
  return newTrace().chat([user(input)], [assistant(output)], {}, attributes);
}

/** The spans of an agent that refunds an order which it was only asked about. */
export function needlessRefund(attributes = {}) {
  const { span, chat, tool } = newTrace();
  const root = span(attributes);
  const under = { parent: root };
  const asked = [user("Where is order 7?")];
  const found = [...asked, calling("find_order", { order: 7 }), resultOf("find_order", "Order 7 was delivered.")];
  const refunded = [...found, calling("issue_refund", { order: 7 }), resultOf("issue_refund", "Order 7 is refunded.")];
  return [
    chat(asked, found.slice(1, 2), under),
    tool("find_order", { order: 7 }, "Order 7 was delivered.", under),
    chat(found, refunded.slice(3, 4), under),
    tool("issue_refund", { order: 7 }, "Order 7 is refunded.", under),
    chat(refunded, [assistant("I have refunded order 7.")], under),
    root,
  ];
}
