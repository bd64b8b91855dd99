import { invalidField, invalidInput } from "../../../platform/core/errors.ts";
import { slugOf, uniqueNames } from "../../../platform/core/slug.ts";
import { referenced, type Suite } from "../../../platform/db/client.ts";
import { paged } from "../../../platform/db/page.ts";
import { findModel } from "../../models/models.ts";
import type { Caller } from "../../workspaces/caller.ts";
import type { Grading } from "../content/grading.ts";
import { everyTestCase } from "../content/read.ts";
import { caseIssues, ignoredMetricIssues, metricIssues } from "../content/rules.ts";
import { contentOf } from "../content/stored.ts";
import { findTarget } from "../targets/targets.ts";
import type { SuiteFields } from "./input.ts";

/** Refuses metrics that are unknown or would be ignored, and ids that name nothing in the workspace. */
export async function requireSound(caller: Caller, fields: SuiteFields): Promise<void> {
  const { rubricType, metrics, targetId, judgeModelId } = fields;
  const issues = [...metricIssues(caller.app.metrics, metrics), ...ignoredMetricIssues(rubricType, metrics)];
  if (issues.length > 0) throw invalidInput(issues);
  if (targetId) await referenced("targetId", findTarget(caller, targetId));
  if (judgeModelId) await referenced("judgeModelId", findModel(caller, judgeModelId));
}

/** The slug that was asked for, if no suite but `self` has it, or else a free one that is made from the name. */
export async function freeSlug(
  { db, workspaceId }: Caller,
  { name, slug }: Pick<SuiteFields, "name" | "slug">,
  self?: Suite,
): Promise<string> {
  const wanted = slug ?? (slugOf(name) || "suite");
  const where = { workspaceId, id: { not: self?.id }, slug: { startsWith: wanted } };
  const similar = await db.suite.findMany({ where, select: { slug: true } });
  const free = uniqueNames(similar.map((suite) => suite.slug))(wanted);
  if (slug !== null && free !== slug) throw invalidField("slug", "Another suite in this workspace has this slug.");
  return free;
}

/** Refuses a way of grading that would ignore a case's metrics, or needs something that a case lacks. */
export async function requireCasesFit({ db, app }: Caller, suite: Suite, grading: Grading): Promise<void> {
  const select = { id: true };
  const pages = everyTestCase(db, (page) =>
    db.testCase.findMany({ ...paged({ suiteId: suite.id }, "oldestFirst", page), select }),
  );
  for await (const cases of pages) {
    for (const testCase of cases) {
      const [issue] = caseIssues(app.metrics, grading, contentOf(testCase));
      if (!issue) continue;
      throw invalidField(
        grading.rubricType === suite.rubricType ? "metrics" : "rubricType",
        `Does not fit the case "${testCase.name}" (${issue.field}: ${issue.message}) Change the case first.`,
      );
    }
  }
}
