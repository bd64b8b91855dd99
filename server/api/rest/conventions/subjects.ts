import { findTestCase } from "../../../domain/catalog/cases/cases.ts";
import { findOwner, type Owner } from "../../../domain/catalog/cases/owner.ts";
import { findSuite } from "../../../domain/catalog/suites/suites.ts";
import { findCaseRun, findRun } from "../../../domain/results/runs/runs.ts";
import type { CaseRun, Run, Suite, TargetKind, TestCase } from "../../../platform/db/client.ts";
import { lowerCase } from "./field-names.ts";
import type { Subject } from "./operation.ts";

export function targetOwner(kind: TargetKind): Subject<Owner> {
  return {
    parameter: `${lowerCase(kind)}_id`,
    description: `The ${lowerCase(kind)}'s id, from \`list_targets\`.`,
    find: (caller, targetId) => findOwner(caller, { targetId, kind }),
  };
}

export const SUITE: Subject<Suite> = {
  parameter: "eval_suite_id",
  description: "The suite's id, from `list_eval_suites`.",
  find: findSuite,
};

export const SUITE_OWNER: Subject<Owner> = { ...SUITE, find: (caller, suiteId) => findOwner(caller, { suiteId }) };

export const TEST_CASE: Subject<TestCase> = {
  parameter: "test_case_id",
  description: "The test case's id.",
  find: findTestCase,
};

export const TEST_RUN: Subject<CaseRun> = {
  parameter: "run_id",
  description: "The id of a run of one case, as `run_test_case` gives it.",
  find: findCaseRun,
};

export const EVAL_RUN: Subject<Run> = {
  parameter: "eval_run_id",
  description: "The id that `run_eval_suite` gives, or the `eval_run_id` of a run of one case.",
  find: findRun,
};
