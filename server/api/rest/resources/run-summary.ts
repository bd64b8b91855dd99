import { z } from "zod";
import { passHatKOf, type RunSummary } from "../../../domain/results/runs/summary.ts";
import type { Usage } from "../../../platform/core/usage.ts";
import { component } from "../conventions/components.ts";

export const usage = z.object({
  calls: z.int(),
  input_tokens: z.int(),
  output_tokens: z.int(),
  cost: z.number().nullable().describe("Null when any call's cost is unknown, which is not the same as free."),
});

const metricSummary = z.object({
  metric: z.string(),
  label: z.string().nullable().describe("The label that the metric was chosen with."),
  step: z.string().nullable().describe("The workflow's test step that asked for it, if one did."),
  mean: z.number().nullable().describe("Of the scored ones. Null when there are none."),
  scored: z.int(),
  passed: z.int(),
  skipped: z.int(),
  errored: z.int(),
});

const number = z.number();

export const runSummary = component(
  "RunSummary",
  z.object({
    pass_rate: z
      .object({ value: number, low: number, high: number })
      .describe("In percent, with its 95% interval. What errored or was cancelled counts as not passed."),
    pass_hat_k: z.number().describe("The percentage of cases that passed every trial."),
    case_count: z.int().describe("How many cases ran."),
    flaky_count: z.int().describe("How many of them both passed and failed."),
    metrics: z.array(metricSummary).describe("Each metric's scores."),
    target_usage: usage.describe("What the target consumed."),
    judge_usage: usage.describe("What the judges consumed."),
    user_usage: usage.describe("What the simulated users consumed."),
    latency_ms: z
      .object({ mean: number, p50: number, p90: number, p95: number, p99: number, max: number })
      .nullable()
      .describe("How long the target took. Null when it never answered."),
  }),
);

export function presentSummary(summary: RunSummary): z.output<typeof runSummary> {
  return {
    pass_rate: summary.passRate,
    pass_hat_k: passHatKOf(summary, {}),
    case_count: summary.caseCount,
    flaky_count: summary.flakyCount,
    metrics: summary.metrics,
    target_usage: presentUsage(summary.targetUsage),
    judge_usage: presentUsage(summary.judgeUsage),
    user_usage: presentUsage(summary.userUsage),
    latency_ms: summary.latency,
  };
}

export function presentUsage({ calls, inputTokens, outputTokens, cost }: Usage): z.output<typeof usage> {
  return { calls, input_tokens: inputTokens, output_tokens: outputTokens, cost };
}
