import { z } from "zod";
import { gradingOf } from "../../../domain/catalog/content/grading.ts";
import { deleteSuite } from "../../../domain/catalog/suites/delete.ts";
import { cloneInput } from "../../../domain/catalog/suites/input.ts";
import { findSuite, listSuites } from "../../../domain/catalog/suites/suites.ts";
import {
  archiveSuite,
  cloneSuite,
  createSuite,
  restoreSuite,
  updateSuite,
} from "../../../domain/catalog/suites/write.ts";
import { withExclusiveLock } from "../../../domain/workspaces/caller.ts";
import { id, name } from "../../../platform/core/input.ts";
import { deletion } from "../conventions/components.ts";
import { upperCase } from "../conventions/field-names.ts";
import { operation, type Performable } from "../conventions/operation.ts";
import { listed, pageEnd, pageQuery } from "../conventions/paging.ts";
import { SUITE } from "../conventions/subjects.ts";
import {
  evalSuite,
  evalSuiteBody,
  presentSuite,
  presentSuites,
  READ_ONLY_SUITE_KEYS,
  suiteFields,
} from "../resources/eval-suite.ts";
import { withMetricChoices } from "../resources/metric-choices.ts";

const ALL = "/api/v1/eval_suites";
const ONE = `${ALL}/{eval_suite_id}`;
const WRAPPER = { key: "eval_suite", required: true };

const CASES_GO_ELSEWHERE =
  "A suite's fields do not include its cases. Once it exists, add them in the console, with `proofrun import`, " +
  `or with POST ${ONE}/test-cases (the tool create_eval_suite_test_case).`;
const REFUSED = { cases: CASES_GO_ELSEWHERE, eval_cases: CASES_GO_ELSEWHERE, test_cases: CASES_GO_ELSEWHERE };

export const EVAL_SUITE_OPERATIONS: Performable[] = [
  operation({
    name: "list_eval_suites",
    method: "GET",
    path: ALL,
    status: 200,
    summary: "List the eval suites",
    description: "A suite is a policy over its own cases: a target, a way to grade, a pass threshold, a schedule.",
    scopes: ["eval_suite:read"],
    effect: "reads",
    query: {
      workflow_target_id: id.optional().describe("Only those that test this agent, team or workflow."),
      status: evalSuite.shape.status.optional().describe("Only those with this status."),
      slug: name.optional().describe("Only the one with this slug."),
      search: name.optional().describe("Only those whose name holds this text."),
      ...pageQuery,
    },
    output: z.object({ eval_suites: z.array(evalSuite), ...pageEnd }),
    async handle(call) {
      const { workflow_target_id: targetId, status, slug, search, limit = call.defaultLimit, after } = call.input;
      const { items, ...end } = await listed(
        { limit, after },
        (page) => listSuites(call.caller, { targetId, status: status && upperCase(status), slug, search }, page),
        (rows) => presentSuites(call, rows),
      );
      return { eval_suites: items, ...end };
    },
  }),
  operation({
    name: "create_eval_suite",
    method: "POST",
    path: ALL,
    status: 201,
    summary: "Create an eval suite",
    description: "It starts with no cases: add them with `create_eval_suite_test_case`, then `run_eval_suite`.",
    scopes: ["eval_suite:write"],
    effect: "adds",
    wrapper: WRAPPER,
    body: evalSuiteBody.shape,
    refuses: REFUSED,
    output: evalSuite,
    handle: async (call) =>
      presentSuite(
        call,
        await withMetricChoices(call.input, [], (body) => createSuite(call.caller, suiteFields(body))),
      ),
  }),
  operation({
    name: "get_eval_suite",
    method: "GET",
    path: ONE,
    status: 200,
    summary: "Read an eval suite",
    description: "Its policy, its target, and summaries of its cases.",
    scopes: ["eval_suite:read"],
    effect: "reads",
    subject: SUITE,
    output: evalSuite,
    handle: (call) => presentSuite(call, call.subject),
  }),
  operation({
    name: "update_eval_suite",
    method: "PATCH",
    path: ONE,
    status: 200,
    summary: "Change an eval suite",
    description: "A field that is given is replaced, null restores its default, and read-only keys are ignored.",
    scopes: ["eval_suite:write"],
    effect: "overwrites",
    subject: SUITE,
    wrapper: WRAPPER,
    body: evalSuiteBody.partial().shape,
    ignores: READ_ONLY_SUITE_KEYS,
    refuses: REFUSED,
    output: evalSuite,
    async handle(call) {
      const { id } = call.subject;
      const suite = await withExclusiveLock(call.caller, async (caller) => {
        const { metrics } = gradingOf(await findSuite(caller, id));
        return withMetricChoices(call.input, metrics, (body) => updateSuite(caller, id, suiteFields(body)));
      });
      return presentSuite(call, suite);
    },
  }),
  operation({
    name: "delete_eval_suite",
    method: "DELETE",
    path: ONE,
    status: 204,
    summary: "Delete an eval suite, with its cases, runs and reviews",
    description: "This cannot be undone. `archive_eval_suite` stops a suite and keeps the evidence.",
    scopes: ["eval_suite:write"],
    effect: "deletes",
    subject: SUITE,
    output: deletion,
    async handle({ caller, subject: { id } }) {
      await deleteSuite(caller, id);
      return { id, deleted: true as const };
    },
  }),
  operation({
    name: "clone_eval_suite",
    method: "POST",
    path: `${ONE}/clone`,
    status: 201,
    summary: "Copy an eval suite's policy",
    description: "The copy has no cases. Its schedule and canary are off, and keep their interval and regression.",
    scopes: ["eval_suite:write"],
    effect: "adds",
    subject: SUITE,
    wrapper: { ...WRAPPER, required: false },
    body: {
      name: cloneInput.shape.name.describe('The copy\'s name. The default adds "(copy)" to that of the source.'),
      slug: cloneInput.shape.slug.describe("The copy's slug. The default comes from its name."),
    },
    refuses: REFUSED,
    output: evalSuite,
    handle: async (call) => presentSuite(call, await cloneSuite(call.caller, call.subject.id, call.input)),
  }),
  operation({
    name: "archive_eval_suite",
    method: "POST",
    path: `${ONE}/archive`,
    status: 200,
    summary: "Archive an eval suite",
    description: "It keeps its cases and runs, is no longer run, and stops holding back new versions and promotions.",
    scopes: ["eval_suite:write"],
    effect: "overwrites",
    subject: SUITE,
    output: evalSuite,
    handle: async (call) => presentSuite(call, await archiveSuite(call.caller, call.subject.id)),
  }),
  operation({
    name: "restore_eval_suite",
    method: "POST",
    path: `${ONE}/restore`,
    status: 200,
    summary: "Restore an archived eval suite",
    description: "Its schedule and canary take effect again, if they are enabled.",
    scopes: ["eval_suite:write"],
    effect: "overwrites",
    subject: SUITE,
    output: evalSuite,
    handle: async (call) => presentSuite(call, await restoreSuite(call.caller, call.subject.id)),
  }),
];
