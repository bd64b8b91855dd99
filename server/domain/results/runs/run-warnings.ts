import type { Warning } from "../../../platform/core/warning.ts";
import type { Db, Run } from "../../../platform/db/client.ts";
import { caseWarnings } from "../../catalog/content/warnings.ts";
import { type Plan, plannedMetrics, planOf } from "./plan.ts";
import { readCaseRuns } from "./read.ts";
import { storedSummary } from "./summary.ts";
import { type RunWarning, withCases } from "./warnings.ts";

/** A run is asked about again and again while it goes on, so until it ends only this many of its case runs are read. */
const PREVIEWED = 50;

/** All of a finished run's warnings. For one that is going on, those that its settings and its first cases give. */
export async function runWarnings(db: Db, run: Run): Promise<RunWarning[]> {
  const plan = planOf(run);
  const ofCases = storedSummary(run)?.warnings ?? (await preview(db, run, plan));
  return [...thresholdWarnings(plan), ...plan.warnings, ...ofCases];
}

function thresholdWarnings({ passThreshold }: Plan): RunWarning[] {
  if (passThreshold <= 0 || passThreshold > 1) return [];
  const meant = Number((passThreshold * 100).toPrecision(12));
  const message = `A passThreshold of ${passThreshold} means ${passThreshold}% of the cases, so nearly any run passes. For ${meant}%, write ${meant}.`;
  return [withCases({ code: "THRESHOLD_IS_PERCENT", message }, [])];
}

async function preview(db: Db, run: Run, plan: Plan): Promise<RunWarning[]> {
  const select = { id: true, key: true, trial: true };
  const rows = await db.caseRun.findMany({ where: { runId: run.id }, orderBy: { id: "asc" }, take: PREVIEWED, select });
  const firstTrials = rows.filter(({ trial }) => trial === 1);
  const raised: { warning: Warning; key: string }[] = [];
  for await (const batch of readCaseRuns({ db, workspaceId: run.workspaceId }, firstTrials, ["content"])) {
    for (const { key, content } of batch) {
      const setting = { grading: plan.grading, metrics: plannedMetrics(plan, content), target: plan.target };
      raised.push(...caseWarnings(content, setting).map((warning) => ({ warning, key })));
    }
  }
  const distinct = new Map(raised.map(({ warning }) => [warning.message, warning]));
  return [...distinct.values()].slice(0, PREVIEWED).map((warning) => {
    const keys = raised.filter((each) => each.warning.message === warning.message).map(({ key }) => key);
    return withCases(warning, keys);
  });
}
