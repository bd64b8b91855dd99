/** A score beside the truth about the same answer. */
export interface LabelledScore {
  score: number;
  good: boolean;
}

/**
 * Agreement between two raters beyond chance (Cohen, 1960): 1 is perfect and 0 is chance. Null when it is undefined,
 * which is when there are no pairs or both raters only ever gave the same one category. A pair may say how many times
 * it occurred.
 */
export function cohensKappa<Category>(
  pairs: readonly (readonly [Category, Category, times?: number])[],
): number | null {
  const first = new Map<Category, number>();
  const second = new Map<Category, number>();
  let agreed = 0;
  let n = 0;
  for (const [a, b, times = 1] of pairs) {
    first.set(a, (first.get(a) ?? 0) + times);
    second.set(b, (second.get(b) ?? 0) + times);
    if (a === b) agreed += times;
    n += times;
  }
  // Both shares are scaled by n squared, which keeps them whole numbers.
  const byChance = [...first].reduce((sum, [category, count]) => sum + count * (second.get(category) ?? 0), 0);
  return byChance === n * n ? null : (agreed * n - byChance) / (n * n - byChance);
}

/**
 * The area under the ROC curve: the chance that a good answer outscores a bad one, with ties counting half
 * (Hanley and McNeil, 1982). Null unless there are both good and bad answers.
 */
export function areaUnderCurve(scores: readonly LabelledScore[]): number | null {
  let wins = 0;
  let good = 0;
  let bad = 0;
  for (const level of levelsOf(scores)) {
    wins += level.good * (bad + level.bad / 2);
    good += level.good;
    bad += level.bad;
  }
  return good > 0 && bad > 0 ? wins / (good * bad) : null;
}

/**
 * The observed score that best parts good answers from bad when used as the threshold, by Youden's J (1950), which
 * weighs both kinds alike however many there are of each. Of equals it takes the strictest, since a false pass is the
 * worse mistake. Null when no threshold does better than chance.
 */
export function bestThreshold(scores: readonly LabelledScore[]): number | null {
  const good = scores.filter((score) => score.good).length;
  const bad = scores.length - good;
  let best: number | null = null;
  let bestJ = 0;
  // J times good times bad, which keeps it a whole number.
  let j = 0;
  for (const level of levelsOf(scores).reverse()) {
    j += level.good * bad - level.bad * good;
    if (j > bestJ) [best, bestJ] = [level.score, j];
  }
  return best;
}

/** How many good and bad answers have each score, from the lowest up. */
function levelsOf(scores: readonly LabelledScore[]): { score: number; good: number; bad: number }[] {
  const levels = new Map<number, { score: number; good: number; bad: number }>();
  for (const { score, good } of scores) {
    const level = levels.get(score) ?? { score, good: 0, bad: 0 };
    level[good ? "good" : "bad"]++;
    levels.set(score, level);
  }
  return [...levels.values()].sort((a, b) => a.score - b.score);
}
