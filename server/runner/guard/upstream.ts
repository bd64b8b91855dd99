import { urlOf } from "../../engine/providers/attempt.ts";
import { type EntraToken, isFresh, requestEntraToken } from "../../engine/providers/entra.ts";
import { type Failure, failureOfConnection, failureOfReply, faultOf } from "../../engine/providers/failure.ts";
import { Fault } from "../../platform/core/fault.ts";
import { mergeHeaders } from "../../platform/outbound/headers.ts";
import { ConnectionError, createOutbound, type OutboundReply } from "../../platform/outbound/outbound.ts";
import { proxySettingsIn } from "../../platform/outbound/proxy.ts";
import { scrub } from "../../platform/outbound/secrets.ts";
import { PLACEHOLDER_KEY, providerIn } from "./providers.ts";
import { type AgentRequest, dialectAt } from "./routes.ts";
import type { GuardOptions } from "./types.ts";

export type Sent = { reply: OutboundReply; failure?: undefined } | { failure: Failure; reply?: OutboundReply };

/** The providers behind the guard. Only this holds their keys, and none is in what it returns. */
export interface Upstream {
  /** Sends `body` where the request was meant to go. */
  send(request: AgentRequest, body: string, signal: AbortSignal): Promise<Sent>;
  faultOf(failure: Failure, request: AgentRequest, model: string): Fault;
  close(): Promise<void>;
}

/** Those of one connection, and one that would have a provider repeat its first reply when it is asked again. */
const NOT_FORWARDED =
  /^(?:host|connection|keep-alive|upgrade|expect|te|trailer|transfer-encoding|http2-settings|proxy-.*|content-(?:length|encoding)|idempotency-key)$/;
const CARRIES_KEY = /^(?:authorization|(?:x-)?api-key)$/;

export function openUpstream({ environment, swap }: GuardOptions, withoutKeys: (text: string) => string): Upstream {
  const providers = { openai: providerIn(environment, "openai"), anthropic: providerIn(environment, "anthropic") };
  const outbound = createOutbound({ allowPrivate: true, proxy: proxySettingsIn(environment) });
  let entraToken: EntraToken | null = null;

  /** The suite file's server takes the requests for a reply. Embeddings stay with the agent's own provider. */
  const serverFor = (request: AgentRequest) => (dialectAt(request) && swap?.server) || null;

  function addressed(request: AgentRequest): { url: string; headers: Record<string, string> } {
    const server = serverFor(request);
    const given = Object.entries(request.headers).map(([name, value]) => [name, String(value)] as const);
    const own = given.filter(([name, value]) => !NOT_FORWARDED.test(name) && !value.includes(PLACEHOLDER_KEY));
    if (!server) {
      const { baseUrl, access, missingKey } = providers[request.provider];
      const hasOwnKey = own.some(([name]) => CARRIES_KEY.test(name));
      if (missingKey && !hasOwnKey) {
        throw new Fault("MODEL_AUTH", `${missingKey} is not set. Set it, or give a file that does with --env-file.`);
      }
      return { url: baseUrl + request.path + request.search, headers: { ...access, ...Object.fromEntries(own) } };
    }
    // What the agent added is meant for its own provider, and may hold a key of its own.
    const neutral = own.filter(([name]) => /^(?:accept|content-type|anthropic-(?:version|beta))$/.test(name));
    const access = dialectAt(request)?.format.headers(entraToken ? null : server.apiKey) ?? {};
    if (entraToken) access.authorization = `Bearer ${entraToken.value}`;
    return {
      url: urlOf(server, request.path),
      headers: mergeHeaders(access, Object.fromEntries(neutral), server.headers),
    };
  }

  async function send(request: AgentRequest, body: string, signal: AbortSignal): Promise<Sent> {
    const entra = serverFor(request)?.entra;
    if (entra && !isFresh(entraToken)) {
      const issued = await requestEntraToken(outbound, entra, signal);
      if ("failure" in issued) return issued;
      entraToken = issued;
    }
    const { url, headers } = addressed(request);
    const sent = { url, method: request.method, headers: { ...headers, "accept-encoding": "identity" }, body, signal };
    const received = await outbound.request(sent);
    const reply = { ...received, text: withoutKeys(received.text) };
    if (reply.status < 300) return { reply };
    // An error may echo any key that was sent, however short.
    const keys = Object.fromEntries(Object.entries(headers).filter(([name]) => CARRIES_KEY.test(name)));
    const refusal = { ...reply, text: scrub(reply.text, { headers: keys }) };
    return { failure: failureOfReply(refusal), reply: refusal };
  }

  return {
    send: (request, body, signal) =>
      send(request, body, signal).catch((error) => {
        if (error instanceof ConnectionError) return { failure: failureOfConnection(error) };
        throw error;
      }),
    faultOf(failure, request, name) {
      const server = serverFor(request);
      const { baseUrl } = server ?? providers[request.provider];
      const unserved = `The agent calls ${request.path}, and the guard does not translate between APIs. Check that this server has it.`;
      const advice = failure.advice ?? (server && failure.status === 404 ? unserved : undefined);
      return faultOf({ ...failure, advice }, { name, baseUrl }, server ?? { apiKey: null, headers: {} }, 1);
    },
    close: () => outbound.close(),
  };
}
