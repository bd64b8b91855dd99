import { z } from "zod";
import { findExperiment } from "../../../domain/results/experiments/experiments.ts";
import { startExperiment } from "../../../domain/results/experiments/start.ts";
import { conceptFields } from "../conventions/field-names.ts";
import { operation, type Performable } from "../conventions/operation.ts";
import { caseOwnerBody, caseOwnerOf } from "../resources/case-owner.ts";
import { experiment, presentExperiment } from "../resources/experiment.ts";
import { runSuiteBody, waitQuery } from "../resources/run-options.ts";

const variant = z.strictObject({
  name: z.string(),
  workflow_target_id: z.string().nullish().describe("Another target than the cases' own."),
  version_id: z.string().nullish().describe("The default is the live version."),
  model_id: z.string().nullish().describe("In place of the version's model."),
  instructions: z.string().nullish().describe("In place of its instructions."),
});

const { version_id: _, ...runOptions } = runSuiteBody;

export const EXPERIMENT_OPERATIONS: Performable[] = [
  operation({
    name: "start_experiment",
    method: "POST",
    path: "/api/v1/experiments",
    status: 202,
    summary: "Compare models, prompts or versions on stored cases",
    description: "Runs a suite's or a target's cases on each variant, with one judge. It changes no target.",
    scopes: ["run:write", "target:read"],
    effect: "runs",
    query: waitQuery,
    body: {
      ...caseOwnerBody,
      variants: z.array(variant).describe("From 2 to 20. Differences are from the first."),
      model_id: z.string().nullish().describe("The judge. The default is the suite's, or the first variant's model."),
      ...runOptions,
    },
    output: experiment,
    async handle({
      input: { wait_seconds: seconds, eval_suite_id, workflow_target_id, variants, ...fields },
      ...call
    }) {
      const owner = caseOwnerOf({ eval_suite_id, workflow_target_id });
      const given = variants.map(({ model_id: modelId, ...rest }) => ({ ...conceptFields(rest), modelId }));
      const started = await startExperiment(call.caller, { ...conceptFields(fields), ...owner, variants: given });
      return presentExperiment(call, started, seconds);
    },
  }),
  operation({
    name: "get_experiment",
    method: "GET",
    path: "/api/v1/experiments/{experiment_id}",
    status: 200,
    summary: "Read an experiment",
    description: "Each variant's pass rate, cost and difference from the first, and which cannot be told apart.",
    scopes: ["run:read"],
    effect: "reads",
    subject: { parameter: "experiment_id", description: "The experiment's id.", find: findExperiment },
    query: waitQuery,
    output: experiment,
    handle: ({ subject, input, ...call }) => presentExperiment(call, subject, input.wait_seconds),
  }),
];
