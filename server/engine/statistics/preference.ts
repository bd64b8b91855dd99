import { type Estimate, sum } from "./estimate.ts";
import { contrasts, passRateOfVariant } from "./many-variants.ts";

/** How the candidate fared in some pairs of answers. */
export interface Outcomes {
  wins: number;
  ties: number;
  losses: number;
  undecided: number;
}

/** Cases whose pairs, one for each trial, fared exactly alike. */
export interface OutcomeTally extends Outcomes {
  cases: number;
}

export interface Preference extends Outcomes {
  /** From 0 to 1, with a tie as half a win. Null when no pair has a verdict. */
  winRate: Estimate | null;
  pValue: number;
  /** Whether one side is preferred by more than chance would explain. */
  differs: boolean;
}

/**
 * Cases are the unit, as they are for a pass rate. With one trial, the test is the exact sign test. The interval and the
 * test allow for any outcome of the undecided pairs, so a side cannot win by failing to answer where it would lose.
 */
export function preferenceOf(tallies: readonly OutcomeTally[], trials: number): Preference {
  const total = (outcome: keyof Outcomes) => sum(tallies, (tally) => tally.cases * tally[outcome]);
  const [wins, ties, losses, undecided] = [total("wins"), total("ties"), total("losses"), total("undecided")];
  const judged = wins + ties + losses;

  // A pair is worth two points, of which a tie earns one.
  const points = tallies.map((each) => ({
    passed: [2 * each.wins + each.ties],
    undecided: [2 * each.undecided],
    cases: each.cases,
  }));
  const sides = tallies.map((each) => ({
    passed: [each.losses, each.wins],
    undecided: [each.undecided, each.undecided],
    cases: each.cases,
  }));
  const [contrast] = contrasts(sides, 2, trials);
  return {
    wins,
    ties,
    losses,
    undecided,
    winRate: judged > 0 ? { ...passRateOfVariant(points, 0, 2 * trials), value: (wins + ties / 2) / judged } : null,
    pValue: contrast?.pValue ?? 1,
    differs: contrast?.differs ?? false,
  };
}
