import type { Json, JsonObject } from "../../../platform/core/json.ts";
import type { Api } from "../../../platform/core/model-apis.ts";
import type { Usage } from "../../../platform/core/usage.ts";

export type { Api };

/** Per million tokens. */
export interface Prices {
  inputPrice: number | null;
  outputPrice: number | null;
  /** For input that the provider read from its cache. Null charges it as any other input. */
  cachedInputPrice: number | null;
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

/** A reply as its provider wrote it. Providers refuse a tool loop that does not give them back their signed reasoning. */
export interface NativeTurn {
  api: Api;
  /** The one message of Chat Completions, the output items of Responses, or the content blocks of Messages. */
  items: JsonObject[];
}

export interface AssistantMessage {
  role: "assistant";
  content: string;
  toolCalls?: ChatToolCall[];
  /** Is sent in the format that it came in, with only those of its calls that `toolCalls` lists. */
  native?: NativeTurn;
}

export type ChatMessage =
  | { role: "system" | "user"; content: string }
  | AssistantMessage
  | { role: "tool"; toolCallId: string; content: string };

export interface WireReply {
  /** The message's text as the server sent it. Empty when there was none. */
  content: string;
  /** Reasoning that the server sent in a field of its own. */
  reasoning: string | null;
  refusal: string | null;
  toolCalls: ChatToolCall[];
  /** The type of each output that is not text, reasoning or a function call, such as `web_search_call`. */
  otherOutputs: string[];
  /** Whether a token limit cut the reply off. */
  truncated: boolean;
  usage: Usage;
  native: NativeTurn;
}

/** Why the body of a 200 holds no reply. */
export type Problem =
  /** The provider's own error, in whatever shape it has. */
  { error: Json } | { code: "BAD_REPLY" | "CONTENT_FILTERED" | "MODEL_UNAVAILABLE" | "TRUNCATED"; said: string };

export type Reading = { reply: WireReply; problem?: undefined } | { problem: Problem };

/** All that goes into one request's body. */
export interface WireRequest {
  model: string;
  messages: ChatMessage[];
  tools: ToolDefinition[];
  /** What the reply is held to: a schema, any JSON object, or nothing. */
  output: { name: string; schema: JsonObject } | "json" | null;
  /** Further body fields. Those of Chat Completions that the format spells otherwise are translated. */
  parameters: JsonObject;
  stream: boolean;
}

/** One way of talking to a model. Every function is pure, and takes whatever a server may send. */
export interface WireFormat {
  api: Api;
  /** Follows a base URL that ends in `/v1`. */
  path: string;
  /** The body field that holds the conversation. */
  conversationField: "messages" | "input";
  /** Parameters that a tool loop needs, unless the model's own parameters set them or the server refuses them. */
  toolLoopDefaults: JsonObject;
  headers(apiKey: string | null): Record<string, string>;
  writeBody(request: WireRequest): JsonObject;
  /** Entries for `conversationField`. */
  writeMessages(messages: ChatMessage[]): JsonObject[];
  readReply(body: JsonObject, prices: Prices): Reading;
  /** Also reads a reply that has a problem, since that is paid for too. */
  readUsage(body: JsonObject, prices: Prices): Usage;
  /** The body that the server would have sent had it not streamed, or null if the events stop short of their end. */
  assemble(events: JsonObject[]): JsonObject | null;
}
