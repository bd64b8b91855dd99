import { z } from "zod";
import { compareRuns, countOf } from "../../../domain/results/comparisons/compare.ts";
import { type CaseChange, LEFT_OUT, listComparedCases } from "../../../domain/results/comparisons/pairs.ts";
import { listRuns } from "../../../domain/results/runs/runs.ts";
import { name } from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { component, estimate, uuid } from "../conventions/components.ts";
import { lowerCase } from "../conventions/field-names.ts";
import { operation, type Performable } from "../conventions/operation.ts";
import { listed, pageEnd, pageQuery } from "../conventions/paging.ts";
import { EVAL_RUN } from "../conventions/subjects.ts";
import { evalRun, presentEvalRuns } from "../resources/eval-run.ts";
import { gateQuery } from "../resources/gate.ts";

const CHANGES = {
  broken: ["BROKEN"],
  fixed: ["FIXED"],
  unclear: ["UNCLEAR"],
  left_out: LEFT_OUT,
} as const satisfies Record<string, readonly CaseChange[]>;

const comparedCase = z.object({
  key: z.string(),
  name: z.string(),
  baseline_run_ids: z.array(uuid).describe("Its trials in the baseline, for `get_test_run`."),
  candidate_run_ids: z.array(uuid).describe("Its trials in this run."),
});

const comparison = component(
  "Comparison",
  z.object({
    verdict: z.enum(["regressed", "improved", "no_clear_change", "inconclusive"]),
    baseline_pass_rate: z.number().nullable().describe("In percent, over the cases that both runs have."),
    candidate_pass_rate: z.number().nullable(),
    pass_rate_change: estimate.nullable().describe("In points, with its 95% interval."),
    p_value: z.number(),
    counts: z.object({
      paired: z.int(),
      broken: z.int(),
      fixed: z.int(),
      unclear: z.int().describe("Errored or cancelled in either run."),
      left_out: z.int().describe("Edited, or in only one run."),
    }),
    cases: z.array(comparedCase).describe("Those that `show` asks for."),
    ...pageEnd,
  }),
);

export const COMPARISON_OPERATIONS: Performable[] = [
  operation({
    name: "list_eval_runs",
    method: "GET",
    path: "/api/v1/eval_runs",
    status: 200,
    summary: "List eval runs",
    description: "The workspace's runs of suites, files and targets, newest first.",
    scopes: ["run:read"],
    effect: "reads",
    query: {
      label: gateQuery.baseline_label.describe("NAME=VALUE, such as branch=main: only runs that have it."),
      name: name.optional().describe("Only runs with exactly this name."),
      ...pageQuery,
    },
    output: z.object({ eval_runs: z.array(evalRun), ...pageEnd }),
    bare: "eval_runs",
    async handle({ caller, defaultLimit, input: { label, name, limit, after } }) {
      const labels = label ? Object.fromEntries([label.split(/=(.*)/s)]) : null;
      const { items, ...end } = await listed(
        { limit: limit ?? Math.min(defaultLimit, LIMITS.defaultPageSize), after },
        (page) => listRuns(caller, { labels, name }, page),
        (rows) => presentEvalRuns(caller, rows),
      );
      return { eval_runs: items, ...end };
    },
  }),
  operation({
    name: "compare_eval_runs",
    method: "GET",
    path: "/api/v1/eval_runs/{eval_run_id}/comparison",
    status: 200,
    summary: "Compare an ended run with a baseline",
    description: "The change in pass rate, whether chance explains it, and the cases that broke.",
    scopes: ["run:read"],
    effect: "reads",
    subject: EVAL_RUN,
    query: {
      baseline_id: z.string().describe("The eval run to compare with."),
      show: z.enum(["broken", "fixed", "unclear", "left_out"]).optional().describe("The default is `broken`."),
      ...pageQuery,
    },
    output: comparison,
    async handle({ caller, subject, defaultLimit, input: { baseline_id: baselineId, show = "broken", limit, after } }) {
      const compared = await compareRuns(caller, baselineId, subject.id);
      const { items, ...end } = await listed(
        { limit: limit ?? Math.min(defaultLimit, LIMITS.defaultPageSize), after },
        (page) => listComparedCases(caller, compared, CHANGES[show], page),
        (rows) =>
          rows.map(({ key, name, baselineIds, candidateIds }) => ({
            key,
            name,
            baseline_run_ids: baselineIds,
            candidate_run_ids: candidateIds,
          })),
      );
      const count = (group: keyof typeof CHANGES) => countOf(compared, CHANGES[group]);
      return {
        verdict: lowerCase(compared.verdict),
        baseline_pass_rate: compared.baselinePassRate,
        candidate_pass_rate: compared.candidatePassRate,
        pass_rate_change: compared.passRateChange,
        p_value: compared.pValue,
        counts: {
          paired: compared.pairedCount,
          broken: count("broken"),
          fixed: count("fixed"),
          unclear: count("unclear"),
          left_out: count("left_out"),
        },
        cases: items,
        ...end,
      };
    },
  }),
];
