import type { Risk, Target } from "../../../platform/db/client.ts";
import type { CaseStanding } from "../coverage/evidence.ts";
import type { GatheredEvidence } from "./evidence.ts";

export type BlockerReason = Exclude<CaseStanding, "PASSING"> | "NO_CASES";

/** One thing that is in the way of a promotion. */
export interface Blocker {
  target: Target;
  /** Null when it is the target's own cases. */
  suiteId: string | null;
  reason: BlockerReason;
  message: string;
}

const UNGATED: readonly Risk[] = ["LOW", "MEDIUM"];

const SHORTFALLS = [
  ["FAILED", "failed"],
  ["ERRORED", "errored"],
  ["CHANGED", "did not run since the last change"],
  ["EXPIRED", "last passed more than 90 days ago"],
  ["NEVER_RUN", "never ran"],
] as const;

/** The copy's risk counts too, so that lowering the original's cannot put untested work in place of a high-risk copy. */
export function isGated(target: Target, copy: Target | null): boolean {
  return [target, copy].some((each) => each && !UNGATED.includes(each.risk));
}

/** What keeps a gated target from being promoted. A suite with no enabled case holds nothing back. */
export function blockersOf({ target, evidence, examples }: GatheredEvidence): Blocker[] {
  const subject = `The ${target.kind.toLowerCase()} "${target.name}"`;
  const blockers: Blocker[] = [];
  const block = (reason: BlockerReason, suiteId: string | null, problem: string) =>
    blockers.push({ target, suiteId, reason, message: `${subject} ${problem}.` });

  if (evidence.status === "NO_CASES") block("NO_CASES", null, "has no enabled test case of its own");
  for (const [reason, phrase] of SHORTFALLS) {
    const count = evidence.cases[reason];
    if (count > 0) block(reason, null, `has ${casesThat(phrase, count, examples[reason] ?? [])}`);
    for (const suite of evidence.suites) {
      if (suite.standing === reason) block(reason, suite.id, `has a suite that ${phrase}: "${suite.name}"`);
    }
  }
  return blockers;
}

function casesThat(phrase: string, count: number, names: string[]): string {
  const amount = count === 1 ? "a case" : `${count.toLocaleString("en")} cases`;
  const more = count > names.length ? " and more" : "";
  return `${amount} that ${phrase}: ${names.map((name) => `"${name}"`).join(", ")}${more}`;
}
