import { isJsonObject, type Json, type JsonObject } from "../../platform/core/json.ts";
import type { Usage } from "../../platform/core/usage.ts";
import { type Failure, failureOf } from "./failure.ts";
import type { ChatReply, ChatToolCall, ModelSettings } from "./types.ts";

export type Attempt = { reply: ChatReply; failure?: undefined } | { failure: Failure };

/** Finish reasons that mean that the model had more to say. */
const CUT_OFF = new Set(["length", "model_length", "max_tokens", "abort"]);

/** Reads the body of a 200, which may be anything: a completion, an error, or some other site's home page. */
export function readCompletion(body: Json | undefined, model: ModelSettings): Attempt {
  const completion = objectIn(body);
  const choice = objectIn(Array.isArray(completion.choices) ? completion.choices[0] : undefined);
  const { message, finish_reason: finishReason } = choice;
  const failed = (code: Failure["code"], said: string): Attempt => ({ failure: { code, status: 200, said } });

  const error = completion.error || choice.error || (completion.object === "error" && completion);
  if (error) return { failure: failureOf(200, { error }, () => undefined) };
  if (finishReason === "content_filter") return failed("CONTENT_FILTERED", "the reply was stopped by a filter");
  if (finishReason === "error") return failed("MODEL_UNAVAILABLE", "the reply ended in an error");
  if (!isJsonObject(message)) return failed("BAD_REPLY", typeof body === "string" ? body : JSON.stringify(body ?? ""));

  return {
    reply: {
      content: textIn(message.content),
      reasoning: textIn(message.reasoning_content) || textIn(message.reasoning) || null,
      refusal: textIn(message.refusal) || null,
      toolCalls: Array.isArray(message.tool_calls) ? message.tool_calls.map(toolCallIn) : [],
      truncated: CUT_OFF.has(textIn(finishReason)),
      usage: usageIn(objectIn(completion.usage), model),
    },
  };
}

function objectIn(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}

/** Text is a string or a list of parts. */
function textIn(value: Json | undefined): string {
  if (typeof value === "string") return value;
  if (!Array.isArray(value)) return "";
  return value
    .map((part) => (isJsonObject(part) && part.type === "text" && typeof part.text === "string" ? part.text : ""))
    .join("");
}

function toolCallIn(call: Json, index: number): ChatToolCall {
  const { id, function: called } = objectIn(call);
  const { name, arguments: given } = objectIn(called);
  return {
    id: textIn(id) || `call_${index}`,
    name: textIn(name),
    arguments: typeof given === "string" ? given : JSON.stringify(given ?? {}),
  };
}

function usageIn(usage: JsonObject, { inputPrice, outputPrice }: ModelSettings): Usage {
  const input = countIn(usage.prompt_tokens);
  const output = countIn(usage.completion_tokens);
  const known = input !== null && output !== null && inputPrice !== null && outputPrice !== null;
  return {
    calls: 1,
    inputTokens: input ?? 0,
    outputTokens: output ?? 0,
    cost: known ? (input * inputPrice + output * outputPrice) / 1e6 : null,
  };
}

/** No call uses a hundred million tokens, and a sum of such counts might not be storable. */
function countIn(value: Json | undefined): number | null {
  return typeof value === "number" && Number.isInteger(value) && value >= 0 && value < 1e8 ? value : null;
}
