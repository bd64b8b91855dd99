import type { GateInput } from "../generated/graphql.ts";
import type { EvalFlags, Labels } from "./command.ts";

export function gateInputOf({ baseline, maxRegression, strict }: EvalFlags): GateInput {
  return {
    ...(typeof baseline === "string" ? { baselineId: baseline } : { baselineLabels: baseline }),
    maxRegression,
    strict,
  };
}

export function noBaseline(name: string, wanted: Labels): string {
  const labels = Object.entries(wanted).map((pair) => pair.join("="));
  return `No baseline: no whole run of "${name}" with ${labels.join(" and ")} has passed or failed. Make one with --label ${labels.join(" --label ")}.`;
}
