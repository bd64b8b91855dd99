import { z } from "zod";
import { invalidField, Refusal } from "../../../platform/core/errors.ts";
import { parse, withDefault } from "../../../platform/core/input.ts";
import type { Run } from "../../../platform/db/client.ts";
import { type Comparison, compareFinished } from "../../results/comparisons/compare.ts";
import { compareMetrics } from "../../results/comparisons/metrics.ts";
import { type Baseline, snapshotInput } from "../../results/comparisons/snapshot.ts";
import { planOf } from "../../results/runs/plan.ts";
import { runWarnings } from "../../results/runs/run-warnings.ts";
import { findRun } from "../../results/runs/runs.ts";
import { labelsInput } from "../../results/runs/start.ts";
import { type RunSummary, storedSummary } from "../../results/runs/summary.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { compareWithNewest, unfitAsBaseline } from "./baseline.ts";
import { type Decision, decideGate, type GateFacts } from "./decide.ts";

const gateInput = z.strictObject({
  baselineId: withDefault(z.string().nullable(), null),
  baselineLabels: withDefault(labelsInput.nullable(), null),
  baselineSnapshot: withDefault(snapshotInput.nullable(), null),
  passThreshold: withDefault(z.number().min(0).max(100).nullable(), null),
  failOn: withDefault(z.enum(["DROP", "SIGNIFICANT"]), "DROP"),
  maxRegression: withDefault(z.number().min(0).max(100).nullable(), null),
  strict: withDefault(z.boolean(), false),
});

export interface Gate extends Decision {
  /** Null when no baseline was asked for, or none could be used. */
  comparison: Comparison | null;
}

/** Holds a finished run against its own threshold and, if one is asked for, against a baseline. */
export async function gateOf(caller: Caller, run: Run, input: unknown): Promise<Gate> {
  requireScope(caller, "run:read");
  const asked = parse(gateInput, input);
  const { maxRegression, failOn, strict } = asked;
  const baselines = [asked.baselineId, asked.baselineLabels, asked.baselineSnapshot].filter((given) => given !== null);
  if (baselines.length > 1)
    throw invalidField("baselineId", "Give only one of this, baselineLabels and baselineSnapshot.");
  if (baselines.length === 0 && (maxRegression !== null || failOn === "SIGNIFICANT")) {
    throw invalidField(maxRegression === null ? "failOn" : "maxRegression", "Needs a baseline to measure from.");
  }
  if (baselines.length === 0 && asked.passThreshold === 0) {
    throw invalidField("passThreshold", "0 leaves the verdict to a baseline, so it needs one.");
  }
  const summary = storedSummary(run);
  if (!summary) throw new Refusal("CONFLICT", "This run has not finished. Wait for it, or cancel it.");

  const found = run.status === "CANCELLED" ? null : await findBaseline(caller, run, asked);
  const comparison = found && "unusable" in found ? null : found;
  const ofComparison = strict && comparison ? (await compareMetrics(caller, comparison)).warnings : [];
  const warningCount = (await runWarnings(caller.db, run)).length + ofComparison.length;
  const policy = {
    passThreshold: asked.passThreshold ?? planOf(run).passThreshold,
    maxRegression: maxRegression ?? 0,
    failOn,
    strict,
  };
  // With the run's own threshold waived, nothing else would look at the cases that the baseline lacks.
  const unpairedMisses = asked.passThreshold === 0 ? comparison?.unpairedMisses : 0;
  return { ...decideGate({ ...factsOf(run, summary, found), warningCount, unpairedMisses }, policy), comparison };
}

type Found = Comparison | { unusable: string } | null;

export function factsOf(
  { total, passed, errored, cancelled, stoppedBy }: Run,
  { mustPass }: RunSummary,
  found: Found,
): GateFacts {
  const own = { total, passed, errored, cancelled, stoppedBy, mustPass, warningCount: 0 };
  if (!found || "unusable" in found) return { ...own, baseline: found };
  return { ...own, baseline: found.change ?? { unusable: "The baseline has no case in common with this run." } };
}

async function findBaseline(
  caller: Caller,
  run: Run,
  { baselineId: id, baselineLabels: labels, baselineSnapshot: snapshot }: z.output<typeof gateInput>,
): Promise<Found> {
  if (labels) {
    return (await compareWithNewest(caller.db, run, labels)) ?? { unusable: "No baseline was found to compare with." };
  }
  if (id === null) return snapshot && compareIfFit(caller, snapshot, run);
  const baseline = await findRun(caller, id).catch((error) => {
    if (error instanceof Refusal && error.code === "NOT_FOUND") return null;
    throw error;
  });
  return baseline ? compareIfFit(caller, baseline, run) : { unusable: "No baseline was found to compare with." };
}

async function compareIfFit({ db }: Caller, baseline: Baseline, run: Run): Promise<Found> {
  const unusable = unfitAsBaseline(baseline, run);
  return unusable ? { unusable } : compareFinished(db, { baseline, candidate: run });
}
