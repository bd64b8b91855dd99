import { z } from "zod";
import type { Owner } from "../../../domain/catalog/cases/owner.ts";
import { fieldsOf } from "../../../domain/catalog/cases/rows.ts";
import { savedCaseWarnings } from "../../../domain/catalog/cases/warnings.ts";
import { ABOUT_CASE } from "../../../domain/catalog/content/about.ts";
import { toolMockInput } from "../../../domain/catalog/content/conversation-input.ts";
import { testCaseInput } from "../../../domain/catalog/content/input.ts";
import { latestResults } from "../../../domain/results/runs/latest.ts";
import type { Caller } from "../../../domain/workspaces/caller.ts";
import { grants } from "../../../domain/workspaces/scopes.ts";
import { jsonObject, list, nonBlankText, text } from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import type { TestCase } from "../../../platform/db/client.ts";
import { component, time, uuid } from "../conventions/components.ts";
import { conceptFields, lowerCase, restFields } from "../conventions/field-names.ts";
import { expectedCall, messageBody, named, turnBody, turnFields, userBody } from "./conversation.ts";
import { metricsBody, metricsJson, presentMetrics } from "./metric-choices.ts";
import { presentTestRuns, testRun } from "./test-run.ts";
import { warning } from "./warning.ts";

const ABOUT = {
  expectedOutput: "What a good answer contains. The target never sees it.",
  metrics: "The names of the metrics that must all pass, from `list_test_metrics`. GEval judges by meaning.",
  context: `${ABOUT_CASE.context} A list, or one string with a fact per line.`,
  expectedToolCalls: `${ABOUT_CASE.expectedToolCalls} Each is a name, or a name with arguments.`,
};

const context = z.union([z.array(text).max(LIMITS.listLength), text], "Must be text, or a list of texts.");

/** The fields that REST spells in a way of its own. Every other is the concept's, under its name in snake case. */
const OWN_SPELLING = {
  name: true,
  input: true,
  expectedOutput: true,
  context: true,
  expectedToolCalls: true,
  metrics: true,
  history: true,
  turns: true,
  user: true,
} as const;

/** A case of a target's own. */
export const testCaseBody = z.object({
  name: testCaseInput.shape.name,
  input_prompt: testCaseInput.shape.input,
  expected_output: nonBlankText.nullish().describe(`${ABOUT.expectedOutput} Required, except in a conversation.`),
  context: context.nullish().describe(ABOUT.context),
  expected_tool_calls: z.array(expectedCall).max(LIMITS.listLength).nullish().describe(ABOUT.expectedToolCalls),
  ...metricsBody,
  metrics: metricsBody.metrics.nullish().describe(ABOUT.metrics),
  history: list(messageBody).describe(ABOUT_CASE.history),
  turns: list(turnBody, LIMITS.turns).describe(ABOUT_CASE.turns),
  user: userBody.nullish().describe(ABOUT_CASE.user),
  ...restFields(testCaseInput.omit(OWN_SPELLING).shape),
});

/** A suite's case needs only what the suite's rubric type needs. */
export const suiteCaseBody = testCaseBody.extend({
  expected_output: testCaseInput.shape.expectedOutput,
  metrics: metricsBody.metrics.nullish().describe(ABOUT_CASE.metrics),
});

const ownerId = (what: string) => uuid.nullable().describe(`The ${what} that it belongs to, if it belongs to one.`);

const readOnly = {
  id: uuid.describe("Its id."),
  agent_id: ownerId("agent"),
  team_id: ownerId("team"),
  workflow_id: ownerId("workflow"),
  eval_suite_id: ownerId("suite"),
  created_at: time.describe("When it was created."),
  updated_at: time.describe("When it was last changed."),
  warnings: z.array(warning).describe("What it asks for and will not get."),
  latest_run: testRun.nullish().describe("Null if it has never run. Left out if the token lacks run:read."),
};

export const READ_ONLY_CASE_KEYS: string[] = Object.keys(readOnly);

