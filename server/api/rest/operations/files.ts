import { z } from "zod";
import { importTestCases } from "../../../domain/files/case-files/import.ts";
import { runFileWithoutRunner } from "../../../domain/files/suite-files/without-runner.ts";
import { waitForRun } from "../../../domain/results/runs/follow.ts";
import { at } from "../../../platform/core/errors.ts";
import { jsonObject } from "../../../platform/core/input.ts";
import { component } from "../conventions/components.ts";
import { conceptFields } from "../conventions/field-names.ts";
import { operation, type Performable } from "../conventions/operation.ts";
import { caseOwnerBody, caseOwnerOf } from "../resources/case-owner.ts";
import { evalRun, presentEvalRun } from "../resources/eval-run.ts";
import { experiment, presentExperiment } from "../resources/experiment.ts";
import { runSuiteBody, waitQuery } from "../resources/run-options.ts";

const FILE =
  "The suite file as JSON, with any case or instruction files that it names filled in. Name the workspace's models, " +
  'and leave out `models` that need a key. Example: {"name": "Support", "target": {"instructions": "Be brief."}, ' +
  '"matrix": {"model": ["small", "big"]}, "metrics": ["GEval"], "cases": [{"input": "Hi", "expectedOutput": "Hello"}]}. ' +
  "`target` may also be a stored target's name.";

const { version_id: _, ...runOptions } = runSuiteBody;
const columnMapping = z.strictObject({ column: z.string(), field: z.string() });

const caseImport = component(
  "TestCaseImport",
  z.object({
    dry_run: z.boolean().describe("Whether nothing was stored."),
    total: z.int().describe("The cases in the file."),
    created: z.int(),
    updated: z.int(),
    unchanged: z.int(),
    mapping: z.array(z.object(columnMapping.shape)).describe("Where each column went."),
    warnings: z.array(z.string()).describe("What was guessed, changed or could not be carried over."),
  }),
);

export const FILE_OPERATIONS: Performable[] = [
  operation({
    name: "run_suite_file",
    method: "POST",
    path: "/api/v1/suite_file_runs",
    status: 202,
    summary: "Run a suite file",
    description:
      "Gives an `eval_run`, or with `matrix` or `variants`, an `experiment`. It changes no suite or target. " +
      "It reads no file and runs no code: for an agent with `module` or `command`, run `proofrun eval` in a shell.",
    scopes: ["run:write"],
    effect: "runs",
    query: waitQuery,
    body: { file: jsonObject.describe(FILE), ...runOptions },
    output: z.object({ eval_run: evalRun.nullable(), experiment: experiment.nullable() }),
    async handle({ input: { file, wait_seconds: seconds, ...options }, ...call }) {
      const { caller, signal } = call;
      const { run, experiment } = await at("file", runFileWithoutRunner(caller, file, options));
      if (experiment) return { eval_run: null, experiment: await presentExperiment(call, experiment, seconds) };
      const latest = seconds ? await waitForRun(caller, run.id, seconds, signal) : run;
      return { eval_run: await presentEvalRun(caller, latest), experiment: null };
    },
  }),
  operation({
    name: "import_test_cases",
    method: "POST",
    path: "/api/v1/test_case_imports",
    status: 200,
    summary: "Import a file of test cases",
    description: "Adds its cases and overwrites those with the same keys, all or none. Try `dry_run` first.",
    scopes: ["test_case:write"],
    effect: "overwrites",
    body: {
      ...caseOwnerBody,
      file_name: z.string().describe("Only its extension counts: csv, tsv, xlsx, json, jsonl or yaml."),
      text: z.string().nullish().describe("The file's text."),
      base64: z.string().nullish().describe("Its bytes, in place of `text`."),
      mapping: z.array(columnMapping).nullish().describe("The field for each column that its name does not give away."),
      sheet: z.string().nullish().describe("The sheet of a workbook."),
      default_metrics: z.array(z.string()).nullish().describe("For cases that name no metric."),
      answers: z.enum(["GOOD", "BAD"]).nullish().describe("What the answers in a log of conversations are."),
      files: z
        .array(z.strictObject({ path: z.string(), text: z.string() }))
        .nullish()
        .describe("What a promptfoo config's file:// references name."),
      dry_run: z.boolean().nullish().describe("Report what would change, and store nothing."),
    },
    output: caseImport,
    async handle({ caller, input }) {
      const { eval_suite_id, workflow_target_id, file_name: fileName, ...options } = input;
      const owner = caseOwnerOf({ eval_suite_id, workflow_target_id });
      const done = await importTestCases(caller, owner, { fileName, ...conceptFields(options) });
      const { dryRun, total, created, updated, unchanged, mapping, warnings } = done;
      return { dry_run: dryRun, total, created, updated, unchanged, mapping, warnings };
    },
  }),
];
