import { Agent, fetch as undiciFetch } from "undici";
import { Fault } from "../core/fault.ts";
import { LIMITS } from "../core/limits.ts";
import { capped } from "./body.ts";
import { type ConnectorOptions, guardedConnector } from "./connector.ts";
import { exchange, type OutboundReply, type OutboundRequest } from "./exchange.ts";
import { proxySettingsIn } from "./proxy.ts";
import { createRoom, type Room, type RoomOptions } from "./room.ts";

export { ConnectionError } from "./connection-error.ts";
export type { OutboundReply, OutboundRequest } from "./exchange.ts";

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
  /** What large replies take turns in. Whoever keeps something large for long counts it here too. */
  room: Room;
  /** Drops every connection, including those in use. */
  close(): Promise<void>;
}

const ROOM: RoomOptions = { bytes: 2 * LIMITS.replyBytes, freeBytes: 256 * 1024, patienceMs: 2000 };

/** Unless `proxy` is given, it is the one of `HTTPS_PROXY` and `NO_PROXY`. */
export function createOutbound(
  options: Partial<ConnectorOptions> & { allowPrivate: boolean; room?: RoomOptions },
): Outbound {
  const agent = new Agent({
    headersTimeout: 0,
    bodyTimeout: 0,
    maxResponseSize: LIMITS.replyBytes,
    connect: guardedConnector({ proxy: proxySettingsIn(process.env), ...options }),
  });
  const room = createRoom(options.room ?? ROOM);
  return {
    room,
    request(request) {
      const share = room.share();
      return exchange(agent, request, share).finally(share.release);
    },
    async fetch(url, init) {
      const headers = { ...Object.fromEntries(new Headers(init?.headers)), "accept-encoding": "identity" };
      try {
        const response = await undiciFetch(url, {
          ...(init as object),
          headers,
          redirect: "manual",
          dispatcher: agent,
        });
        return response.headers.has("content-encoding")
          ? capped(response as Response, new URL(url).host)
          : (response as Response);
      } catch (error) {
        throw error instanceof Error && error.cause instanceof Fault ? error.cause : error;
      }
    },
    close: () => agent.destroy(),
  };
}
