import type { ModelSettings } from "../../server/engine/providers/types.ts";
import type { JsonObject } from "../../server/platform/core/json.ts";
import {
  type HttpReply,
  type RawReply,
  type ReceivedRequest,
  type ScriptedServer,
  startHttpServer,
} from "./http-server.ts";
import { type Completion, WIRES } from "./model-wires.ts";

export { drip, endless, hang, reset } from "./http-server.ts";
export type { Completion } from "./model-wires.ts";

/** A request to Chat Completions. The fields of the other formats are there too, untyped. */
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

/** A string is the content of a completion. An object with a `status` is sent as that HTTP reply. */
export type ModelReply =
  string | Completion | RawReply | { status: number; headers?: Record<string, string>; body?: unknown };

export type ModelScript = (request: ModelRequest) => ModelReply | Promise<ModelReply>;

export type ModelServer = ScriptedServer<ModelRequest, ModelScript>;

/**
 * A scripted model server on loopback. No language model is involved. It answers in the format of the path that it is
 * asked at, and streams when the request says so. At `/embeddings`, the script gives a whole HTTP reply.
 */
export async function startModelServer(script: ModelScript = () => "OK", port = 0): Promise<ModelServer> {
  let callIds = 0;
  let replies = 0;
  const server = await startHttpServer<CompletionBody>(async (request): Promise<HttpReply> => {
    const path = request.path.replace(/\?.*/, "");
    const wire = WIRES[path];
    if (!wire && path !== "/v1/embeddings") return modelError(404, "No such route.");
    const reply = await script(request);
    if (typeof reply !== "string" && ("raw" in reply || "status" in reply)) return reply;
    if (!wire) return modelError(404, "This model makes no embeddings.");
    const completion = typeof reply === "string" ? { content: reply } : reply;
    const calls = (completion.toolCalls ?? []).map(({ name, arguments: given = {}, id = `call_${++callIds}` }) => ({
      id,
      name,
      arguments: typeof given === "string" ? given : JSON.stringify(given),
    }));
    const { usage = { inputTokens: 10, outputTokens: 5 } } = completion;
    const turn = { ...completion, serial: ++replies, model: request.body.model, calls, usage };
    if (!request.body.stream) return { body: wire.body(turn) };
    return { headers: { "content-type": "text/event-stream" }, body: wire.stream(turn) };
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
    api: null,
    model: "scripted",
    query: {},
    parameters: {},
    inputPrice: null,
    outputPrice: null,
    cachedInputPrice: null,
    concurrency: 16,
    ...settings,
  };
}
