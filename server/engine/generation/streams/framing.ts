import type { OutboundReply, ReplyHead } from "../../../platform/outbound/exchange.ts";
import { parseJson } from "../../../platform/outbound/parse-json.ts";
import { CODED_LINE, type Framing, toEvent } from "./events.ts";
import { protocolOf } from "./protocols/index.ts";
import { n8n } from "./protocols/n8n.ts";

/** A first `data:` line that holds JSON, or one that is followed by an end marker or a named event. */
const SSE_START =
  /^(?:(?:event|id|retry|):.*[\r\n]+){0,20}data:(?: ?[{"]| ?\[DONE\]|[\s\S]*\n(?:data: ?\[DONE\]|event:))/;

/** The framing that a reply's headers leave no doubt about. Such a reply is read as it arrives. */
export function declaredFraming({ status, headers }: ReplyHead): Framing | null {
  if (status >= 300) return null;
  if ("x-vercel-ai-data-stream" in headers && !isEventStream(headers["content-type"])) return "lines";
  return isEventStream(headers["content-type"]) ? "sse" : null;
}

/**
 * The framing of a whole reply that did not declare one. Scored as a body, its reasoning and errors would pass for the
 * answer. With no `outputPath`, lines of JSON may be the answer itself, so they need a protocol or a media type.
 */
export function apparentFraming({ status, headers, text }: OutboundReply, outputPath: string | null): Framing | null {
  if (status >= 300) return null;
  const start = text.trimStart();
  if (SSE_START.test(start)) return "sse";

  const [line = ""] = start.split("\n", 1);
  if (CODED_LINE.test(line)) return parseJson(line.slice(2)) === undefined ? null : "lines";
  const isLabelled = /nd-?json|json-?l/i.test(String(headers["content-type"]));
  const isAlone = line.trimEnd().length === start.trimEnd().length;
  // The usual reply, which is worth not parsing twice.
  if (isAlone && !isLabelled && !line.includes('"nodeId"')) return null;

  const first = toEvent("", line);
  if (!line.startsWith("{")) return null;
  if (first.json === undefined) return isLabelled && parseJson(text) === undefined ? "lines" : null;
  const protocol = protocolOf(first, headers);
  if (isAlone) return isLabelled || protocol === n8n ? "lines" : null;
  return isLabelled || protocol || outputPath !== null ? "lines" : null;
}

function isEventStream(contentType: string | undefined): boolean {
  return /^text\/event-stream/i.test(String(contentType));
}
