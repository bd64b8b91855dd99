import { Fault } from "../../platform/core/fault.ts";
import type { Json } from "../../platform/core/json.ts";
import { asText } from "../../platform/core/json-path.ts";
import { shownUrl } from "../../platform/outbound/secrets.ts";
import { finishOf } from "../providers/formats/finish.ts";
import type { EndpointReply } from "./endpoint-call.ts";
import type { Reported } from "./endpoint-reply.ts";
import { toEvent } from "./streams/events.ts";
import { meaningOf, protocolOf } from "./streams/protocols/index.ts";
import type { Endpoint } from "./types.ts";

/** Quotes a reply's own words, shortened and without secrets. */
export type Quote = (text: string) => string;

/** Throws unless a reply with a successful status also came to a good end. */
export function checkWhole(reply: EndpointReply, { documents }: Reported, endpoint: Endpoint, quoted: Quote): void {
  const url = shownUrl(endpoint.url);
  const { stream, headers } = reply;
  if (stream) {
    for (const { finishReason } of stream.events) checkFinishReason(finishReason, url, quoted);
    if (stream.failure) {
      throw new Fault("TRUNCATED", `The stream from ${url} ended in an error (${quoted(stream.failure.data)}).`);
    }
    if (stream.missingEnd) {
      const advice = `End it with ${stream.missingEnd}.`;
      throw new Fault("TRUNCATED", `The stream from ${url} closed without saying that it was complete. ${advice}`);
    }
    return;
  }

  const body = toEvent("", "", documents[0]);
  const protocol = protocolOf(body, headers);
  const { finishReason } = meaningOf(body, protocol, headers);
  // In a body of the agent's own design, a field such as `stop_reason` may mean something else, or be the answer.
  const isModels = protocol || body.type === "message" || body.fields.choices || body.fields.candidates;
  if (isModels || (endpoint.outputPath !== null && finishOf(finishReason) !== "unknown")) {
    checkFinishReason(finishReason, url, quoted);
  }
  const own = protocol?.read(body, headers);
  if (own?.failed || own?.unfinished) {
    throw new Fault("TRUNCATED", `The reply from ${url} says that the agent did not finish (${quoted(reply.text)}).`);
  }
}

function checkFinishReason(reason: Json | undefined, url: string, quoted: Quote): void {
  const finish = finishOf(reason);
  if (finish === "whole") return;
  if (finish === "cut off") {
    throw new Fault("TRUNCATED", `The reply from ${url} was cut off by a token limit. Raise that limit.`);
  }
  throw new Fault(
    finish === "filtered" ? "CONTENT_FILTERED" : "TRUNCATED",
    `The reply from ${url} may not be whole: its finish reason was "${quoted(asText(reason ?? ""))}". Check that server's log.`,
  );
}
