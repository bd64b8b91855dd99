import { Fault } from "../../platform/core/fault.ts";
import { pause } from "../../platform/core/time-limit.ts";
import { retryAfterMs } from "../../platform/outbound/headers.ts";
import {
  ConnectionError,
  type Outbound,
  type OutboundReply,
  type OutboundRequest,
} from "../../platform/outbound/outbound.ts";
import { shownUrl } from "../../platform/outbound/secrets.ts";
import { createSlots } from "../../platform/outbound/slots.ts";
import type { Frame } from "./frame.ts";
import { listenForStream, type Stream } from "./streams/stream.ts";
import type { Endpoint } from "./types.ts";

export interface EndpointReply extends OutboundReply {
  /** Null unless the reply is a stream. */
  stream: Stream | null;
}

export type Send = (endpoint: Endpoint, request: OutboundRequest, frame: Frame) => Promise<EndpointReply>;

const BUSY = new Set([429, 502, 503, 504]);
const LONGEST_RETRY_AFTER_MS = 60_000;

/** Sends within the endpoint's slots. A request is sent again only if that is safe, or it certainly never left. */
export function createSender(outbound: Outbound, retryDelaysMs: number[]): Send {
  const inSlot = createSlots();

  return (endpoint, request, { context, statusIsResult }) =>
    inSlot(endpoint, context.limit, async () => {
      const { limit } = context;
      if (!endpoint.safeToRepeat) await limit.waiting(context.beforeUnrepeatableCall());

      for (let retries = 0; ; retries++) {
        const delayMs = retryDelaysMs[retries];
        let askedMs = 0;
        try {
          const listener = listenForStream(endpoint.outputPath);
          const reply = await limit.working(outbound.request({ ...request, watch: listener.watch }));
          askedMs = retryAfterMs((name) => reply.headers[name]) ?? 0;
          const mayPass = BUSY.has(reply.status) && !statusIsResult && askedMs <= LONGEST_RETRY_AFTER_MS;
          if (delayMs === undefined || !endpoint.safeToRepeat || !mayPass) {
            return { ...reply, stream: listener.streamOf(reply) };
          }
        } catch (error) {
          if (!(error instanceof ConnectionError)) throw error;
          if (delayMs === undefined || error.remedy || !(endpoint.safeToRepeat || error.stage === "unsent")) {
            throw connectionFault(error, endpoint);
          }
        }
        await pause(Math.max(delayMs, askedMs), limit);
      }
    });
}

function connectionFault({ message, stage, remedy }: ConnectionError, endpoint: Endpoint): Fault {
  const url = shownUrl(endpoint.url);
  if (stage === "replying") {
    return new Fault("TRUNCATED", `The reply from ${url} ended early: ${message}. Check that server's log.`);
  }
  if (stage === "sent" && !endpoint.safeToRepeat) {
    return new Fault(
      "OUTCOME_UNKNOWN",
      `The request to ${url} was sent, but ${message} before any reply. It may have taken effect, so it was not sent again. Check that server's log.`,
    );
  }
  return new Fault(
    "ENDPOINT_UNREACHABLE",
    `${url} could not be reached: ${message}. ${remedy ?? "Check that it is running and that the URL is right."}`,
  );
}
