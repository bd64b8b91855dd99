import { Fault, type FaultCode } from "../../platform/core/fault.ts";
import type { JsonObject } from "../../platform/core/json.ts";
import { stringifyExact } from "../../platform/core/long-integers.ts";
import type { TimeLimit } from "../../platform/core/time-limit.ts";
import type { Usage } from "../../platform/core/usage.ts";
import { mergeHeaders } from "../../platform/outbound/headers.ts";
import { ConnectionError, type Outbound } from "../../platform/outbound/outbound.ts";
import { scrub } from "../../platform/outbound/secrets.ts";
import { isFresh, requestEntraToken } from "./entra.ts";
import { type Failure, failureOfConnection, failureOfReply } from "./failure.ts";
import type { WireFormat } from "./formats/types.ts";
import { type Charge, chargeFor, expectedTokens, type Meter, NO_CHARGE } from "./meter.ts";
import type { ModelServer } from "./server.ts";
import type { ModelSettings } from "./types.ts";

/** `written` is the model's own text, to estimate its tokens by should the server not count them. */
export type Outcome<T> =
  { value: T; usage: Usage; written?: string; failure?: undefined } | { failure: Failure; usage?: Usage };

/** One HTTP request to a model. */
export interface ModelRequest<T> {
  path: string;
  headers: WireFormat["headers"];
  body: JsonObject;
  /** The names of the optional fields that it was given. */
  parameters: string[];
  /** Reads the body of a 200. */
  read(text: string): Outcome<T>;
}

/** Told of every attempt, however it ends. `usage` is null when no reply came to say what was used. */
export type ObserveAttempt = (attempt: {
  model: ModelSettings;
  seconds: number;
  usage: Usage | null;
  fault: FaultCode | null;
}) => void;

export interface AttemptContext {
  outbound: Outbound;
  observe?: ObserveAttempt;
  meter?: Meter;
  model: ModelSettings;
  server: ModelServer;
  limit: TimeLimit;
}

const JSON_HEADERS = { accept: "application/json", "content-type": "application/json" };

/**
 * Every request that Proofrun makes to a model passes through here. Rejects only with the reason of the limit's
 * signal, or with a `Fault` that no retry can change.
 */
export async function attempt<T>(request: ModelRequest<T>, context: AttemptContext): Promise<Outcome<T>> {
  const { model, limit, observe, meter } = context;
  const body = stringifyExact(request.body);
  const settle = await meter?.({ model, limit, tokens: expectedTokens(request.body, body) });
  let charge: Charge = NO_CHARGE;
  const startedAt = performance.now();
  const report = (fault: FaultCode | null, usage: Usage | null = null) =>
    observe?.({ model, seconds: (performance.now() - startedAt) / 1000, usage, fault });
  try {
    const outcome = await limit.working(send(request, body, context).catch(failedConnection));
    charge = chargeFor(model, body, outcome);
    report(outcome.failure?.code ?? null, outcome.usage);
    return outcome;
  } catch (error) {
    const code = error instanceof Fault ? error.code : limit.signal.aborted ? "CANCELLED" : "INTERNAL";
    if (code !== "ADDRESS_BLOCKED") charge = chargeFor(model, body, {});
    report(code);
    throw error;
  } finally {
    await settle?.(charge);
  }
}

async function send<T>(
  request: ModelRequest<T>,
  body: string,
  { outbound, model, server, limit }: AttemptContext,
): Promise<Outcome<T>> {
  const { apiKey, headers, entra } = server.credentials;
  if (entra && !isFresh(server.entraToken)) {
    const issued = await requestEntraToken(outbound, entra, limit.signal);
    if ("failure" in issued) return issued;
    server.entraToken = issued;
  }
  const token = server.entraToken?.value;
  const access = token ? { ...request.headers(null), authorization: `Bearer ${token}` } : request.headers(apiKey);
  const reply = await outbound.request({
    url: urlOf(model, request.path),
    method: "POST",
    headers: mergeHeaders(access, headers, JSON_HEADERS),
    body,
    signal: limit.signal,
  });
  if (reply.status < 300) return request.read(reply.text);
  if (reply.status === 401) server.entraToken = null;
  const text = token ? scrub(reply.text, { apiKey: token, headers: {} }) : reply.text;
  return { failure: failureOfReply({ ...reply, text }, request.parameters) };
}

function failedConnection(error: unknown): Outcome<never> {
  if (error instanceof ConnectionError) return { failure: failureOfConnection(error) };
  throw error;
}

/** People often paste the whole URL of an endpoint as the base URL. */
export function urlOf({ baseUrl, query }: Pick<ModelSettings, "baseUrl" | "query">, path: string): string {
  const base = baseUrl.replace(/(?:\/(?:chat\/completions|responses|messages|embeddings))?\/?$/, "");
  const search = new URLSearchParams(query).toString().replaceAll("+", "%20");
  return search ? `${base}${path}?${search}` : base + path;
}
