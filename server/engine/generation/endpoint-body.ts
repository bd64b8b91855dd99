import { Fault } from "../../platform/core/fault.ts";
import { isJsonObject, type Json } from "../../platform/core/json.ts";
import type { EndpointReply } from "./endpoint-call.ts";
import type { Quote } from "./endpoint-ending.ts";
import type { Reported } from "./endpoint-reply.ts";

const PAGE_START = /^\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)?<(?:!doctype\s+html|html|head|meta|script)\b/i;

/** What servers send beside an error, in any letter case and with any separator. None of it could be an answer. */
const ABOUT_AN_ERROR =
  /^(?:error\w*|message|msg|details?|reason|code|status(?:code)?|type|success|ok|(?:request|trace)?id|jsonrpc|timestamp|path)$/;

/**
 * Throws for a body that stands where the answer should be, as a login page or a gateway's error does, despite its
 * successful status. It says nothing wrong, so it would pass every metric that only looks for what is wrong.
 */
export function checkIsAnswer(
  { headers, text }: EndpointReply,
  { documents }: Reported,
  url: string,
  quoted: Quote,
): void {
  const isPage = /html/i.test(String(headers["content-type"])) && PAGE_START.test(text);
  if (!isPage && !isOnlyAnError(documents[0])) return;
  throw new Fault(
    "BAD_REPLY",
    `The reply from ${url} is ${isPage ? "a web page" : "only an error"} (${quoted(text)}). Check the URL and the headers. If that is the answer, give the case an expected status, or a metric that says what the answer must hold, such as Contains.`,
  );
}

function isOnlyAnError(body: Json | undefined): boolean {
  if (!isJsonObject(body)) return false;
  const fields = new Map(
    Object.entries(body)
      .filter(([, value]) => value !== null && value !== "")
      .map(([name, value]) => [name.toLowerCase().replace(/[_-]/g, ""), value]),
  );
  const errors = fields.get("errors");
  const isError =
    ["error", "errormessage"].some((name) => fields.get(name)) ||
    ["status", "type"].some((name) => fields.get(name) === "error") ||
    (Array.isArray(errors) && errors.length > 0);
  return isError && [...fields.keys()].every((name) => ABOUT_AN_ERROR.test(name));
}
