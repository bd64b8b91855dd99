import { type FieldIssue, invalidInput, type Refusal } from "../../../platform/core/errors.ts";
import { type FileIssue, issueAt } from "./formats/problems.ts";
import type { CaseFile } from "./read-cases.ts";

/** Places an issue with the case at `index`, whose `field` is a path within that case, such as `metrics.0.name`. */
export function locate(file: CaseFile, index: number, { field, message }: FieldIssue): FileIssue {
  const [top = ""] = field.split(".");
  const sources = [(to: string) => field === to || field.startsWith(`${to}.`)];
  if (["metrics", "rubric", "expectedOutput"].includes(top)) sources.push((to) => to === "assertions");
  if (["history", "name", "key"].includes(top)) sources.push((to) => to === "input");
  const source = sources.map((feeds) => file.mapping.find((each) => feeds(each.field))).find(Boolean);
  const named = source?.field === field || !field ? message : `${field}: ${message}`;
  return issueAt(file.unit, file.rows[index] ?? 0, source?.column ?? null, named);
}

/** Refuses a file for issues whose fields are paths such as `cases.3.metrics.0.name`, now given by row and column. */
export function invalidCases(file: CaseFile, issues: FieldIssue[]): Refusal {
  return invalidInput(
    issues.map((issue) => {
      const [, index, field = ""] = /^(?:cases\.)?(\d+)\.?(.*)$/s.exec(issue.field) ?? [];
      return index ? locate(file, Number(index), { ...issue, field }) : issue;
    }),
  );
}
