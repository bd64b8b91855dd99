import { SetupError } from "../../platform/core/errors.ts";
import type { GateInput } from "../generated/graphql.ts";
import { readSnapshot } from "./baseline-file.ts";
import type { EvalFlags, Labels } from "./command.ts";

/** The report that `--baseline` names, if it names one. */
export function baselinePath({ baseline }: EvalFlags): string | null {
  return typeof baseline === "string" && !/^[\da-f-]{36}$/i.test(baseline) ? baseline : null;
}

export function gateInputOf(flags: EvalFlags): GateInput {
  const { baseline, threshold: passThreshold, maxRegression, strict } = flags;
  const failOn = flags.failOn === "significant" ? "SIGNIFICANT" : undefined;
  if (!baseline && (maxRegression !== undefined || failOn)) {
    const flag = failOn ? "--fail-on" : "--max-regression";
    throw new SetupError(`${flag} needs a --baseline to measure from, such as --baseline branch=main.`);
  }
  if (!baseline && passThreshold === 0) {
    throw new SetupError("--threshold 0 leaves the verdict to a baseline, so it needs a --baseline.");
  }
  const policy = { passThreshold, maxRegression, failOn, strict } as const;
  const path = baselinePath(flags);
  if (path !== null) return { ...policy, baselineSnapshot: readSnapshot(path) };
  return typeof baseline === "string" ? { ...policy, baselineId: baseline } : { ...policy, baselineLabels: baseline };
}

export function noBaseline(name: string, wanted: Labels): string {
  const labels = Object.entries(wanted).map((pair) => pair.join("="));
  return `No baseline: no whole run of "${name}" with ${labels.join(" and ")} has passed or failed. Make one with --label ${labels.join(" --label ")}.`;
}
