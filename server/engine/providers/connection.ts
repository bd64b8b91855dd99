import OpenAI, { APIConnectionError } from "openai";
import { Fault } from "../../platform/core/fault.ts";
import type { JsonObject } from "../../platform/core/json.ts";
import { mergeHeaders } from "../../platform/outbound/headers.ts";
import { ConnectionError, type Outbound, type OutboundReply } from "../../platform/outbound/outbound.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";
import { failureOf } from "./failure.ts";
import { type Attempt, readCompletion } from "./reply.ts";
import type { Credentials, ModelSettings } from "./types.ts";

/** Makes one attempt. Rejects only with the signal's reason, or a `Fault` that no retry can change. */
export type Connection = (model: ModelSettings, body: JsonObject, signal: AbortSignal) => Promise<Attempt>;

type RequestOptions = Parameters<OpenAI["buildRequest"]>[0];

const NO_HEADERS = new Headers();

/**
 * The openai SDK on our transport. Its own way of sending builds headers that take in OPENAI_CUSTOM_HEADERS whatever
 * the options say, and with its timer and `fetch` costs several times as much as the rest of a call.
 */
class Sdk extends OpenAI {
  readonly #outbound: Outbound;
  readonly #headers: Record<string, string>;

  constructor(outbound: Outbound, { baseUrl, query }: ModelSettings, { apiKey, headers }: Credentials) {
    // Whatever is left out here would be read from the environment.
    super({
      baseURL: baseUrl.replace(/\/chat\/completions\/?$/, ""),
      defaultQuery: query,
      apiKey: "unused",
      adminAPIKey: null,
      organization: null,
      project: null,
      webhookSecret: null,
      logLevel: "off",
      maxRetries: 0,
    });
    this.#outbound = outbound;
    this.#headers = mergeHeaders(apiKey ? { authorization: `Bearer ${apiKey}` } : {}, headers, {
      accept: "application/json",
      "content-type": "application/json",
    });
  }

  override async buildRequest({ path, body, signal }: RequestOptions): ReturnType<OpenAI["buildRequest"]> {
    const req = { method: "POST", headers: NO_HEADERS, body: JSON.stringify(body), signal };
    return { req, url: this.buildURL(path, null), timeout: 0 };
  }

  /** There is no timeout here: the caller's signal is the limit. */
  override async fetchWithTimeout(url: string, init: RequestInit): Promise<Response> {
    const { body, signal } = init as { body: string; signal: AbortSignal };
    return asResponse(await this.#outbound.request({ url, method: "POST", headers: this.#headers, body, signal }));
  }
}

/** Sets up the SDK for one server and one set of credentials. */
export function connect(outbound: Outbound, settings: ModelSettings, credentials: Credentials): Connection {
  const sdk = new Sdk(outbound, settings, credentials);
  return async (model, body, signal) => {
    try {
      const params = body as unknown as OpenAI.ChatCompletionCreateParamsNonStreaming;
      const response = await sdk.chat.completions.create(params, { signal }).asResponse();
      const text = await response.text();
      const reply = parseJson(text) ?? text;
      if (response.status < 300) return readCompletion(reply, model);
      return { failure: failureOf(response.status, reply, (name) => response.headers.get(name)) };
    } catch (error) {
      signal.throwIfAborted();
      return failedConnection(error);
    }
  };
}

/**
 * As much of a `Response` as the SDK reads: a real one wraps its body in a web stream, which is slow. It is always
 * `ok`, because of an error the SDK would keep only the `error` field, which not every server has.
 */
function asResponse({ status, headers, text }: OutboundReply): Response {
  return { status, ok: true, headers: new Map(Object.entries(headers)), text: async () => text } as never;
}

function failedConnection(error: unknown): Attempt {
  if (!(error instanceof APIConnectionError)) throw error;
  const { cause } = error;
  if (cause instanceof Fault) throw cause;
  // The SDK drops the cause when it reads like a timeout.
  const { message, stage } = cause instanceof ConnectionError ? cause : { message: error.message, stage: "sent" };
  return { failure: { code: "MODEL_UNAVAILABLE", status: null, said: message, unreachable: stage === "unsent" } };
}
