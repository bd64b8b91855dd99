import type { Logger } from "pino";
import { type FieldIssue, Refusal, type RefusalCode } from "../../platform/core/errors.ts";
import { FAULT_CODES } from "../../platform/core/fault.ts";
import { isClosed, isOutage } from "../../platform/db/retry.ts";

export type ErrorCode = RefusalCode | "INTERNAL";

/** What a caller is told of an error, in any API. */
export interface PublicError {
  code: ErrorCode;
  message: string;
  issues: FieldIssue[];
}

export const HTTP_STATUS = {
  BAD_REQUEST: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  CONFLICT: 409,
  TOO_LARGE: 413,
  BAD_USER_INPUT: 422,
  RATE_LIMITED: 429,
  INTERNAL: 500,
  UNAVAILABLE: 503,
} as const satisfies Record<ErrorCode, number>;

/** An error that was not meant for the caller is logged, and the caller learns only that there was one. */
export function publicError(error: unknown, log: Logger): PublicError {
  if (error instanceof Refusal) return { code: error.code, message: error.message, issues: error.issues };
  if (isOutage(error) || isClosed(error)) {
    return { code: "UNAVAILABLE", message: "The database is not available. Try again shortly.", issues: [] };
  }
  log.error({ err: error }, "A request failed unexpectedly");
  return { code: "INTERNAL", message: FAULT_CODES.INTERNAL, issues: [] };
}
