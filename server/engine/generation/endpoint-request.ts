import { createHash } from "node:crypto";
import { isJsonObject } from "../../platform/core/json.ts";
import { asText } from "../../platform/core/json-path.ts";
import { stringifyExact } from "../../platform/core/long-integers.ts";
import { mergeHeaders } from "../../platform/outbound/headers.ts";
import type { OutboundRequest } from "../../platform/outbound/outbound.ts";
import type { Credentials } from "../providers/types.ts";
import type { Frame } from "./frame.ts";
import { fillTemplate } from "./template.ts";
import type { Endpoint, Prompt } from "./types.ts";

export function traceIdOf(caseRunId: string): string {
  return digest(caseRunId).slice(0, 32);
}

/** The same call in the same case run always makes the same request, on any worker and after any crash. */
export function endpointRequest(
  endpoint: Endpoint,
  credentials: Credentials,
  prompt: Prompt,
  { context: { caseRunId, limit }, place }: Frame,
): OutboundRequest {
  const { method } = endpoint;
  const body = fillTemplate(endpoint.bodyTemplate ?? { input: "{{input}}" }, prompt, caseRunId);
  // A team or a workflow may call one URL several times in each turn, and those calls are not repeats of each other.
  const turnId = prompt.turn === undefined ? caseRunId : `${caseRunId}-turn-${prompt.turn}`;
  const spanId = digest(JSON.stringify([turnId, place, prompt.input])).slice(0, 16);
  const headers = mergeHeaders(
    { accept: "application/json, text/event-stream, */*" },
    method === "GET" ? {} : { "content-type": "application/json" },
    credentials.apiKey ? { authorization: `Bearer ${credentials.apiKey}` } : {},
    credentials.headers,
    {
      "x-proofrun-test": "1",
      "idempotency-key": place.length === 0 ? turnId : `${turnId}-${spanId}`,
      traceparent: `00-${traceIdOf(caseRunId)}-${spanId}-01`,
    },
  );
  const { signal } = limit;
  if (method !== "GET") return { url: endpoint.url, method, headers, signal, body: stringifyExact(body) };

  const url = new URL(endpoint.url);
  for (const [name, value] of Object.entries(isJsonObject(body) ? body : { input: body })) {
    url.searchParams.set(name, asText(value));
  }
  return { url: url.href, method, headers, signal };
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
