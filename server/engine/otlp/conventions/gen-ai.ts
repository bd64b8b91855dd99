/** OpenTelemetry's semantic conventions for generative AI. */
import type { JsonObject } from "../../../platform/core/json.ts";
import type { SpanContent } from "../../traces/span.ts";
import { type Attributes, countAt, itemsAt, structureAt, textAt } from "./attributes.ts";
import { objectsIn, readMessages, said } from "./messages.ts";

const MODEL_OPERATIONS = ["chat", "text_completion", "completion", "generate_content"];

export function readGenAi(attributes: Attributes): SpanContent | undefined {
  // OpenLLMetry keeps to an earlier draft, which had other names.
  const operation = textAt(attributes, "gen_ai.operation.name", "llm.request.type");
  if (operation === undefined) return undefined;
  if (operation === "execute_tool") return toolSpan(attributes);
  if (operation === "retrieval") return retrievalSpan(attributes);
  if (!MODEL_OPERATIONS.includes(operation)) return agentSpan(attributes);
  const tools = textAt(attributes, "gen_ai.tool.definitions");
  return {
    kind: "MODEL",
    ...messagesOf(attributes),
    model: textAt(attributes, "gen_ai.response.model", "gen_ai.request.model"),
    inputTokens: countAt(attributes, "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"),
    outputTokens: countAt(attributes, "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"),
    tools: tools ? [tools] : undefined,
  };
}

function messagesOf(attributes: Attributes): Pick<SpanContent, "input" | "output" | "isCut"> {
  const input = structureAt(attributes, "gen_ai.input.messages");
  const output = structureAt(attributes, "gen_ai.output.messages");
  return {
    input: readMessages(input ?? itemsAt(attributes, "gen_ai.prompt").map(draftMessage)),
    output: readMessages(output ?? itemsAt(attributes, "gen_ai.completion").map(draftMessage)),
    isCut: input === undefined || output === undefined || undefined,
  };
}

function draftMessage(message: Attributes): JsonObject {
  const calls = itemsAt(message, "tool_calls").map((call) => ({ ...Object.fromEntries(call), type: "tool_call" }));
  return { ...Object.fromEntries(message), parts: [{ text: textAt(message, "content") ?? "" }, ...calls] };
}

function agentSpan(attributes: Attributes): SpanContent {
  const messages = messagesOf(attributes);
  // Pydantic AI gives its answer here. A structured one is in no message, but in the arguments of a tool call.
  return {
    kind: "AGENT",
    ...messages,
    output: said("assistant", textAt(attributes, "final_result")) ?? messages.output,
  };
}

function toolSpan(attributes: Attributes): SpanContent {
  const call = {
    id: textAt(attributes, "gen_ai.tool.call.id"),
    name: textAt(attributes, "gen_ai.tool.name") ?? "tool",
    arguments: textAt(attributes, "gen_ai.tool.call.arguments") ?? "",
  };
  return { kind: "TOOL", call, result: textAt(attributes, "gen_ai.tool.call.result") };
}

function retrievalSpan(attributes: Attributes): SpanContent {
  const documents = structureAt(attributes, "gen_ai.retrieval.documents");
  const texts = objectsIn(documents).map(({ content, text }) => content ?? text);
  return { kind: "RETRIEVAL", passages: documents ? texts.filter((text) => typeof text === "string") : undefined };
}
