import type { PairwisePlan } from "../../domain/results/runs/plan.ts";
import { readCaseRuns } from "../../domain/results/runs/read.ts";
import { happenedIn } from "../../engine/conversation/samples.ts";
import type { Answer } from "../../engine/generation/types.ts";
import { defaultChoice } from "../../engine/judging/choice.ts";
import { caseOutcome, type Outcome } from "../../engine/judging/outcome.ts";
import { PAIRWISE, scorerAgainst } from "../../engine/judging/pairwise.ts";
import type { Score } from "../../engine/judging/types.ts";
import type { FaultInfo } from "../../platform/core/fault.ts";
import type { Attempt } from "./execution.ts";
import { sampleOf, score } from "./scoring.ts";

const BASELINE_GONE: FaultInfo = { code: "MISSING_INPUT", message: "The baseline was deleted before this was judged." };

/** Judges a case run's stored answer against the baseline's. */
export async function judgePair(attempt: Attempt, { rubric }: PairwisePlan): Promise<Outcome & { scores?: Score[] }> {
  const { claim, limit } = attempt;
  const baseline = await baselineAnswer(attempt);
  if (!baseline || !claim.answer) return { status: "ERRORED", error: BASELINE_GONE };

  const sample = (answer: Answer) => sampleOf(attempt, claim.content, answer, happenedIn(claim.content, answer, null));
  const scorer = scorerAgainst(sample(baseline), rubric);
  const scores = await score(attempt, [defaultChoice(PAIRWISE.name)], sample(claim.answer), limit, scorer);
  return { ...caseOutcome(scores), scores };
}

async function baselineAnswer({ app, workspaceId, claim }: Attempt): Promise<Answer | null> {
  const rows = [{ id: String(claim.metadata.baselineCaseRunId) }];
  for await (const [row] of readCaseRuns({ db: app.prisma, workspaceId }, rows, ["answer"])) if (row) return row.answer;
  return null;
}