export const testCase = component(
  "TestCase",
  z.object({
    ...readOnly,
    // A field that is not spelt out below is described as it is when written.
    ...restFields(testCaseInput.shape),
    name: z.string().describe(ABOUT_CASE.name),
    input_prompt: z.string().describe(ABOUT_CASE.input),
    expected_output: z.string().nullable().describe(ABOUT.expectedOutput),
    context: z.array(z.string()).describe(ABOUT_CASE.context),
    expected_tool_calls: z
      .array(z.union([z.string(), z.object({ name: z.string(), arguments: jsonObject })]))
      .describe(ABOUT.expectedToolCalls),
    tool_results: jsonObject.describe(ABOUT_CASE.toolResults),
    rubric: z.string().nullable().describe(ABOUT_CASE.rubric),
    model_id: uuid.nullable().describe(ABOUT_CASE.judgeModelId),
    ...metricsJson,
    key: z.string().describe(ABOUT_CASE.key),
    history: z
      .array(messageBody.extend({ role: z.string(), content: z.string() }).loose())
      .describe(ABOUT_CASE.history),
    turns: z.array(turnBody.loose()).describe(ABOUT_CASE.turns),
    user: userBody.loose().nullable().describe(ABOUT_CASE.user),
    tool_mocks: z.array(toolMockInput.loose()).describe(ABOUT_CASE.toolMocks),
    variables: jsonObject.describe(ABOUT_CASE.variables),
    expected_status: z.int().nullable().describe(ABOUT_CASE.expectedStatus),
    must_pass: z.boolean().describe(ABOUT_CASE.mustPass),
    tags: z.array(z.string()).describe(ABOUT_CASE.tags),
    metadata: jsonObject.describe(ABOUT_CASE.metadata),
    enabled: z.boolean().describe(ABOUT_CASE.enabled),
  }),
);

export type TestCaseJson = z.input<typeof testCase>;

/** A body as the concept takes it, with REST's shorthands written out. */
export function caseFields(
  body: Pick<z.input<typeof testCaseBody>, "context" | "expected_tool_calls" | "history" | "turns" | "user">,
): object {
  const { context, expected_tool_calls: calls, history, turns, user } = body;
  return conceptFields({
    ...body,
    context: typeof context === "string" ? context.split(/\r\n?|\n/).flatMap((line) => line.trim() || []) : context,
    expected_tool_calls: calls === null ? [] : calls?.map(named),
    history: history === null ? [] : history?.map(conceptFields),
    turns: turns === null ? [] : turns?.map(turnFields),
    user: user && conceptFields(user),
  });
}

/** Reads the warnings and latest runs of an owner's cases, and gives a function that presents any of them. */
export async function casePresenter(
  caller: Caller,
  owner: Owner,
  rows: TestCase[],
): Promise<(row: TestCase) => TestCaseJson> {
  const warnings = await savedCaseWarnings(caller, rows);
  const warningsById = new Map(rows.map(({ id }, index) => [id, warnings[index]]));
  const present = (row: TestCase) => ({ ...presentTestCase(owner, row), warnings: warningsById.get(row.id) ?? [] });
  if (!grants(caller.scopes, "run:read")) return present;
  const ids = rows.map(({ id }) => id);
  const runs = await presentTestRuns(caller, [...(await latestResults(caller, ids)).values()]);
  const latest = new Map(runs.map((run) => [run.test_case_id, run]));
  return (row) => ({ ...present(row), latest_run: latest.get(row.id) ?? null });
}

function presentTestCase(owner: Owner, row: TestCase): Omit<TestCaseJson, "warnings"> {
  const fields = fieldsOf(row);
  const ownerKey = owner.target ? lowerCase(owner.target.kind) : "eval_suite";
  return {
    id: row.id,
    agent_id: null,
    team_id: null,
    workflow_id: null,
    eval_suite_id: null,
    [`${ownerKey}_id`]: owner.id,
    ...restFields(fields),
    ...presentMetrics(fields.metrics),
    expected_tool_calls: fields.expectedToolCalls.map((call) =>
      call.arguments ? { name: call.name, arguments: call.arguments } : call.name,
    ),
    history: fields.history.map(restFields),
    turns: fields.turns.map(({ input, ...expected }) => ({ input, ...restFields(expected) })),
    user: fields.user && restFields(fields.user),
    created_at: row.createdAt.toISOString(),
    updated_at: row.updatedAt.toISOString(),
  };
}
