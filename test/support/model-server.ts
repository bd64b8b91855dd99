import type { ModelSettings } from "../../server/engine/providers/types.ts";
import type { JsonObject } from "../../server/platform/core/json.ts";
import {
  type HttpReply,
  type RawReply,
  type ReceivedRequest,
  type ScriptedServer,
  startHttpServer,
} from "./http-server.ts";

export { drip, endless, hang, reset } from "./http-server.ts";

export interface CompletionBody {
  model: string;
  messages: {
    role: string;
    content: string;
    tool_call_id?: string;
    tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  }[];
  tools?: { type: "function"; function: { name: string; description?: string; parameters?: JsonObject } }[];
  response_format?: { type: string; json_schema?: { name: string; strict: boolean; schema: JsonObject } };
  [parameter: string]: unknown;
}

export type ModelRequest = ReceivedRequest<CompletionBody>;

export interface Completion {
  content?: string | null;
  /** Arguments that are a string are sent as they are, so they need not be JSON. */
  toolCalls?: { name: string; arguments?: unknown; id?: string }[];
  reasoning?: string;
  refusal?: string;
  finishReason?: string;
  /** 10 in and 5 out unless given. Null leaves usage out. */
  usage?: { inputTokens: number; outputTokens: number } | null;
}

/** A string is the content of a completion. An object with a `status` is sent as that HTTP reply. */
export type ModelReply =
  string | Completion | RawReply | { status: number; headers?: Record<string, string>; body?: unknown };

export type ModelScript = (request: ModelRequest) => ModelReply | Promise<ModelReply>;

export type ModelServer = ScriptedServer<ModelRequest, ModelScript>;

/** A scripted OpenAI-compatible server on loopback. No language model is involved. */
export async function startModelServer(script: ModelScript = () => "OK", port = 0): Promise<ModelServer> {
  let callIds = 0;
  const server = await startHttpServer<CompletionBody>(async (request): Promise<HttpReply> => {
    if (!request.path.startsWith("/v1/chat/completions")) return modelError(404, "No such route.");
    const reply = await script(request);
    if (typeof reply !== "string" && ("raw" in reply || "status" in reply)) return reply;
    const completion = typeof reply === "string" ? { content: reply } : reply;
    return { body: completionBody(request.body.model, completion, () => `call_${++callIds}`) };
  }, port);
  return {
    ...server,
    url: `${server.url}/v1`,
    script(next) {
      script = next;
    },
  };
}

/** An error in OpenAI's shape. `fields` are such as `code` and `param`. */
export function modelError(
  status: number,
  message: string,
  fields: JsonObject = {},
): { status: number; body: JsonObject } {
  return { status, body: { error: { message, ...fields } } };
}

/** A script that gives these replies in turn, and then keeps giving the last. */
export function inTurn<Reply>(...replies: [Reply, ...Reply[]]): () => Reply {
  let turn = 0;
  return () => replies[Math.min(turn++, replies.length - 1)] as Reply;
}

/** Settings for a model on this server, with an id of its own. */
export function modelOn(server: { url: string }, settings: Partial<ModelSettings> = {}): ModelSettings {
  return {
    id: crypto.randomUUID(),
    name: "Scripted",
    baseUrl: server.url,
    model: "scripted",
    query: {},
    parameters: {},
    inputPrice: null,
    outputPrice: null,
    concurrency: 16,
    ...settings,
  };
}

function completionBody(model: string, completion: Completion, nextId: () => string): unknown {
  const { content = null, toolCalls, reasoning, refusal, usage = { inputTokens: 10, outputTokens: 5 } } = completion;
  const calls = toolCalls?.map(({ name, arguments: given = {}, id = nextId() }) => ({
    id,
    type: "function",
    function: { name, arguments: typeof given === "string" ? given : JSON.stringify(given) },
  }));
  return {
    id: "chatcmpl-scripted",
    object: "chat.completion",
    model,
    choices: [
      {
        index: 0,
        finish_reason: completion.finishReason ?? (calls?.length ? "tool_calls" : "stop"),
        message: { role: "assistant", content, tool_calls: calls, reasoning_content: reasoning, refusal },
      },
    ],
    usage: usage ? { prompt_tokens: usage.inputTokens, completion_tokens: usage.outputTokens } : undefined,
  };
}
