import { setImmediate as yieldToEvents } from "node:timers/promises";
import type { MetricRegistry } from "../../../engine/judging/types.ts";
import { type FieldIssue, invalidField, invalidInput, under } from "../../../platform/core/errors.ts";
import { check } from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import type { Grading } from "../content/grading.ts";
import { type TestCaseFields, testCaseInput } from "../content/input.ts";
import { caseIssues } from "../content/rules.ts";

const ISSUES_REPORTED = 100;
const CASES_PER_TURN = 500;

export interface CaseRules {
  metrics: MetricRegistry;
  grading: Grading | null;
  /** The ids that `judgeModelId` and `user.model` may be. */
  judgeIds: ReadonlySet<string>;
  /** Where in the request the case with this index is. */
  pathOf(index: number): string;
}

export const inList = (index: number): string => `cases.${index}`;

/** Validates all the cases or none. A long list does not hold up the rest of the process. */
export async function validateCases(inputs: readonly unknown[], rules: CaseRules): Promise<TestCaseFields[]> {
  if (inputs.length > LIMITS.casesPerRequest) {
    throw invalidField("cases", `At most ${LIMITS.casesPerRequest.toLocaleString("en")} cases fit in one request.`);
  }
  const cases: TestCaseFields[] = [];
  const issues: FieldIssue[] = [];
  const keys = new Set<string>();

  function issuesOf(fields: TestCaseFields): FieldIssue[] {
    const found = caseIssues(rules.metrics, rules.grading, fields);
    if (fields.judgeModelId && !rules.judgeIds.has(fields.judgeModelId)) {
      found.push({ field: "judgeModelId", message: "No such model in this workspace." });
    }
    if (fields.user?.model && !rules.judgeIds.has(fields.user.model)) {
      found.push({
        field: "user.model",
        message: "No model in this workspace has this id. Only a suite file takes a name.",
      });
    }
    if (fields.key && keys.has(fields.key)) found.push({ field: "key", message: `"${fields.key}" is given twice.` });
    if (fields.key) keys.add(fields.key);
    cases.push(fields);
    return found;
  }

  for (const [index, input] of inputs.entries()) {
    const checked = check(testCaseInput, input);
    issues.push(...under(rules.pathOf(index), checked.issues ?? issuesOf(checked.value)));
    if (issues.length >= ISSUES_REPORTED) break;
    if (index % CASES_PER_TURN === CASES_PER_TURN - 1) await yieldToEvents();
  }
  if (issues.length > 0) throw invalidInput(issues.slice(0, ISSUES_REPORTED));
  return cases;
}
