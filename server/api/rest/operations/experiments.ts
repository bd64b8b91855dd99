import { z } from "zod";
import { findExperiment, isUnderWay, variantsOf } from "../../../domain/results/experiments/experiments.ts";
import { findingsOf } from "../../../domain/results/experiments/findings.ts";
import { standingsOf } from "../../../domain/results/experiments/standings.ts";
import { storedSummary } from "../../../domain/results/runs/summary.ts";
import { component, uuid } from "../conventions/components.ts";
import { lowerCase } from "../conventions/field-names.ts";
import { operation, type Performable } from "../conventions/operation.ts";
import { presentSummary, runSummary } from "../resources/run-summary.ts";

const estimate = z.object({ value: z.number(), low: z.number(), high: z.number() });

const standing = z.object({
  pass_rate: estimate.describe("In percent. The interval allows for any outcome of the undecided case runs."),
  undecided: z.int().describe("Case runs with no verdict."),
  cost: z.number().nullable().describe("The target's alone. Null when it is not known in full."),
  difference: estimate.nullable().describe("From the first variant, in points, corrected for all the comparisons."),
  p_value: z.number().nullable(),
  alike: z.array(z.string()).describe("The letters of those that it cannot be told apart from."),
  unbeaten: z.boolean().nullable().describe("Whether nothing beats it on both pass rate and cost. Null if unknown."),
});

const experiment = component(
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

export const EXPERIMENT_OPERATION: Performable = operation({
  name: "get_experiment",
  method: "GET",
  path: "/api/v1/experiments/{experiment_id}",
  status: 200,
  summary: "Read an experiment",
  description: "Each variant's pass rate, cost and difference from the first, and which cannot be told apart.",
  scopes: ["run:read"],
  effect: "reads",
  subject: { parameter: "experiment_id", description: "The experiment's id.", find: findExperiment },
  output: experiment,
  async handle({ caller, subject }) {
    const variants = await variantsOf(caller.db, subject);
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
      id: subject.id,
      name: subject.name,
      judge: subject.judgeName,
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
  },
});
