import type { Performable } from "./conventions/operation.ts";
import { CATALOG_OPERATIONS } from "./operations/catalog.ts";
import { COMPARISON_OPERATIONS } from "./operations/comparisons.ts";
import { COVERAGE_OPERATION } from "./operations/coverage.ts";
import { EVAL_RUN_OPERATIONS } from "./operations/eval-runs.ts";
import { EVAL_SUITE_OPERATIONS } from "./operations/eval-suites.ts";
import { EXPERIMENT_OPERATIONS } from "./operations/experiments.ts";
import { FILE_OPERATIONS } from "./operations/files.ts";
import { PAIRWISE_OPERATIONS } from "./operations/pairwise.ts";
import { TEST_CASE_OPERATIONS } from "./operations/test-cases.ts";
import { TEST_RUN_OPERATIONS } from "./operations/test-runs.ts";
import { TRACE_OPERATIONS } from "./operations/traces.ts";

/** The REST routes, /openapi.json and the MCP tools are all made from this list, so they cannot disagree. */
export const OPERATIONS: Performable[] = [
  ...CATALOG_OPERATIONS,
  COVERAGE_OPERATION,
  ...TEST_CASE_OPERATIONS,
  ...TEST_RUN_OPERATIONS,
  ...EVAL_SUITE_OPERATIONS,
  ...EVAL_RUN_OPERATIONS,
  ...COMPARISON_OPERATIONS,
  ...EXPERIMENT_OPERATIONS,
  ...PAIRWISE_OPERATIONS,
  ...FILE_OPERATIONS,
  ...TRACE_OPERATIONS,
];
