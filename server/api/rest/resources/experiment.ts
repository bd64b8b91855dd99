import { z } from "zod";
import { isUnderWay, variantsOf } from "../../../domain/results/experiments/experiments.ts";
import { findingsOf } from "../../../domain/results/experiments/findings.ts";
import { standingsOf } from "../../../domain/results/experiments/standings.ts";
import { waitForRun } from "../../../domain/results/runs/follow.ts";
import { storedSummary } from "../../../domain/results/runs/summary.ts";
import type { Experiment } from "../../../platform/db/client.ts";
import { component, estimate, uuid } from "../conventions/components.ts";
import { lowerCase } from "../conventions/field-names.ts";
import type { Call } from "../conventions/operation.ts";
import { presentSummary, runSummary } from "./run-summary.ts";

const standing = z.object({
  pass_rate: estimate.describe("In percent. The interval allows for any outcome of the undecided case runs."),
  undecided: z.int().describe("Case runs with no verdict."),
  cost: z.number().nullable().describe("The target's alone. Null when it is not known in full."),
  difference: estimate.nullable().describe("From the first variant, in points, corrected for all the comparisons."),
  p_value: z.number().nullable(),
  alike: z.array(z.string()).describe("The letters of those that it cannot be told apart from."),
  unbeaten: z.boolean().nullable().describe("Whether nothing beats it on both pass rate and cost. Null if unknown."),
});

export const experiment = component(
  "Experiment",
  z.object({
    id: uuid,
    name: z.string(),
    judge: z.string().nullable().describe("The model that judges every variant."),
    finished: z.boolean().describe("Until it is, there are no findings or standings."),
    findings: z.array(z.string()).describe("What the results come to."),
    variants: z.array(
      z.object({
        letter: z.string(),
        name: z.string(),
        run_id: uuid,
        status: z.enum(["running", "passed", "failed", "errored", "cancelled"]),
        standing: standing.nullable(),
        summary: runSummary.nullable(),
      }),
    ),
  }),
);

/** The experiment once it has finished, or as it stands after `waitSeconds`. */
export async function presentExperiment(
  { caller, signal }: Call,
  row: Experiment,
  waitSeconds?: number,
): Promise<z.input<typeof experiment>> {
  if (waitSeconds) {
    const running = (await variantsOf(caller.db, row)).filter(({ run }) => run.status === "RUNNING");
    await Promise.all(running.map(({ runId }) => waitForRun(caller, runId, waitSeconds, signal)));
  }
  const variants = await variantsOf(caller.db, row);
  const finished = !isUnderWay(variants);
  const standings = finished ? await standingsOf(caller.db, variants) : [];
  const presented = standings.map(({ passRate, undecided, cost, difference, pValue, alike, isUnbeaten }) => ({
    pass_rate: passRate,
    undecided,
    cost,
    difference,
    p_value: pValue,
    alike,
    unbeaten: isUnbeaten,
  }));
  return {
    id: row.id,
    name: row.name,
    judge: row.judgeName,
    finished,
    findings: findingsOf(standings),
    variants: variants.map(({ letter, name, run }, place) => {
      const summary = storedSummary(run);
      return {
        letter,
        name,
        run_id: run.id,
        status: lowerCase(run.status),
        standing: presented[place] ?? null,
        summary: summary && presentSummary(summary),
      };
    }),
  };
}
