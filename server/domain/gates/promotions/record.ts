import { columnDecoder, type Promotion, type Risk, type TargetKind } from "../../../platform/db/client.ts";
import type { TargetCoverage } from "../coverage/coverage.ts";
import type { SuiteEvidence } from "../coverage/suite-evidence.ts";

/** Something as it was called at the time. It may since have been renamed or deleted. */
export interface Named {
  id: string;
  name: string;
}

export interface SuiteSummary extends Named {
  standing: SuiteEvidence["standing"];
  runId: string | null;
  /** In percent, like the threshold. */
  passRate: number | null;
  passThreshold: number;
}

/** What vouches for one target's live version. It holds values and not references, so deletion cannot change it. */
export interface EvidenceSummary extends Omit<TargetCoverage, "target"> {
  /** Shown because disabling a failing case takes it out of the gate's sight. */
  disabledCases: number;
  /** The newest of the runs that are its cases' evidence. */
  runIds: string[];
  suites: SuiteSummary[];
}

export type CopyOutcome = "CREATED" | "UPDATED" | "UNCHANGED" | "HELD";

export interface PromotedTarget extends Named {
  kind: TargetKind;
  risk: Risk;
  gated: boolean;
  versionNumber: number;
  revision: string | null;
  evidence: EvidenceSummary;
  copyId: string;
  copyVersionNumber: number;
  outcome: CopyOutcome;
}

/** What a promotion keeps of itself. */
export interface PromotionRecord {
  target: Named;
  copyId: string;
  from: Named;
  to: Named;
  reason: string | null;
  /** Each after those that it depends on, so the promoted target is the last. */
  targets: PromotedTarget[];
}

const decodeRecord = columnDecoder<PromotionRecord>();

export function recordOf(promotion: Pick<Promotion, "record">): PromotionRecord {
  return decodeRecord(promotion.record);
}
