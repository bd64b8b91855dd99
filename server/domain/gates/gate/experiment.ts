import { counted } from "../../../platform/core/words.ts";
import type { VariantWithRun } from "../../results/experiments/experiments.ts";
import { stopReason } from "../../results/runs/max-cost.ts";
import type { Caller } from "../../workspaces/caller.ts";
import type { Decision } from "./decide.ts";
import { gateOf } from "./gate.ts";

/**
 * An experiment has passed if any variant has, and has failed only if all have, unless the money ran out before all
 * were tried. The runs must have ended.
 */
export async function experimentGate(caller: Caller, variants: VariantWithRun[], strict: boolean): Promise<Decision> {
  const verdicts: Decision["verdict"][] = [];
  for (const { run } of variants) verdicts.push((await gateOf(caller, run, { strict })).verdict);
  const stoppedBy = variants.find(({ run }) => run.stoppedBy)?.run.stoppedBy;
  if (stoppedBy)
    return { verdict: "INCONCLUSIVE", reason: `${stopReason(stoppedBy)} Not every variant was tried in full.` };
  const passing = variants.filter((_, place) => verdicts[place] === "PASSED").map(({ letter }) => letter);
  if (passing.length > 0) {
    const reason = `${passing.length} of ${counted(variants.length, "variant")} passed: ${passing.join(", ")}.`;
    return { verdict: "PASSED", reason };
  }
  if (verdicts.every((verdict) => verdict === "FAILED")) return { verdict: "FAILED", reason: "Every variant failed." };
  return verdicts.includes("CANCELLED")
    ? { verdict: "CANCELLED", reason: "It was cancelled before any variant had passed." }
    : { verdict: "INCONCLUSIVE", reason: "No variant passed, but some have errors or warnings in place of a verdict." };
}
