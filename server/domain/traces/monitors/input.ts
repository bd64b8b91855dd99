import { z } from "zod";
import { needsJudge } from "../../../engine/judging/score.ts";
import type { MetricChoice, MetricRegistry } from "../../../engine/judging/types.ts";
import type { FieldIssue } from "../../../platform/core/errors.ts";
import { id, name, withDefault } from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { caseContentInput, metricChoiceInput } from "../../catalog/content/input.ts";
import { caseIssues, metricIssues } from "../../catalog/content/rules.ts";
import { amountInput } from "../../models/prices.ts";

export const monitorInput = z.strictObject({
  name: name.describe("What to call it."),
  service: name.describe("The `service.name` of the traces that it scores."),
  metrics: z
    .array(metricChoiceInput)
    .min(1)
    .max(LIMITS.metricsPerCase)
    .describe("What must all pass for a trace to pass. None may need an expected output."),
  judgeModelId: withDefault(id.nullable(), null).describe("The judge, if a metric needs one."),
  samplePercent: withDefault(z.number().positive().max(100), 10).describe(
    "The share of the traces that it scores, in percent. The default is 10.",
  ),
  dailyLimit: withDefault(z.int().min(1).max(1_000_000), 1000).describe(
    "The most traces that it scores in a day (UTC). The default is 1,000.",
  ),
  dailyBudget: amountInput.describe(
    "The most that its judge may cost in a day (UTC), in the currency of the judge's prices.",
  ),
  alertBelow: withDefault(z.number().positive().max(100).nullable(), null).describe(
    "The pass rate, in percent, below which it has fallen. Null compares the rate with that of the week before.",
  ),
  enabled: withDefault(z.boolean(), true).describe("Whether it scores anything."),
});

export type MonitorFields = z.output<typeof monitorInput>;

export function monitorIssues(registry: MetricRegistry, { metrics, judgeModelId }: MonitorFields): FieldIssue[] {
  const issues = metricIssues(registry, metrics);
  if (issues.length > 0) return issues;
  for (const [index, choice] of metrics.entries()) {
    const message = `${choice.name} needs something that only a case has, such as an expected output. Give it a rubric or a value in its options, or choose another metric.`;
    if (needsACase(registry, choice)) issues.push({ field: `metrics.${index}.name`, message });
  }
  if (judgeModelId === null && needsJudge(registry, metrics)) {
    issues.push({ field: "judgeModelId", message: "These metrics need a judge." });
  }
  return issues;
}

/** To a metric, a trace is a case that expects nothing. */
function needsACase(registry: MetricRegistry, choice: MetricChoice): boolean {
  const bare = caseContentInput.parse({ input: "Hello.", metrics: [choice] });
  const needsRubric = registry.get(choice.name)?.requires.includes("rubric");
  return needsRubric || caseIssues(registry, { rubricType: "COMPOSITE", metrics: [] }, bare).length > 0;
}
