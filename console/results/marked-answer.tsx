import type { ReactNode } from "react";
import type { ScoreCardFragment } from "../generated/graphql.ts";

interface Fault {
  start: number;
  end: number;
  reason: string;
}

interface Props {
  answer: string;
  scores: ScoreCardFragment[];
  /** The answers of the earlier turns, which a score of the whole conversation has verdicts for too. */
  earlier?: string;
}

/** An answer as text, with the sentences that a judge faulted marked. */
export function MarkedAnswer({ answer, scores, earlier = "" }: Props): ReactNode {
  // A test step judged the text so far, which need not be the answer.
  const faults = scores
    .filter(({ step }) => !step)
    .flatMap((score) => faultsIn(score.turn ? "" : earlier, answer, score));
  const cuts = [...new Set([0, ...faults.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  return cuts.map((cut, index) => {
    const text = answer.slice(cut, cuts[index + 1]);
    const reasons = faults.filter(({ start, end }) => start <= cut && cut < end).map(({ reason }) => reason);
    if (reasons.length === 0) return text;
    return (
      <mark key={cut} title={reasons.join("\n")}>
        {text}
      </mark>
    );
  });
}

/** Verdicts are in the answer's order, which tells a sentence from its repeats. Those on other texts match nothing. */
function faultsIn(earlier: string, answer: string, { metric, verdicts }: ScoreCardFragment): Fault[] {
  const judged = earlier + answer;
  let end = 0;
  return verdicts.flatMap(({ text, reason, faulted }) => {
    const start = judged.indexOf(text, end);
    if (start < 0) return [];
    end = start + text.length;
    if (!faulted || end <= earlier.length) return [];
    return { start: Math.max(start - earlier.length, 0), end: end - earlier.length, reason: `${metric}: ${reason}` };
  });
}
