import type { JsonObject } from "../../platform/core/json.ts";
import type { TimeLimit } from "../../platform/core/time-limit.ts";
import type { Usage } from "../../platform/core/usage.ts";
import type { Warning } from "../../platform/core/warning.ts";
import type { Api, ChatMessage, Prices, ToolDefinition, WireReply } from "./formats/types.ts";

export type { ChatMessage, ChatToolCall, ToolDefinition } from "./formats/types.ts";

/** A model without its secrets. Runs pin this, so it is safe to store and to show. */
export interface ModelSettings extends Prices {
  /** Calls with the same id share slots and rate-limit pauses. */
  id: string;
  name: string;
  baseUrl: string;
  /** Null is Chat Completions, until the server asks for Responses. */
  api: Api | null;
  model: string;
  /** Added to every URL, such as Azure's `api-version`. */
  query: Record<string, string>;
  /** Added to every request body, such as `temperature`. */
  parameters: JsonObject;
  concurrency: number;
  /** Only for a suite file's own model that has any. Those of a stored model are read as they are at each call. */
  limits?: SharedLimits;
}

/** Limits on the calls to a model that hold across all processes, where `concurrency` is for each. Null is no limit. */
export interface SharedLimits {
  maxInFlight: number | null;
  requestsPerMinute: number | null;
  tokensPerMinute: number | null;
}

/** An application registered with Microsoft Entra ID. */
export interface EntraClient {
  tenantId: string;
  clientId: string;
  clientSecret: string;
  /** Where tokens are issued, which differs in Azure's national clouds. */
  authority: string;
  scope: string;
}

/** The secrets that go with a model or an endpoint. */
export interface Credentials {
  apiKey: string | null;
  headers: Record<string, string>;
  /** Signs in to a model in place of a key. */
  entra?: EntraClient | null;
}

export interface ChatRequest {
  messages: ChatMessage[];
  tools?: ToolDefinition[];
  /** Asks for a reply in this shape. Servers may ignore it, so the caller still validates. */
  schema?: { name: string; schema: JsonObject };
  /** Earlier replies held no readable JSON, so a server that ignores schemas is asked for `json_object` instead. */
  stepDown?: boolean;
  /** Body fields that apply unless the model's own parameters set them. */
  defaults?: JsonObject;
  /** Has the server stream its reply. The call still resolves once, with the whole of it. */
  stream?: boolean;
}

export interface ChatReply extends WireReply {
  /** The case run that made the call reports these, whether it was the target's call or the judge's. */
  warnings?: Warning[];
}

/**
 * One call to one model, retries included. Rejects with a `Fault`, or with `limit.signal.reason` once that aborts.
 * Waiting for a slot or a `Retry-After` does not count against `limit`.
 */
export type Chat = (model: ModelSettings, request: ChatRequest, limit: TimeLimit) => Promise<ChatReply>;

export interface EmbeddingRequest {
  texts: string[];
  /** Another model on the same server. */
  model?: string;
}

export interface Embeddings {
  /** One for each text, in order, and all of one length. */
  vectors: number[][];
  usage: Usage;
}

/** As `Chat`, for the embeddings endpoint of a model's server. */
export type Embed = (model: ModelSettings, request: EmbeddingRequest, limit: TimeLimit) => Promise<Embeddings>;
