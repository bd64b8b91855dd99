import type { ReactNode } from "react";
import type { CoverageStatus, EvidenceFragment as Evidence } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { count } from "../ui/format.ts";
import { ShareBar } from "../ui/share-bar.tsx";

graphql(`fragment Evidence on EvidenceCounts { passing failed errored changed expired neverRun }`);

const PHRASES: Record<keyof Evidence, string> = {
  failed: "failed",
  errored: "errored",
  changed: "not run since a change",
  expired: "expired",
  neverRun: "never run",
  passing: "passing",
};

export function describeEvidence(cases: Evidence): string {
  const parts = Object.entries(PHRASES).flatMap(([kind, phrase]) => {
    const amount = cases[kind as keyof Evidence];
    return amount > 0 ? `${count(amount)} ${phrase}` : [];
  });
  return parts.join(", ") || "No test cases of its own";
}

export function EvidenceBar({ cases }: { cases: Evidence }): ReactNode {
  const shares = [
    { color: "green", amount: cases.passing },
    { color: "red", amount: cases.failed },
    { color: "violet", amount: cases.errored },
    { color: "yellow", amount: cases.changed + cases.expired },
  ];
  const total = Object.values(cases).reduce((sum, amount) => sum + amount);
  return <ShareBar label={describeEvidence(cases)} total={total} shares={shares} width={140} />;
}

/** The API counts errors as failing, since neither is a pass. Where nothing failed, the console says which it is. */
export function shownStatus({
  status,
  cases,
}: {
  status: CoverageStatus;
  cases: Pick<Evidence, "failed">;
}): CoverageStatus | "ERRORED" {
  return status === "FAILING" && cases.failed === 0 ? "ERRORED" : status;
}
