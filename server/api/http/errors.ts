import { STATUS_CODES } from "node:http";
import type { Context } from "hono";
import type { Logger } from "pino";
import { TooManyRequests } from "../access/admission.ts";
import { HTTP_STATUS, publicError } from "../access/public-error.ts";

/** Answers an error in the form that its route's clients read: GraphQL's, or else an RFC 9457 problem document. */
export function errorResponse(error: unknown, c: Context, log: Logger): Response {
  const { code, message, issues } = publicError(error, log);
  const status = HTTP_STATUS[code];
  if (code === "UNAUTHENTICATED") c.header("www-authenticate", "Bearer");
  if (error instanceof TooManyRequests) c.header("retry-after", String(error.retryAfterS));
  if (c.req.path === "/graphql") return c.json({ errors: [{ message, extensions: { code } }] }, status);

  const extra = code === "BAD_USER_INPUT" ? { extra: { errors: issues } } : {};
  const problem = { type: "about:blank", title: STATUS_CODES[status], status, detail: message, code, ...extra };
  return c.json(problem, status, { "content-type": "application/problem+json" });
}
