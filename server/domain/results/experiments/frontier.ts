/** The least and the most that something could be. They are equal when it is known. */
export type Range = [least: number, most: number];

export interface Contender {
  passes: Range;
  cost: Range;
}

/**
 * Whether no rival is at least as good and at least as cheap, and better in one of the two. Null when that hangs on
 * verdicts or costs that are missing.
 */
export function isUnbeaten(own: Contender, rivals: Contender[]): boolean | null {
  const beats = (morePasses: number, lessCost: number) =>
    morePasses >= 0 && lessCost >= 0 && (morePasses > 0 || lessCost > 0);
  if (rivals.some(({ passes, cost }) => beats(passes[0] - own.passes[1], own.cost[0] - cost[1]))) return false;
  return rivals.some(({ passes, cost }) => beats(passes[1] - own.passes[0], own.cost[1] - cost[0])) ? null : true;
}
