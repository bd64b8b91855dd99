import type { FaultInfo } from "../../../platform/core/fault.ts";
import type { Warning } from "../../../platform/core/warning.ts";
import { type CaseRun, columnDecoder } from "../../../platform/db/client.ts";

const decodeError = columnDecoder<FaultInfo | null>();
const decodeWarnings = columnDecoder<Warning[] | null>();

export function errorOf(caseRun: Pick<CaseRun, "error">): FaultInfo | null {
  return decodeError(caseRun.error);
}

export function warningsOf(caseRun: Pick<CaseRun, "warnings">): Warning[] {
  return decodeWarnings(caseRun.warnings) ?? [];
}
