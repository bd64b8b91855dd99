import { isJsonObject, type Json } from "../../platform/core/json.ts";
import type { Usage } from "../../platform/core/usage.ts";
import type { Warning } from "../../platform/core/warning.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";
import type { Tool } from "../judging/plugin.ts";
import { sum } from "../statistics/estimate.ts";
import { exchangesOf } from "./exchanges.ts";
import type { Convention, Span } from "./span.ts";

const HOW_TO_SEND_CONTENT: Record<Convention, string> = {
  GEN_AI:
    "Set OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental and OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY, since content that is sent as logs is not read. In Pydantic AI, set include_content=True.",
  OPENINFERENCE:
    "Unset OPENINFERENCE_HIDE_INPUTS, OPENINFERENCE_HIDE_OUTPUTS and the other OPENINFERENCE_HIDE_ settings.",
  AI_SDK: "Set recordInputs and recordOutputs to true in experimental_telemetry.",
};

const CUT: Warning = {
  code: "CONTENT_CUT",
  message:
    "The app's SDK cut some messages off. Raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT and OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT.",
};

const GUESSED: Warning = {
  code: "CONVERSATION_GUESSED",
  message:
    "The trace holds several exchanges with models, and the longest was taken for the user's. To be sure, set input.value and output.value on its root span.",
};

export function traceWarnings(spans: Span[]): Warning[] {
  const [main, another] = exchangesOf(spans);
  const isGuessed = another && !main?.request?.output?.length;
  return [unreadable(spans) ?? [], isGuessed ? GUESSED : []].flat();
}

/** Why a trace can be neither scored nor replayed, if it cannot. */
export function unreadable(spans: Span[]): Warning | undefined {
  return spans.some(({ isCut }) => isCut) ? CUT : missingContent(spans);
}

/** Says how to turn content on, if the trace has model calls and none tells what was asked or what was answered. */
function missingContent(spans: Span[]): Warning | undefined {
  const convention = spans.find(({ kind }) => kind === "MODEL")?.convention;
  const hasInput = spans.some(({ input }) => input?.some(({ role, content }) => role !== "system" && content));
  const hasOutput = spans.some(({ output, error }) => output?.length || error);
  if (!convention || (hasInput && hasOutput)) return undefined;
  return { code: "NO_CONTENT", message: `The app sends no message content. ${HOW_TO_SEND_CONTENT[convention]}` };
}

/** Of all the trace's model calls. One that two libraries traced, one inside the other, counts once. */
export function usageOf(spans: Span[]): Usage {
  const all = spans.filter(({ kind }) => kind === "MODEL");
  const ids = new Set<string | undefined>(all.map(({ id }) => id));
  const calls = all.filter(({ parentId }) => !ids.has(parentId));
  return {
    calls: calls.length,
    inputTokens: sum(calls, ({ inputTokens = 0 }) => inputTokens),
    outputTokens: sum(calls, ({ outputTokens = 0 }) => outputTokens),
    cost: null,
  };
}

export function latencyOf(spans: Span[]): number {
  return Math.max(0, ...spans.map(({ endMs }) => endMs - (spans[0]?.startMs ?? endMs)));
}

export function modelsOf(spans: Span[]): string[] {
  return [...new Set(spans.flatMap(({ model }) => model ?? []))];
}

/** The tools that the app offered its models. */
export function toolsOf(spans: Span[]): Tool[] {
  const definitions = spans.flatMap(({ tools = [] }) => tools).flatMap((text) => parseJson(text) ?? []);
  return [...new Map(definitions.flatMap(asTool).map((tool) => [tool.name, tool])).values()];
}

function asTool(definition: Json): Tool[] {
  if (!isJsonObject(definition)) return [];
  const { name, parameters, inputSchema, input_schema } = isJsonObject(definition.function)
    ? definition.function
    : definition;
  const schema = parameters ?? inputSchema ?? input_schema;
  return typeof name === "string" ? [{ name, parameters: isJsonObject(schema) ? schema : null }] : [];
}
