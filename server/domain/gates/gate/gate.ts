import { z } from "zod";
import { invalidField, Refusal } from "../../../platform/core/errors.ts";
import { parse, withDefault } from "../../../platform/core/input.ts";
import type { Run } from "../../../platform/db/client.ts";
import { type Comparison, compareFinished } from "../../results/comparisons/compare.ts";
import { compareMetrics } from "../../results/comparisons/metrics.ts";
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
  const { baselineId, baselineLabels, maxRegression, strict } = parse(gateInput, input);
  if (baselineId !== null && baselineLabels) throw invalidField("baselineId", "Give this or baselineLabels, not both.");
  if (maxRegression !== null && baselineId === null && !baselineLabels) {
    throw invalidField("maxRegression", "Needs a baseline to measure from.");
  }
  const summary = storedSummary(run);
  if (!summary) throw new Refusal("CONFLICT", "This run has not finished. Wait for it, or cancel it.");

  const found = run.status === "CANCELLED" ? null : await findBaseline(caller, run, baselineId, baselineLabels);
  const comparison = found && "unusable" in found ? null : found;
  const ofComparison = strict && comparison ? (await compareMetrics(caller, comparison)).warnings : [];
  const warningCount = (await runWarnings(caller.db, run)).length + ofComparison.length;
  const policy = { passThreshold: planOf(run).passThreshold, maxRegression: maxRegression ?? 0, strict };
  return { ...decideGate({ ...factsOf(run, summary, found), warningCount }, policy), comparison };
}

type Found = Comparison | { unusable: string } | null;

export function factsOf({ total, passed, errored, cancelled }: Run, { mustPass }: RunSummary, found: Found): GateFacts {
  const own = { total, passed, errored, cancelled, mustPass, warningCount: 0 };
  if (!found || "unusable" in found) return { ...own, baseline: found };
  return { ...own, baseline: found.change ?? { unusable: "The baseline has no case in common with this run." } };
}

async function findBaseline(
  caller: Caller,
  run: Run,
  id: string | null,
  labels: Record<string, string> | null,
): Promise<Found> {
  if (labels) {
    return (await compareWithNewest(caller.db, run, labels)) ?? { unusable: "No baseline was found to compare with." };
  }
  if (id === null) return null;
  const baseline = await findRun(caller, id).catch((error) => {
    if (error instanceof Refusal && error.code === "NOT_FOUND") return null;
    throw error;
  });
  if (!baseline) return { unusable: "No baseline was found to compare with." };
  const unusable = unfitAsBaseline(baseline, run);
  return unusable ? { unusable } : compareFinished(caller.db, { baseline, candidate: run });
}
