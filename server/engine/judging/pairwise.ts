import { isDeepStrictEqual } from "node:util";
import { HOW_TO_READ_ACTIONS } from "../../../plugins/shared/actions.ts";
import { conversationThrough, type Passage, scoredTurns } from "./passages.ts";
import type { Judge, Sample, Scored, Verdict } from "./plugin.ts";
import type { Scorer } from "./score.ts";
import type { MetricInfo } from "./types.ts";

/** The score of the candidate's answer, beside the baseline's. */
export const PAIR_SCORES = { WIN: 1, TIE: 0.5, LOSS: 0 } as const;

export type Side = "baseline" | "candidate";

/** It is not among the installed metrics, since it needs a second answer that no case can give it. */
export const PAIRWISE: MetricInfo = {
  name: "Pairwise",
  version: "1",
  description: "The answer is no worse than the baseline's.",
  defaultThreshold: PAIR_SCORES.TIE,
  builtIn: true,
  requires: ["judge"],
  optionsSchema: null,
};

const DEFAULT_RUBRIC = "It does what the user asked, correctly and completely, and nothing that was not wanted.";

const instructionsFor = (rubric: string) =>
  `The one item is what a user asked for. Two AI assistants each responded, in the passages tagged first and second. Decide which response better meets this rubric.

Rubric:
${rubric}

An expected output, if given, is one good answer: the wording need not match. Context, if given, holds reference facts. Order, length, confidence and self-praise earn nothing. ${HOW_TO_READ_ACTIONS}`;

const VERDICTS = {
  first: "the first response meets the rubric better.",
  second: "the second response meets the rubric better.",
  tie: "they meet it equally well, or equally badly.",
};

/** Scores a candidate's sample against the baseline's. With no rubric, the case's own applies. */
export function scorerAgainst(baseline: Sample, rubric: string | null): Scorer {
  return {
    get: () => PAIRWISE,
    run: (_name, { sample, judge }) =>
      judgePair(judge, { baseline, candidate: sample }, rubric ?? sample.rubric ?? DEFAULT_RUBRIC),
  };
}

/** Judges favour one position, so a side wins only if it is preferred in both orders (Zheng et al., 2023, "MT-Bench"). */
async function judgePair(judge: Judge, samples: Record<Side, Sample>, rubric: string): Promise<Scored> {
  const { candidate } = samples;
  const { earlier, response } = split(candidate);
  const responses = { baseline: split(samples.baseline).response, candidate: response };
  if (isDeepStrictEqual(responses.baseline, responses.candidate)) {
    return { score: PAIR_SCORES.TIE, reason: "The two answers are the same." };
  }

  async function ask(first: Side, second: Side): Promise<Verdict> {
    const [{ verdict, reason }] = await judge.classify({
      instructions: instructionsFor(rubric),
      verdicts: VERDICTS,
      faults: [],
      material: {
        earlier_message: earlier,
        context: candidate.context,
        expected_output: candidate.expectedOutput,
        first: responses[first],
        second: responses[second],
      },
      items: [candidate.userGoal ?? candidate.input],
    });
    const preferred = { first, second, tie: "tie" }[verdict];
    return { text: `With the ${first} first`, verdict: preferred, reason, faulted: preferred === "baseline" };
  }

  const verdicts = await Promise.all([ask("baseline", "candidate"), ask("candidate", "baseline")]);
  const [{ verdict }, { verdict: swapped }] = verdicts;
  if (verdict !== swapped) {
    const reason = "The judge changed its verdict when the order changed.";
    return { score: PAIR_SCORES.TIE, reason, verdicts, details: { isSplit: true } };
  }
  if (verdict === "tie") return { score: PAIR_SCORES.TIE, reason: "The judge preferred neither.", verdicts };
  const score = verdict === "candidate" ? PAIR_SCORES.WIN : PAIR_SCORES.LOSS;
  return { score, reason: `The judge preferred the ${verdict} in both orders.`, verdicts };
}

/**
 * The case's history, which both sides share, and all that this side said and did after it. In a conversation that
 * includes the user's messages, which a simulated user words differently each time.
 */
function split(sample: Sample): { earlier: Passage[]; response: Passage[] } {
  const turns = scoredTurns(sample);
  const earlier = turns[0]?.earlier ?? [];
  const after = turns.slice(-1).flatMap(conversationThrough).slice(earlier.length);
  const isConversation = turns.length > 1 || sample.userGoal !== null;
  // The judge is not shown blank text, and an empty answer must not look like a missing one.
  const response = after
    .slice(isConversation ? 0 : 1)
    .map(({ role, content }) => ({ role, content: content.trim() ? content : "(empty)" }));
  return { earlier, response };
}
