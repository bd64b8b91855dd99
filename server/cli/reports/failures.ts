import type { CaseResult } from "../runs/results.ts";
import type { Report } from "./outcome.ts";

const FAILURES_SHOWN = 20;

export interface FailureSection {
  title: string;
  total: number;
  shown: CaseResult[];
}

/** The cases that the change broke come first, one failed trial of each, and other failures get the room that is left. */
export function failureSections({ run, caseRuns, comparison }: Report): FailureSection[] {
  const failed = caseRuns.filter(({ status }) => status === "FAILED");
  const brokenKeys = new Set(comparison?.brokenCases.nodes.map(({ key }) => key));
  const broken = [...brokenKeys].slice(0, FAILURES_SHOWN).flatMap((key) => failed.find((it) => it.key === key) ?? []);
  const others = failed.filter(({ key }) => !brokenKeys.has(key));
  return [
    { title: "Newly broken", total: comparison?.brokenCount ?? 0, shown: broken },
    {
      title: brokenKeys.size > 0 ? "Other failures" : "Failed",
      total: run.counts.failed - (failed.length - others.length),
      shown: others.slice(0, FAILURES_SHOWN - broken.length),
    },
  ];
}
