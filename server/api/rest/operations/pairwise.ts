import { z } from "zod";
import { pairwiseResults } from "../../../domain/results/pairwise/outcomes.ts";
import { findPairwise, termsOf } from "../../../domain/results/pairwise/pairwise.ts";
import { startPairwise } from "../../../domain/results/pairwise/start.ts";
import { waitForRun } from "../../../domain/results/runs/follow.ts";
import { storedSummary } from "../../../domain/results/runs/summary.ts";
import type { Run } from "../../../platform/db/client.ts";
import { component, estimate, uuid } from "../conventions/components.ts";
import { conceptFields, lowerCase, restFields } from "../conventions/field-names.ts";
import { type Call, operation, type Performable } from "../conventions/operation.ts";
import { runOneBody, waitQuery } from "../resources/run-options.ts";
import { presentUsage, usage } from "../resources/run-summary.ts";

const results = z.object({
  verdict: z.enum(["candidate_preferred", "baseline_preferred", "no_clear_preference", "inconclusive"]),
  wins: z.int().describe("The pairs in which the judge preferred the candidate in both orders."),
  ties: z.int(),
  losses: z.int(),
  undecided: z.int().describe("The pairs with no verdict."),
  splits: z.int().describe("The ties on which the judge's verdict changed with the order."),
  win_rate: estimate.nullable().describe("In percent, with a tie as half a win. Null when no pair was judged."),
  p_value: z.number(),
  findings: z.array(z.string()).describe("The verdict and its caveats, in sentences."),
});

const pairwise = component(
  "Pairwise",
  z.object({
    id: uuid.describe("Also an eval run's id, whose results are the pairs."),
    baseline_id: uuid,
    candidate_id: uuid.nullable().describe("Null once that run has been deleted."),
    rubric: z.string().nullable(),
    judge: z.string().describe("The model that judges."),
    finished: z.boolean(),
    results: results.nullable().describe("Null until it has finished."),
    judge_usage: usage.nullable().describe("What the judge consumed."),
  }),
);

export const PAIRWISE_OPERATIONS: Performable[] = [
  operation({
    name: "start_pairwise",
    method: "POST",
    path: "/api/v1/pairwise",
    status: 202,
    summary: "Judge two eval runs' answers against each other",
    description: "A judge compares each pair of stored answers in both orders. No target is called.",
    scopes: ["run:write"],
    effect: "runs",
    query: waitQuery,
    body: {
      baseline_id: z.string().describe("The eval run to compare with."),
      candidate_id: z.string().describe("The eval run whose wins are counted."),
      rubric: z.string().nullish().describe("What makes an answer better. The default is each case's rubric."),
      model_id: z.string().nullish().describe("The judge. The default is the candidate's."),
      cache: runOneBody.cache,
      max_cost: runOneBody.max_cost,
    },
    output: pairwise,
    handle: async ({ input: { wait_seconds: seconds, ...fields }, ...call }) =>
      present(call, await startPairwise(call.caller, conceptFields(fields)), seconds),
  }),
  operation({
    name: "get_pairwise",
    method: "GET",
    path: "/api/v1/pairwise/{pairwise_id}",
    status: 200,
    summary: "Read a pairwise judging",
    description: "The candidate's wins, ties and losses. `get_eval_run_results` with the same id has each pair.",
    scopes: ["run:read"],
    effect: "reads",
    subject: { parameter: "pairwise_id", description: "The id that `start_pairwise` gives.", find: findPairwise },
    query: waitQuery,
    output: pairwise,
    handle: ({ subject, input, ...call }) => present(call, subject, input.wait_seconds),
  }),
];

async function present(
  { caller, signal }: Call,
  started: Run,
  waitSeconds?: number,
): Promise<z.input<typeof pairwise>> {
  const run = waitSeconds ? await waitForRun(caller, started.id, waitSeconds, signal) : started;
  const { baselineId, rubric, judgeName } = termsOf(run);
  const found = await pairwiseResults(caller.db, run);
  const summary = storedSummary(run);
  return {
    id: run.id,
    baseline_id: baselineId,
    candidate_id: run.sourceRunId,
    rubric,
    judge: judgeName,
    finished: found !== null,
    results: found && { ...restFields(found), verdict: lowerCase(found.verdict) },
    judge_usage: summary && presentUsage(summary.judgeUsage),
  };
}
