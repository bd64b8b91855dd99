import { type Estimate, inPercent, sum } from "../../../engine/statistics/estimate.ts";
import {
  type Contrast,
  contrasts,
  differenceFromFirst,
  passRateOfVariant,
} from "../../../engine/statistics/many-variants.ts";
import type { Db } from "../../../platform/db/client.ts";
import { HAS_ANSWER } from "../runs/sources.ts";
import { storedSummary } from "../runs/summary.ts";
import type { VariantWithRun } from "./experiments.ts";
import { type Contender, isUnbeaten } from "./frontier.ts";
import { patternsOf } from "./grid.ts";

/** One variant beside the others. Rates are in percent, and differences in percentage points. */
export interface Standing {
  variant: VariantWithRun;
  passRate: Estimate;
  /** Case runs with no verdict. */
  undecided: number;
  /** What the target spent on all the cases. Null when a price, a count of tokens or an answer is missing. */
  cost: number | null;
  /** From the first variant. Null for that one, and where either has no verdict at all. */
  difference: Estimate | null;
  pValue: number | null;
  /** The letters of the variants that it cannot be told apart from. */
  alike: string[];
  isUnbeaten: boolean | null;
}

/** The runs must have ended. */
export async function standingsOf(db: Db, variants: VariantWithRun[]): Promise<Standing[]> {
  const [first] = variants;
  if (!first) return [];
  const { trials, total } = first.run;
  const patterns = await patternsOf(db, variants);
  const pairs = contrasts(patterns, variants.length, trials);
  const unanswered = await runsWithUnansweredCases(db, variants);

  const known = variants.map((variant, place) => {
    const undecided = sum(patterns, (pattern) => pattern.cases * (pattern.undecided[place] ?? 0));
    const usage = storedSummary(variant.run)?.targetUsage;
    // A target that reports no call, as one behind a URL may, has not shown itself to be free.
    const cost = usage?.calls && !unanswered.has(variant.runId) ? usage.cost : null;
    const contender: Contender = {
      passes: [variant.run.passed, variant.run.passed + undecided],
      cost: cost === null ? [usage?.cost ?? 0, Number.POSITIVE_INFINITY] : [cost, cost],
    };
    return { variant, undecided, cost, contender, hasVerdict: undecided < total };
  });
  // One with no verdict at all, as after a wrong key, has not taken part.
  const contenders = known.filter(({ hasVerdict }) => hasVerdict).map(({ contender }) => contender);

  return known.map(({ contender, hasVerdict, ...own }, place) => {
    const isCompared = place > 0 && hasVerdict && known[0]?.hasVerdict;
    const rivals = contenders.filter((other) => other !== contender);
    return {
      ...own,
      passRate: inPercent(passRateOfVariant(patterns, place, trials)),
      difference: isCompared ? inPercent(differenceFromFirst(patterns, place, trials, pairs.length)) : null,
      pValue: isCompared ? (contrastOf(pairs, 0, place)?.pValue ?? null) : null,
      alike: variants
        .filter((_, other) => contrastOf(pairs, place, other)?.differs === false)
        .map(({ letter }) => letter),
      isUnbeaten: hasVerdict ? isUnbeaten(contender, rivals) : null,
    };
  });
}

function contrastOf(pairs: Contrast[], one: number, other: number): Contrast | undefined {
  return pairs.find(
    ({ baseline, candidate }) => baseline === Math.min(one, other) && candidate === Math.max(one, other),
  );
}

/** A case that the target gave up on cost less than an answer would have. A judge's error takes nothing off. */
async function runsWithUnansweredCases(db: Db, variants: VariantWithRun[]): Promise<Set<string>> {
  const rows = await db.$queryRaw<{ runId: string }[]>`
    select distinct run_id as "runId" from case_runs
    where run_id = any(${variants.map(({ runId }) => runId)}::uuid[]) and status in ('ERRORED', 'CANCELLED')
      and (${HAS_ANSWER}) is not true`;
  return new Set(rows.map(({ runId }) => runId));
}
