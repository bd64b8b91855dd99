import { cohensKappa } from "../../../engine/statistics/agreement.ts";
import { type Estimate, inPercent } from "../../../engine/statistics/estimate.ts";
import { wilsonInterval } from "../../../engine/statistics/pass-rate.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { type RunSelection, selectedRuns, visibleReviews } from "./search.ts";

interface Counts {
  /** Null for reviews of whole case runs. */
  metric: string | null;
  label: string | null;
  judgeModel: string | null;
  bothPassed: number;
  bothFailed: number;
  falsePasses: number;
  falseFailures: number;
}

/** How far people agree with one metric under one judge. */
export interface JudgeAgreement extends Counts {
  reviewCount: number;
  /** In percent. */
  agreement: Estimate;
  kappa: number | null;
}

/** Counts each author's newest review of a score or case run, where Proofrun gave a verdict to agree with. */
export async function judgeAgreement(caller: Caller, selection: RunSelection): Promise<JudgeAgreement[]> {
  requireScope(caller, "review:read");
  const { id = null, suiteId = null, targetId = null } = await selectedRuns(caller, selection);
  const { authorId = null } = visibleReviews(caller);
  const rows = await caller.db.$queryRaw<Counts[]>`
    select metric, label, judge_model as "judgeModel",
      count(*) filter (where judge_passed and reviews.passed)::int as "bothPassed",
      count(*) filter (where not judge_passed and not reviews.passed)::int as "bothFailed",
      count(*) filter (where judge_passed and not reviews.passed)::int as "falsePasses",
      count(*) filter (where not judge_passed and reviews.passed)::int as "falseFailures"
    from reviews join case_runs on case_runs.id = case_run_id join runs on runs.id = run_id
    where reviews.workspace_id = ${caller.workspaceId}::uuid and is_current and judge_passed is not null
      and (${authorId}::uuid is null or reviews.author_id = ${authorId}::uuid)
      and (${id}::uuid is null or run_id = ${id}::uuid)
      and (${suiteId}::uuid is null or suite_id = ${suiteId}::uuid)
      and (${targetId}::uuid is null or target_id = ${targetId}::uuid)
    group by metric, label, judge_model order by metric nulls first, label nulls first, judge_model nulls first`;
  return rows.map(measured);
}

export function measured(counts: Counts): JudgeAgreement {
  const { bothPassed, bothFailed, falsePasses, falseFailures } = counts;
  const reviewCount = bothPassed + bothFailed + falsePasses + falseFailures;
  return {
    ...counts,
    reviewCount,
    agreement: inPercent(wilsonInterval((bothPassed + bothFailed) / reviewCount, reviewCount)),
    kappa: cohensKappa([
      [true, true, bothPassed],
      [false, false, bothFailed],
      [true, false, falsePasses],
      [false, true, falseFailures],
    ]),
  };
}
