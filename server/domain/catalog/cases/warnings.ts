import type { Warning } from "../../../platform/core/warning.ts";
import type { TestCase } from "../../../platform/db/client.ts";
import type { Caller } from "../../workspaces/caller.ts";
import { gradingOf, metricsFor } from "../content/grading.ts";
import { notImportedWarnings } from "../content/not-imported.ts";
import { contentOf, metadataOf } from "../content/stored.ts";
import { caseWarnings } from "../content/warnings.ts";
import { resolveLive } from "../targets/resolve.ts";

/** Each case's warnings, against today's suite and the live version of its target. The cases must be the caller's. */
export async function savedCaseWarnings({ db, workspaceId }: Caller, cases: readonly TestCase[]): Promise<Warning[][]> {
  const suiteIds = new Set(cases.flatMap(({ suiteId }) => suiteId ?? []));
  const suites = suiteIds.size > 0 ? await db.suite.findMany({ where: { id: { in: [...suiteIds] } } }) : [];
  const targetIds = new Set([...cases, ...suites].flatMap(({ targetId }) => targetId ?? []));
  const targets = await resolveLive(db, workspaceId, [...targetIds]);
  return cases.map((testCase) => {
    const suite = suites.find(({ id }) => id === testCase.suiteId);
    const grading = suite ? gradingOf(suite) : null;
    const content = contentOf(testCase);
    const target = targets.get((suite ?? testCase).targetId ?? "") ?? null;
    const setting = { grading, metrics: metricsFor(grading, content), target };
    return [...notImportedWarnings(metadataOf(testCase)), ...caseWarnings(content, setting)];
  });
}
