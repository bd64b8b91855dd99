import { z } from "zod";
import { findTestCase, listTestCases } from "../../../domain/catalog/cases/cases.ts";
import { findOwner, type Owner } from "../../../domain/catalog/cases/owner.ts";
import { createTestCase, deleteTestCase, updateTestCase } from "../../../domain/catalog/cases/write.ts";
import { readTestCases } from "../../../domain/catalog/content/read.ts";
import { contentOf } from "../../../domain/catalog/content/stored.ts";
import { freezeConversation } from "../../../domain/results/runs/freeze.ts";
import { type Caller, withExclusiveLock } from "../../../domain/workspaces/caller.ts";
import { id, name } from "../../../platform/core/input.ts";
import type { TestCase } from "../../../platform/db/client.ts";
import { deletion } from "../conventions/components.ts";
import { conceptFields } from "../conventions/field-names.ts";
import { operation, type Performable, type Subject } from "../conventions/operation.ts";
import { listed, pageEnd, pageQuery } from "../conventions/paging.ts";
import { SUITE_OWNER, TEST_CASE, TEST_RUN, targetOwner } from "../conventions/subjects.ts";
import { withMetricChoices } from "../resources/metric-choices.ts";
import {
  caseFields,
  casePresenter,
  READ_ONLY_CASE_KEYS,
  suiteCaseBody,
  type TestCaseJson,
  testCase,
  testCaseBody,
} from "../resources/test-case.ts";

const PATH = "/tests/test-cases/{test_case_id}";

/** The operations on the cases of one kind of owner. */
function ownedBy(
  subject: Subject<Owner>,
  path: string,
  whose: string,
  body: typeof suiteCaseBody | typeof testCaseBody,
): Performable[] {
  const kind = subject.parameter.replace(/_id$/, "");
  return [
    operation({
      name: `create_${kind}_test_case`,
      method: "POST",
      path,
      status: 201,
      summary: `Add to ${whose} test cases`,
      description:
        "A case is a prompt, what is expected, and the metrics that compare the answer with that. " +
        "It is stored and not run: give its id to `run_test_case`.",
      scopes: ["test_case:write"],
      effect: "adds",
      subject,
      body: body.shape,
      ignores: READ_ONLY_CASE_KEYS,
      output: testCase,
      async handle({ caller, subject: owner, input }) {
        const row = await withMetricChoices(input, [], (body) => createTestCase(caller, owner.ids, caseFields(body)));
        return { ...(await casePresenter(caller, owner, [row]))(row), latest_run: null };
      },
    }),
    operation({
      name: `list_${kind}_test_cases`,
      method: "GET",
      path,
      status: 200,
      summary: `List ${whose} test cases`,
      description: "The cases in the order of their creation, each with its latest run.",
      scopes: ["test_case:read"],
      effect: "reads",
      subject,
      query: {
        search: name.optional().describe("Only those whose name holds this text."),
        tag: name.optional().describe("Only those with this tag."),
        ...pageQuery,
      },
      output: z.object({ test_cases: z.array(testCase), ...pageEnd }),
      bare: "test_cases",
      async handle({ caller, subject: owner, defaultLimit, input: { limit = defaultLimit, after, ...filter } }) {
        const { items, ...end } = await listed(
          { limit, after },
          (page) => listTestCases(caller, owner, filter, page),
          async function* (heads) {
            for await (const rows of readTestCases(caller.db, heads))
              yield rows.map(await casePresenter(caller, owner, rows));
          },
        );
        return { test_cases: items, ...end };
      },
    }),
  ];
}

async function present(caller: Caller, row: TestCase): Promise<TestCaseJson> {
  return (await casePresenter(caller, await findOwner(caller, row), [row]))(row);
}

export const TEST_CASE_OPERATIONS: Performable[] = [
  ...ownedBy(targetOwner("AGENT"), "/tests/agents/{agent_id}/test-cases", "an agent's", testCaseBody),
  ...ownedBy(targetOwner("TEAM"), "/tests/teams/{team_id}/test-cases", "a team's", testCaseBody),
  ...ownedBy(targetOwner("WORKFLOW"), "/tests/workflows/{workflow_id}/test-cases", "a workflow's", testCaseBody),
  ...ownedBy(SUITE_OWNER, "/api/v1/eval_suites/{eval_suite_id}/test-cases", "a suite's", suiteCaseBody),
  operation({
    name: "freeze_conversation",
    method: "POST",
    path: "/tests/runs/{run_id}/freeze",
    status: 201,
    summary: "Freeze a simulated conversation into scripted turns",
    description:
      "Adds a case whose turns are what the simulated user said in this run, with the same mocks and expectations. " +
      "It goes beside the case that was run, unless a suite is named.",
    scopes: ["test_case:write", "run:read"],
    effect: "adds",
    subject: TEST_RUN,
    body: {
      name: name.optional().describe("The new case's name."),
      suite_id: id.optional().describe("The suite to add it to."),
    },
    output: testCase,
    handle: async ({ caller, subject, input }) =>
      present(caller, await freezeConversation(caller, subject.id, conceptFields(input))),
  }),
  operation({
    name: "get_test_case",
    method: "GET",
    path: PATH,
    status: 200,
    summary: "Read a test case",
    description: "The case, with its latest run: the answer, each metric's score, and the judge's reasons.",
    scopes: ["test_case:read"],
    effect: "reads",
    subject: TEST_CASE,
    output: testCase,
    handle: ({ caller, subject }) => present(caller, subject),
  }),
  operation({
    name: "update_test_case",
    method: "PATCH",
    path: PATH,
    status: 200,
    summary: "Change a test case",
    description:
      "A field that is given is replaced whole, null clears one, and the rest keep their values. " +
      "Past runs stay as they were, and become stale if what is sent, expected or graded has changed.",
    scopes: ["test_case:write"],
    effect: "overwrites",
    subject: TEST_CASE,
    body: suiteCaseBody.partial().shape,
    ignores: READ_ONLY_CASE_KEYS,
    output: testCase,
    async handle({ caller, subject: { id }, input }) {
      const row = await withExclusiveLock(caller, async (caller) => {
        const { metrics } = contentOf(await findTestCase(caller, id));
        return withMetricChoices(input, metrics, (body) => updateTestCase(caller, id, caseFields(body)));
      });
      return present(caller, row);
    },
  }),
  operation({
    name: "delete_test_case",
    method: "DELETE",
    path: PATH,
    status: 204,
    summary: "Delete a test case",
    description: "This cannot be undone. To keep a case and leave it out of runs, set `enabled` to false instead.",
    scopes: ["test_case:write"],
    effect: "deletes",
    subject: TEST_CASE,
    output: deletion,
    async handle({ caller, subject: { id } }) {
      await deleteTestCase(caller, id);
      return { id, deleted: true as const };
    },
  }),
];
