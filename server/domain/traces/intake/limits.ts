import { Refusal } from "../../../platform/core/errors.ts";
import { LIMITS } from "../../../platform/core/limits.ts";

const { spansPerTrace, conversationLength, requestBytes } = LIMITS;

export const TRACE_TOO_LARGE = `A trace can have ${spansPerTrace.toLocaleString("en")} spans and ${conversationLength.toLocaleString("en")} characters.`;

export const SEND_LESS = "Lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE.";

export function exportTooLarge(): Refusal {
  return new Refusal("TOO_LARGE", `A request can be ${requestBytes / 2 ** 20} MiB, once it is unzipped. ${SEND_LESS}`);
}
