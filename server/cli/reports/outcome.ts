import type { ExperimentResult, Standing } from "../runs/experiment.ts";
import type { Comparison, Outcome } from "../runs/gate.ts";
import type { Results } from "../runs/results.ts";

export const EXIT_CODES = { PASSED: 0, FAILED: 1, REGRESSED: 1, INCONCLUSIVE: 2, CANCELLED: 2 } as const;

/** All that a report is made from. */
export interface Report extends Results {
  outcome: Outcome;
  comparison: Comparison | null;
  /** Read only for the JSON report. */
  snapshot?: unknown;
}

export interface ExperimentReport {
  outcome: Outcome;
  experiment: ExperimentResult;
  variants: (Report & { standing: Standing })[];
}
