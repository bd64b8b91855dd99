import { z } from "zod";
import { gateOf } from "../../../domain/gates/gate/gate.ts";
import { cancelRun } from "../../../domain/lifecycle/runs/stop.ts";
import { waitForRun } from "../../../domain/results/runs/follow.ts";
import { listCaseRuns, listRuns } from "../../../domain/results/runs/runs.ts";
import { startRun } from "../../../domain/results/runs/start.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { conceptFields } from "../conventions/field-names.ts";
import { operation, type Performable } from "../conventions/operation.ts";
import { listed, pageEnd, pageQuery } from "../conventions/paging.ts";
import { EVAL_RUN, SUITE } from "../conventions/subjects.ts";
import { evalRun, presentEvalRun, presentEvalRuns } from "../resources/eval-run.ts";
import { gate, gateQuery, presentGate } from "../resources/gate.ts";
import { runSuiteBody, waitQuery } from "../resources/run-options.ts";
import { statusesShownAs, testRun, testRunBatches, testRunStatus } from "../resources/test-run.ts";

export const EVAL_RUN_OPERATIONS: Performable[] = [
  operation({
    name: "run_eval_suite",
    method: "POST",
    path: "/api/v1/eval_suites/{eval_suite_id}/runs",
    status: 202,
    summary: "Run a suite",
    description:
      "Runs the suite's enabled cases against its target, and answers at once unless `wait_seconds` is given. " +
      "`get_eval_run` reads the verdict later. The target and the judge are really called.",
    scopes: ["run:write"],
    effect: "runs",
    subject: SUITE,
    query: waitQuery,
    body: runSuiteBody,
    output: evalRun,
    async handle({ caller, signal, subject, input: { wait_seconds: seconds, ...options } }) {
      const run = await startRun(caller, { suiteId: subject.id }, conceptFields(options));
      return presentEvalRun(caller, seconds ? await waitForRun(caller, run.id, seconds, signal) : run);
    },
  }),
  operation({
    name: "get_eval_suite_runs",
    method: "GET",
    path: "/api/v1/eval_suites/{eval_suite_id}/runs",
    status: 200,
    summary: "List a suite's runs",
    description: "The history of a suite, newest first, with each run's verdict and pass rate.",
    scopes: ["run:read"],
    effect: "reads",
    subject: SUITE,
    query: pageQuery,
    output: z.object({ eval_runs: z.array(evalRun), ...pageEnd }),
    bare: "eval_runs",
    async handle({ caller, subject, defaultLimit, input: { limit, after } }) {
      const { items, ...end } = await listed(
        { limit: limit ?? Math.min(defaultLimit, LIMITS.defaultPageSize), after },
        (page) => listRuns(caller, { suiteId: subject.id }, page),
        (rows) => presentEvalRuns(caller, rows),
      );
      return { eval_runs: items, ...end };
    },
  }),
  operation({
    name: "get_eval_run",
    method: "GET",
    path: "/api/v1/eval_runs/{eval_run_id}",
    status: 200,
    summary: "Read an eval run",
    description: "Its progress and, once it has ended, its verdict and figures. `get_eval_run_results` has each case.",
    scopes: ["run:read"],
    effect: "reads",
    subject: EVAL_RUN,
    query: waitQuery,
    output: evalRun,
    handle: async ({ caller, signal, subject, input: { wait_seconds: seconds } }) =>
      presentEvalRun(caller, seconds ? await waitForRun(caller, subject.id, seconds, signal) : subject),
  }),
  operation({
    name: "get_eval_run_results",
    method: "GET",
    path: "/api/v1/eval_runs/{eval_run_id}/results",
    status: 200,
    summary: "List an eval run's results",
    description: "Each case's answer, scores and reasons. Ask for the status `failed` to learn what went wrong.",
    scopes: ["run:read"],
    effect: "reads",
    subject: EVAL_RUN,
    query: { status: testRunStatus.optional().describe("Only those with this status."), ...pageQuery },
    output: z.object({ runs: z.array(testRun), ...pageEnd }),
    bare: "runs",
    async handle({ caller, subject, defaultLimit, input: { status, limit, after } }) {
      const { items, ...end } = await listed(
        { limit: limit ?? Math.min(defaultLimit, LIMITS.defaultPageSize), after },
        (page) => listCaseRuns(caller, subject, { statuses: status && statusesShownAs(status) }, page),
        (rows) => testRunBatches(caller, rows),
      );
      return { runs: items, ...end };
    },
  }),
  operation({
    name: "get_eval_run_gate",
    method: "GET",
    path: "/api/v1/eval_runs/{eval_run_id}/gate",
    status: 200,
    summary: "Decide whether an ended run lets a change through",
    description: "Holds it against its threshold and any baseline, as `proofrun eval` does.",
    scopes: ["run:read"],
    effect: "reads",
    subject: EVAL_RUN,
    query: gateQuery,
    output: gate,
    async handle({ caller, subject, input }) {
      const { baseline_id: baselineId, baseline_label: label, max_regression: maxRegression } = input;
      const strict = String(input.strict) === "true";
      const baselineLabels = label && Object.fromEntries([label.split(/=(.*)/s)]);
      const policy = {
        maxRegression,
        strict,
        failOn: input.fail_on?.toUpperCase(),
        passThreshold: input.pass_threshold,
      };
      return presentGate(await gateOf(caller, subject, { baselineId, baselineLabels, ...policy }));
    },
  }),
  operation({
    name: "cancel_eval_run",
    method: "POST",
    path: "/api/v1/eval_runs/{eval_run_id}/cancel",
    status: 200,
    summary: "Cancel an eval run",
    description: "Stops it and its calls in flight, and keeps the results that are in. An ended run stays as it is.",
    scopes: ["run:write"],
    effect: "overwrites",
    subject: EVAL_RUN,
    output: evalRun,
    handle: async ({ caller, subject }) => presentEvalRun(caller, await cancelRun(caller, subject.id)),
  }),
];
