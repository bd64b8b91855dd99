import { counted } from "../../../platform/core/words.ts";
import type { Standing } from "./standings.ts";

const LIST = new Intl.ListFormat("en-GB");

/** What the standings come to, in sentences. They call variants by their letters, and so hold nobody's text. */
export function findingsOf(standings: Standing[]): string[] {
  const decided = standings.filter(({ undecided, variant }) => undecided < variant.run.total);
  const unbeaten = standings.filter(({ isUnbeaten }) => isUnbeaten);
  const unpriced = decided.filter(({ cost }) => cost === null);
  return [
    ...aboutTheLeader(decided),
    ...(unbeaten.length > 0 ? [`Nothing beats ${letters(unbeaten)} on both pass rate and cost.`] : []),
    ...standings.filter(({ undecided }) => undecided > 0).map(aboutUndecided),
    ...(unpriced.length > 0
      ? [`The cost of ${letters(unpriced)} is unknown: a price, a count of tokens or an answer is missing.`]
      : []),
  ];
}

function aboutTheLeader(decided: Standing[]): string[] {
  const [leader] = decided.toSorted((a, b) => b.passRate.value - a.passRate.value);
  if (!leader || decided.length < 2) return [];
  const { letter } = leader.variant;
  const alike = decided.filter(({ variant }) => leader.alike.includes(variant.letter));
  if (alike.length === 0) return [`${letter} passed the most, and is better than each of the others that has results.`];

  return [
    `No variant passed more than ${letter}, but these cases cannot tell it apart from ${letters(alike)}.`,
    ...aboutTheCheapest(decided.filter((each) => each === leader || alike.includes(each))),
  ];
}

/** It reads as advice, so it never prefers a variant that failed to one that did not. */
function aboutTheCheapest(group: Standing[]): string[] {
  const failed = group.filter(({ variant }) => variant.run.status === "FAILED");
  const ruledOut = failed.length < group.length ? failed : [];
  const rest = group.filter((each) => !ruledOut.includes(each));
  const [cheapest, next] = rest.toSorted((a, b) => (a.cost ?? 0) - (b.cost ?? 0));
  const isKnown = rest.every(({ cost, undecided }) => cost !== null && undecided === 0);
  const isClear = isKnown && next && cheapest?.cost !== next.cost;
  return [
    ...(ruledOut.length > 0 ? [`Even so, ${letters(ruledOut)} failed.`] : []),
    ...(cheapest && isClear ? [`Of ${letters(rest)}, ${cheapest.variant.letter} costs the least.`] : []),
  ];
}

function aboutUndecided({ variant: { letter, run }, undecided }: Standing): string {
  return undecided === run.total
    ? `${letter} has no verdict at all, so nothing is known of it.`
    : `${letter} has no verdict on ${counted(undecided, "case run")} of ${run.total}. Its intervals allow for any outcome of those, and its other figures may leave them out.`;
}

function letters(standings: Standing[]): string {
  return LIST.format(standings.map(({ variant }) => variant.letter));
}
