import { z } from "zod";
import { caseSummaries } from "../../../domain/catalog/cases/summaries.ts";
import { ABOUT_CASE } from "../../../domain/catalog/content/about.ts";
import { gradingOf } from "../../../domain/catalog/content/grading.ts";
import { ABOUT_SUITE } from "../../../domain/catalog/suites/about.ts";
import { type SuiteFields, suiteInput } from "../../../domain/catalog/suites/input.ts";
import { statusOf } from "../../../domain/catalog/suites/suites.ts";
import { targetNames } from "../../../domain/catalog/targets/targets.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import type { Suite } from "../../../platform/db/client.ts";
import { component, time, uuid } from "../conventions/components.ts";
import { conceptFields, lowerCase, upperCase } from "../conventions/field-names.ts";
import type { Call } from "../conventions/operation.ts";
import { failOn } from "./gate.ts";
import { metricsBody, metricsJson, presentMetrics } from "./metric-choices.ts";

function field<Key extends keyof SuiteFields>(key: Key): (typeof suiteInput.shape)[Key] {
  return suiteInput.shape[key].describe(ABOUT_SUITE[key]) as (typeof suiteInput.shape)[Key];
}

const rubricType = z.enum(["composite", "exact_match", "status_code", "llm_judge"]);

export const evalSuiteBody = z.object({
  name: field("name"),
  slug: field("slug"),
  description: field("description"),
  workflow_target_id: field("targetId"),
  rubric_type: rubricType.nullish().describe(ABOUT_SUITE.rubricType),
  pass_threshold: field("passThreshold"),
  schedule_enabled: field("scheduleEnabled"),
  schedule_interval_minutes: field("scheduleIntervalMinutes"),
  schedule_cron: field("scheduleCron"),
  schedule_time_zone: field("scheduleTimeZone"),
  max_cost: field("maxCost"),
  canary_enabled: field("canaryEnabled"),
  canary_max_regression: field("canaryMaxRegression"),
  canary_fail_on: failOn.nullish().describe(ABOUT_SUITE.canaryFailOn),
  trials: field("trials"),
  model_id: field("judgeModelId"),
  ...metricsBody,
  metrics: metricsBody.metrics.nullish().describe(ABOUT_SUITE.metrics),
});

const caseSummary = z.object({
  id: uuid.describe("The `test_case_id` to read, change or run it by."),
  key: z.string().describe(ABOUT_CASE.key),
  name: z.string().describe(ABOUT_CASE.name),
  enabled: z.boolean().describe(ABOUT_CASE.enabled),
});

const readOnly = {
  id: uuid.describe("Its id."),
  status: z.enum(["active", "archived"]).describe("An archived suite keeps its runs, and starts no more."),
  workflow_target: z.object({ id: uuid, name: z.string() }).nullable().describe("The target that it tests."),
  eval_cases: z.array(caseSummary).describe("Its first cases. `list_eval_suite_test_cases` has all of them, in full."),
  eval_case_count: z.int().describe("How many cases it has."),
  last_scheduled_at: time.nullable().describe("When its schedule last started a run, or tried to."),
  last_schedule_error: z.string().nullable().describe("Why no run started at that time. Null when one did."),
  archived_at: time.nullable().describe("When it was archived."),
  inserted_at: time.describe("When it was created."),
  updated_at: time.describe("When it was last changed."),
};

export const READ_ONLY_SUITE_KEYS: string[] = Object.keys(readOnly);

export const evalSuite = component(
  "EvalSuite",
  z.object({
    ...readOnly,
    name: z.string().describe(ABOUT_SUITE.name),
    slug: z.string().describe(ABOUT_SUITE.slug),
    description: z.string().nullable().describe(ABOUT_SUITE.description),
    workflow_target_id: uuid.nullable().describe(ABOUT_SUITE.targetId),
    rubric_type: rubricType.describe(ABOUT_SUITE.rubricType),
    pass_threshold: z.number().describe(ABOUT_SUITE.passThreshold),
    schedule_enabled: z.boolean().describe(ABOUT_SUITE.scheduleEnabled),
    schedule_interval_minutes: z.int().describe(ABOUT_SUITE.scheduleIntervalMinutes),
    schedule_cron: z.string().nullable().describe(ABOUT_SUITE.scheduleCron),
    schedule_time_zone: z.string().describe(ABOUT_SUITE.scheduleTimeZone),
    max_cost: z.number().nullable().describe(ABOUT_SUITE.maxCost),
    canary_enabled: z.boolean().describe(ABOUT_SUITE.canaryEnabled),
    canary_fail_on: failOn.describe(ABOUT_SUITE.canaryFailOn),
    canary_max_regression: z.number().describe(ABOUT_SUITE.canaryMaxRegression),
    trials: z.int().describe(ABOUT_SUITE.trials),
    model_id: uuid.nullable().describe(ABOUT_SUITE.judgeModelId),
    ...metricsJson,
  }),
);

export type EvalSuite = z.output<typeof evalSuite>;

/** A body as the concept takes it. */
export function suiteFields(body: Pick<z.input<typeof evalSuiteBody>, "rubric_type" | "canary_fail_on">): object {
  return conceptFields({
    ...body,
    rubric_type: body.rubric_type && upperCase(body.rubric_type),
    canary_fail_on: body.canary_fail_on && upperCase(body.canary_fail_on),
  });
}

export async function presentSuite(call: Call, suite: Suite): Promise<EvalSuite> {
  const [presented] = await presentSuites(call, [suite]);
  return presented as EvalSuite;
}

export async function presentSuites({ caller, defaultLimit }: Call, suites: Suite[]): Promise<EvalSuite[]> {
  const ids = suites.map(({ id }) => id);
  const summaries = await caseSummaries(caller, ids, Math.min(defaultLimit, LIMITS.pageSize));
  const targets = await targetNames(
    caller,
    suites.flatMap(({ targetId }) => targetId ?? []),
  );
  return suites.map((suite, index) => ({
    id: suite.id,
    name: suite.name,
    slug: suite.slug,
    description: suite.description,
    status: lowerCase(statusOf(suite)),
    workflow_target_id: suite.targetId,
    workflow_target: targets.find(({ id }) => id === suite.targetId) ?? null,
    rubric_type: lowerCase(suite.rubricType),
    pass_threshold: suite.passThreshold,
    schedule_enabled: suite.scheduleEnabled,
    schedule_interval_minutes: suite.scheduleIntervalMinutes,
    schedule_cron: suite.scheduleCron,
    schedule_time_zone: suite.scheduleTimeZone,
    max_cost: suite.maxCost,
    last_scheduled_at: suite.lastScheduledAt?.toISOString() ?? null,
    last_schedule_error: suite.lastScheduleError,
    canary_enabled: suite.canaryEnabled,
    canary_fail_on: lowerCase(suite.canaryFailOn),
    canary_max_regression: suite.canaryMaxRegression,
    trials: suite.trials,
    model_id: suite.judgeModelId,
    ...presentMetrics(gradingOf(suite).metrics),
    eval_cases: summaries[index]?.cases ?? [],
    eval_case_count: summaries[index]?.count ?? 0,
    archived_at: suite.archivedAt?.toISOString() ?? null,
    inserted_at: suite.createdAt.toISOString(),
    updated_at: suite.updatedAt.toISOString(),
  }));
}
