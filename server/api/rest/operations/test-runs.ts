import { z } from "zod";
import { waitForRun } from "../../../domain/results/runs/follow.ts";
import { getCaseRun, listCaseRuns, listHistory } from "../../../domain/results/runs/runs.ts";
import { type RunSubject, startRun } from "../../../domain/results/runs/start.ts";
import { type Caller, transaction } from "../../../domain/workspaces/caller.ts";
import { notFound } from "../../../platform/core/errors.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import type { Run, TargetKind } from "../../../platform/db/client.ts";
import { conceptFields, lowerCase } from "../conventions/field-names.ts";
import { type Call, operation, type Performable } from "../conventions/operation.ts";
import { listed, pageEnd, pageQuery, readToEnd } from "../conventions/paging.ts";
import { TEST_CASE, TEST_RUN, targetOwner } from "../conventions/subjects.ts";
import { evalRun, presentEvalRun } from "../resources/eval-run.ts";
import { runAllBody, runOneBody, waitQuery } from "../resources/run-options.ts";
import { presentTestRuns, type TestRun, testRun, testRunBatches } from "../resources/test-run.ts";

const SAFETY = "The target and the judge are really called. Where Proofrun runs the agent, no tool is executed.";

/** Starts a run and reads it: after the wait, or else before any worker can see it, so that it is always `running`. */
async function started<T>(
  { caller, signal }: Call,
  subject: RunSubject,
  { wait_seconds: seconds, ...options }: { wait_seconds?: number },
  read: (caller: Caller, run: Run) => Promise<T>,
): Promise<T> {
  const start = (caller: Caller) => startRun(caller, subject, conceptFields(options));
  if (!seconds) return transaction(caller, async (caller) => read(caller, await start(caller)));
  return read(caller, await waitForRun(caller, (await start(caller)).id, seconds, signal));
}

function only([run]: TestRun[]): TestRun {
  if (!run) throw notFound("run");
  return run;
}

function runAll(kind: TargetKind): Performable {
  const word = lowerCase(kind);
  return operation({
    name: `run_${word}_test_cases`,
    method: "POST",
    path: `/tests/${word}s/{${word}_id}/test-cases/run`,
    status: 202,
    summary: `Run all of the ${word}'s test cases`,
    description:
      "Starts one run for each enabled case, and answers at once unless `wait_seconds` is given. " +
      `The runs share an \`eval_run_id\`, which \`get_eval_run\` takes for the totals. ${SAFETY}`,
    scopes: ["run:write"],
    effect: "runs",
    subject: targetOwner(kind),
    query: waitQuery,
    body: runAllBody,
    output: z.object({
      eval_run: evalRun.describe("The verdict and the counts, over every case."),
      runs: z.array(testRun),
      next_after: pageEnd.next_after.describe("Present when there are more runs. Give it to `get_eval_run_results`."),
    }),
    bare: "runs",
    handle: (call) =>
      started(call, { targetId: call.subject.id }, call.input, async (caller, run) => {
        const { items, ...end } = await listed(
          { limit: call.defaultLimit },
          (page) => listCaseRuns(caller, run, {}, page),
          (rows) => testRunBatches(caller, rows),
        );
        const output = { eval_run: await presentEvalRun(caller, run), runs: items, ...end };
        return call.input.wait_seconds ? output : readToEnd(output);
      }),
  });
}

export const TEST_RUN_OPERATIONS: Performable[] = [
  operation({
    name: "run_test_case",
    method: "POST",
    path: "/tests/test-cases/{test_case_id}/run",
    status: 202,
    summary: "Run one test case",
    description:
      "Answers at once with the status `running`, unless `wait_seconds` is given. " +
      `\`get_test_run\` reads the result later. ${SAFETY}`,
    scopes: ["run:write"],
    effect: "runs",
    subject: TEST_CASE,
    query: waitQuery,
    body: runOneBody,
    output: testRun,
    handle(call) {
      // A suite's case would otherwise take the suite's trials, and the answer has room for one.
      const options = { ...call.input, trials: 1 };
      return started(call, { testCaseId: call.subject.id }, options, async (caller, run) =>
        only(await presentTestRuns(caller, await listCaseRuns(caller, run, {}, { limit: 1 }))),
      );
    },
  }),
  runAll("AGENT"),
  runAll("TEAM"),
  runAll("WORKFLOW"),
  operation({
    name: "get_test_case_runs",
    method: "GET",
    path: "/tests/test-cases/{test_case_id}/runs",
    status: 200,
    summary: "List a test case's runs",
    description: "The history of a case, newest first, with each run's answer, scores and reasons.",
    scopes: ["run:read"],
    effect: "reads",
    subject: TEST_CASE,
    query: pageQuery,
    output: z.object({ runs: z.array(testRun), ...pageEnd }),
    bare: "runs",
    async handle({ caller, subject, defaultLimit, input: { limit, after } }) {
      const { items, ...end } = await listed(
        { limit: limit ?? Math.min(defaultLimit, LIMITS.defaultPageSize), after },
        (page) => listHistory(caller, subject, page),
        (rows) => testRunBatches(caller, rows),
      );
      return { runs: items, ...end };
    },
  }),
  operation({
    name: "get_test_run",
    method: "GET",
    path: "/tests/runs/{run_id}",
    status: 200,
    summary: "Read a run of one test case",
    description: "The run as it stands. With `wait_seconds`, an unfinished one is read once its eval run has ended.",
    scopes: ["run:read"],
    effect: "reads",
    subject: TEST_RUN,
    query: waitQuery,
    output: testRun,
    async handle({ caller, signal, subject, input: { wait_seconds: seconds } }) {
      if (seconds && !subject.finishedAt) await waitForRun(caller, subject.runId, seconds, signal);
      return only(await presentTestRuns(caller, [await getCaseRun(caller, subject.id)]));
    },
  }),
];
