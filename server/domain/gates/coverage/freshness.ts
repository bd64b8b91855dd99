import { defaultJudge } from "../../../engine/generation/inspect.ts";
import { modelFingerprint } from "../../../engine/providers/fingerprint.ts";
import { fingerprint } from "../../../platform/core/json.ts";
import type { CaseRun, Run, Suite } from "../../../platform/db/client.ts";
import { gradingOf } from "../../catalog/content/grading.ts";
import { liveFingerprints } from "../../catalog/targets/fingerprint.ts";
import { planOf } from "../../results/runs/plan.ts";
import type { Caller } from "../../workspaces/caller.ts";

export type StaleReason = "TARGET_CHANGED" | "CASE_CHANGED" | "EXPIRED";

const FRESH_FOR_DAYS = 90;

/** An answer from this moment or before is too old to count. */
export function expiryCutoff(now: Date): Date {
  return new Date(now.getTime() - FRESH_FOR_DAYS * 86_400_000);
}

/**
 * Why each result no longer speaks for today's target and case, or null where it still does. It compares fingerprints,
 * so a rename changes nothing, and undoing an edit makes a result current again. The results must be the caller's.
 */
export async function staleReasons(caller: Caller, results: readonly CaseRun[]): Promise<(StaleReason | null)[]> {
  const { db, workspaceId, app } = caller;
  const distinct = (ids: (string | null)[]) => [...new Set(ids)].filter((id) => id !== null);
  const judgeModel = { select: { fingerprint: true } };
  const runs = await db.run.findMany({
    where: { id: { in: distinct(results.map(({ runId }) => runId)) } },
    select: { id: true, targetId: true, targetFingerprint: true, plan: true, suite: { include: { judgeModel } } },
  });
  const cases = await db.testCase.findMany({
    where: { id: { in: distinct(results.map(({ testCaseId }) => testCaseId)) } },
    select: { id: true, fingerprint: true, judgeModel },
  });
  const today = await liveFingerprints(
    db,
    workspaceId,
    distinct(runs.map((run) => run.suite?.targetId ?? run.targetId)),
  );
  const casesById = new Map(cases.map((testCase) => [testCase.id, testCase]));
  const changesByRun = new Map(
    runs.map(({ suite, ...run }) => {
      const targetId = suite?.targetId ?? run.targetId;
      const target = targetId !== null && today.get(targetId) !== run.targetFingerprint;
      return [run.id, { target, grading: suite !== null && !gradesAsIn(run, suite) }];
    }),
  );
  const cutoff = expiryCutoff(app.now());

  return results.map((result) => {
    const changed = changesByRun.get(result.runId);
    if (changed?.target) return "TARGET_CHANGED";
    if (result.testCaseId) {
      const testCase = casesById.get(result.testCaseId);
      const sameJudge = (testCase?.judgeModel?.fingerprint ?? "") === result.judgeFingerprint;
      if (testCase?.fingerprint !== result.caseFingerprint || !sameJudge || changed?.grading) return "CASE_CHANGED";
    }
    const answeredAt = result.answeredAt ?? result.finishedAt;
    return answeredAt && answeredAt <= cutoff ? "EXPIRED" : null;
  });
}

/** Whether a suite still grades its cases as it did in this run. */
export function gradesAsIn(
  run: Pick<Run, "plan">,
  suite: Suite & { judgeModel: { fingerprint: string } | null },
): boolean {
  const plan = planOf(run);
  const ofTarget = defaultJudge(plan.target);
  const judgeNow = suite.judgeModel?.fingerprint ?? (ofTarget && modelFingerprint(ofTarget));
  const judgeThen = plan.defaultJudge && modelFingerprint(plan.defaultJudge);
  return judgeNow === judgeThen && fingerprint(gradingOf(suite)) === fingerprint(plan.grading);
}
