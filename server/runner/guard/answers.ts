import type { IncomingHttpHeaders } from "node:http";
import type { Failure } from "../../engine/providers/failure.ts";
import { objectIn, textIn } from "../../engine/providers/formats/fields.ts";
import type { FaultInfo } from "../../platform/core/fault.ts";
import type { OutboundReply } from "../../platform/outbound/outbound.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";

/** What the guard sends to the agent. */
export type Answer = OutboundReply;

/** Never `location`, which would lead the client past the guard, nor a header that says how to decode the body. */
const PASSED_ON = /^(?:(?:x-)?request-id|retry-after(?:-ms)?|x-should-retry|(?:x|anthropic)-ratelimit-.*)$/;
const JSON_TYPE = "application/json; charset=utf-8";

export function success(text: string, isStream: boolean, headers: IncomingHttpHeaders): Answer {
  const type = isStream ? "text/event-stream; charset=utf-8" : JSON_TYPE;
  return { status: 200, headers: { ...passedOn(headers), "content-type": type }, text };
}

/** No client retries a 400, so nothing of a refused request comes back during a later case. */
export function refusal(message: string): Answer {
  return errorAnswer(400, { type: "invalid_request_error", code: "proofrun_guard", message }, {});
}

/**
 * A provider's failure keeps its status and its code, so that the agent retries or falls back as it would have. The
 * rest of the body is left out, because some providers put the failed call there and some frameworks then run it.
 */
export function failed(failure: Failure, { message }: FaultInfo, reply?: OutboundReply): Answer {
  const { type, code } = objectIn(objectIn(parseJson(reply?.text ?? "")).error);
  const mayPass = failure.code === "MODEL_UNAVAILABLE" || failure.code === "MODEL_RATE_LIMITED";
  const status = failure.status && failure.status >= 400 ? failure.status : mayPass ? 502 : 400;
  const error = { type: textIn(type) || "api_error", code: textIn(code) || null, message };
  return errorAnswer(status, error, passedOn(reply?.headers ?? {}));
}

/** In a shape that both OpenAI's and Anthropic's clients read. */
export function errorAnswer(status: number, error: object, headers: IncomingHttpHeaders): Answer {
  return { status, headers: { ...headers, "content-type": JSON_TYPE }, text: JSON.stringify({ type: "error", error }) };
}

function passedOn(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => PASSED_ON.test(name)));
}
