import type { JsonObject } from "../../platform/core/json.ts";
import type { TimeLimit } from "../../platform/core/time-limit.ts";
import type { Usage } from "../../platform/core/usage.ts";
import type { Warning } from "../../platform/core/warning.ts";

/** A model without its secrets. Runs pin this, so it is safe to store and to show. */
export interface ModelSettings {
  /** Calls with the same id share slots and rate-limit pauses. */
  id: string;
  name: string;
  baseUrl: string;
  model: string;
  /** Added to every URL, such as Azure's `api-version`. */
  query: Record<string, string>;
  /** Added to every request body, such as `temperature`. */
  parameters: JsonObject;
  /** Per million tokens. */
  inputPrice: number | null;
  outputPrice: number | null;
  concurrency: number;
}

/** The secrets that go with a model or an endpoint. */
export interface Credentials {
  apiKey: string | null;
  headers: Record<string, string>;
}

export interface ToolDefinition {
  name: string;
  description: string | null;
  /** A JSON Schema. */
  parameters: JsonObject | null;
}

export interface ChatToolCall {
  id: string;
  name: string;
  /** As the model wrote them, which need not be valid JSON. */
  arguments: string;
}

export type ChatMessage =
  | { role: "system" | "user"; content: string }
  | { role: "assistant"; content: string; toolCalls?: ChatToolCall[] }
  | { role: "tool"; toolCallId: string; content: string };

export interface ChatRequest {
  messages: ChatMessage[];
  tools?: ToolDefinition[];
  /** Asks for a reply in this shape. Servers may ignore it, so the caller still validates. */
  schema?: { name: string; schema: JsonObject };
  /** Earlier replies held no readable JSON, so a server that ignores schemas is asked for `json_object` instead. */
  stepDown?: boolean;
  /** Body fields that apply unless the model's own parameters set them. */
  defaults?: JsonObject;
}

export interface ChatReply {
  /** The message's text as the server sent it. Empty when there was none. */
  content: string;
  /** Reasoning that the server sent in a field of its own. */
  reasoning: string | null;
  refusal: string | null;
  toolCalls: ChatToolCall[];
  /** Whether a token limit cut the reply off. */
  truncated: boolean;
  usage: Usage;
  /** The case run that made the call reports these, whether it was the target's call or the judge's. */
  warnings?: Warning[];
}

/**
 * One call to one model, retries included. Rejects with a `Fault`, or with `limit.signal.reason` once that aborts.
 * Waiting for a slot or a `Retry-After` does not count against `limit`.
 */
export type Chat = (model: ModelSettings, request: ChatRequest, limit: TimeLimit) => Promise<ChatReply>;
