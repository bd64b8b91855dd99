import { lookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import { Agent, buildConnector, fetch as undiciFetch } from "undici";
import { Fault } from "../core/fault.ts";
import { LIMITS } from "../core/limits.ts";
import { addressFault } from "./addresses.ts";
import { exchange, type OutboundReply, type OutboundRequest } from "./exchange.ts";

export { ConnectionError, type OutboundReply, type OutboundRequest } from "./exchange.ts";

/**
 * The only way out of the server. Addresses are checked as each connection is made, redirects are not followed, and
 * replies are capped. Once connected, nothing times out by itself: the caller's signal is the only limit.
 */
export interface Outbound {
  /**
   * Resolves with the whole reply, whatever its status. Rejects with the signal's reason, a `Fault`
   * (`ADDRESS_BLOCKED`, or `BAD_REPLY` past the cap) or a `ConnectionError`.
   */
  request(request: OutboundRequest): Promise<OutboundReply>;
  /** The standard `fetch` under the same rules, for SDKs. `request` costs much less. */
  fetch(url: string | URL, init?: RequestInit): Promise<Response>;
  /** Drops every connection, including those in use. */
  close(): Promise<void>;
}

export function createOutbound({ allowPrivate }: { allowPrivate: boolean }): Outbound {
  const agent = new Agent({
    headersTimeout: 0,
    bodyTimeout: 0,
    maxResponseSize: LIMITS.replyBytes,
    connect: guardedConnector(allowPrivate),
  });
  return {
    request: (request) => exchange(agent, request),
    async fetch(url, init) {
      // The agent counts bytes on the wire, so a compressed reply could unpack to far more than the cap.
      const headers = { ...Object.fromEntries(new Headers(init?.headers)), "accept-encoding": "identity" };
      try {
        const response = await undiciFetch(url, {
          ...(init as object),
          headers,
          redirect: "manual",
          dispatcher: agent,
        });
        if ((response.headers.get("content-encoding") ?? "identity") === "identity") return response as Response;
        await response.body?.cancel();
        throw new Fault("BAD_REPLY", `${new URL(url).host} sent a compressed reply, though it was asked not to.`);
      } catch (error) {
        throw error instanceof Error && error.cause instanceof Fault ? error.cause : error;
      }
    },
    close: () => agent.destroy(),
  };
}

/** Checks the very addresses that the socket is about to use, so a name cannot resolve differently in between. */
function guardedConnector(allowPrivate: boolean): buildConnector.connector {
  const guardedLookup: LookupFunction = (host, options, done) =>
    lookup(host, options, (error, found, family) => {
      if (error) return done(error, found, family);
      const addresses = typeof found === "string" ? [found] : found.map(({ address }) => address);
      const fault = addresses.map((address) => addressFault(host, address, allowPrivate)).find(Boolean);
      done(fault ?? null, found, family);
    });
  const connect = buildConnector({ lookup: guardedLookup });
  return (options, done) => {
    // A literal address is never looked up.
    const fault = isIP(options.hostname) ? addressFault(options.hostname, options.hostname, allowPrivate) : null;
    if (fault) queueMicrotask(() => done(fault, null));
    else connect(options, done);
  };
}
