import type { IncomingHttpHeaders } from "node:http";
import { a2a } from "./a2a.ts";
import { agUi } from "./ag-ui.ts";
import { aiSdk, aiSdk4 } from "./ai-sdk.ts";
import { anthropic } from "./anthropic.ts";
import { dify } from "./dify.ts";
import { langServe } from "./langserve.ts";
import { n8n } from "./n8n.ts";
import { openAiChat, openAiResponses } from "./openai.ts";
import { plain } from "./plain.ts";
import type { Meaning, Protocol, StreamEvent } from "./types.ts";

/** LangServe is last, because other servers name their events `data` too. */
const PROTOCOLS = [aiSdk, aiSdk4, agUi, openAiChat, openAiResponses, anthropic, dify, a2a, n8n, langServe];

export function protocolOf(event: StreamEvent, headers: IncomingHttpHeaders): Protocol | undefined {
  return PROTOCOLS.find((protocol) => protocol.recognizes(event, headers));
}

/** A protocol can find an error of its own, but cannot excuse one that any stream would fail on. */
export function meaningOf(event: StreamEvent, protocol: Protocol | undefined, headers: IncomingHttpHeaders): Meaning {
  const common = plain.read(event, headers);
  const own = protocol?.read(event, headers);
  return { ...common, ...own, failed: Boolean(common.failed || own?.failed) };
}
