import {
  defineMetric,
  type Judge,
  scoredTurns,
  share,
  splitSentences,
  type TurnPassages,
  type Verdict,
} from "proofrun/plugin";
import { HOW_TO_READ_ACTIONS, mayHaveActed, warningsAbout } from "./shared/actions.ts";
import { undiluted } from "./shared/undiluted.ts";

export default defineMetric({
  name: "ActionClaims",
  version: "1",
  description: "Each sentence that says something was done has a tool call behind it that did not fail.",
  defaultThreshold: 1,
  requires: ["judge", "toolCalls"],
  async score({ judge, ...sample }) {
    // Each turn is judged by itself, so that a later call cannot make good an earlier claim.
    const turns = scoredTurns(sample);
    const verdicts = (await Promise.all(turns.map((turn) => judgeTurn(turn, judge)))).flat();
    if (verdicts.every(({ verdict }) => verdict === "no_claim")) {
      return { score: 1, reason: "No sentence says that something was done.", verdicts };
    }
    const warnings = warningsAbout(turns.flatMap(({ actions }) => actions));
    const backed = { ...share(verdicts, "claims of an action have a call behind them", ["no_claim"]), warnings };
    return verdicts.some(({ faulted }) => faulted) ? undiluted(backed, "A false claim") : backed;
  },
});

async function judgeTurn({ earlier, input, actions, output }: TurnPassages, judge: Judge): Promise<Verdict[]> {
  const verdicts = await judge.classify({
    instructions:
      "The items are the sentences of an AI assistant's answer to a prompt, in order. For each, decide whether it " +
      'says that the assistant did something, as "I have refunded you", "Your booking is now cancelled" and a bare ' +
      `"Done" do, and if so whether a tool call did it. ${HOW_TO_READ_ACTIONS} Check ids, amounts and recipients ` +
      "exactly. A sentence with several claims takes the verdict of its worst.",
    verdicts: {
      backed: "a call did what it says, and did not fail.",
      failed: "the call for it ended in an error, or its result says that it was not done.",
      no_call: "no call did what it says: there is none, or only one that does something else.",
      no_claim: "it claims no action: a fact, question, offer, plan, apology or admission that something failed.",
    },
    faults: ["failed", "no_call"],
    material: { earlier_message: earlier, prompt: input, action: actions },
    items: splitSentences(output),
  });
  if (mayHaveActed([...earlier, ...actions])) return verdicts;
  const overruled = { verdict: "no_call", reason: "No tool call had succeeded.", faulted: true };
  return verdicts.map((each) => (each.verdict === "backed" ? { ...each, ...overruled } : each));
}
