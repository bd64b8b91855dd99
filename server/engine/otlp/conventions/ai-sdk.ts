/** The attributes of the Vercel AI SDK's `experimental_telemetry`. */
import { asText } from "../../../platform/core/json-path.ts";
import type { SpanContent } from "../../traces/span.ts";
import { type Attributes, countAt, structureAt, textAt } from "./attributes.ts";
import { objectsIn, readMessages } from "./messages.ts";

export function readAiSdk(attributes: Attributes): SpanContent | undefined {
  const operation = textAt(attributes, "ai.operationId");
  if (operation === undefined) return undefined;
  if (operation === "ai.toolCall") return toolSpan(attributes);
  return /\.do(Generate|Stream)$/.test(operation) ? modelSpan(attributes) : { kind: "AGENT" };
}

function modelSpan(attributes: Attributes): SpanContent {
  const input = structureAt(attributes, "ai.prompt.messages");
  const calls = structureAt(attributes, "ai.response.toolCalls");
  const parts = [
    { text: textAt(attributes, "ai.response.text", "ai.response.object") ?? "" },
    ...objectsIn(calls).map((call) => ({ ...call, type: "tool-call" })),
  ];
  return {
    kind: "MODEL",
    input: readMessages(input),
    output: readMessages([{ role: "assistant", parts }]),
    isCut: input === undefined || calls === undefined || undefined,
    model: textAt(attributes, "ai.response.model", "ai.model.id"),
    inputTokens: countAt(attributes, "ai.usage.inputTokens", "ai.usage.promptTokens", "gen_ai.usage.input_tokens"),
    outputTokens: countAt(
      attributes,
      "ai.usage.outputTokens",
      "ai.usage.completionTokens",
      "gen_ai.usage.output_tokens",
    ),
    tools: [attributes.get("ai.prompt.tools") ?? []].flat().map(asText),
  };
}

function toolSpan(attributes: Attributes): SpanContent {
  const call = {
    id: textAt(attributes, "ai.toolCall.id"),
    name: textAt(attributes, "ai.toolCall.name") ?? "tool",
    arguments: textAt(attributes, "ai.toolCall.args", "ai.toolCall.input") ?? "",
  };
  // A result is always written as JSON, even one that is text.
  const result = structureAt(attributes, "ai.toolCall.result") ?? structureAt(attributes, "ai.toolCall.output");
  return { kind: "TOOL", call, result: result == null ? undefined : asText(result) };
}
