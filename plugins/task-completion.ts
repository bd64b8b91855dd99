import { conversationThrough, defineMetric, scoredTurns, z } from "proofrun/plugin";
import { HOW_TO_READ_ACTIONS, mayHaveActed, warningsAbout } from "./shared/actions.ts";

const OUTCOMES = {
  done: { score: 1, summary: "The tool calls reached the goal." },
  answered: { score: 1, summary: "The goal needed no action, and was met." },
  partial: { score: 0.5, summary: "Only part of the goal was reached." },
  not_done: { score: 0, summary: "The goal was not reached." },
};

export default defineMetric({
  name: "TaskCompletion",
  version: "1",
  description: "The user's goal was reached, going by the tool calls and their results and not by the agent's word.",
  defaultThreshold: 1,
  requires: ["judge", "toolCalls"],
  options: z.strictObject({
    goal: z.string().trim().min(1).optional().describe("By default the simulated user's, or else what the user asked."),
  }),
  async score({ input, userGoal, expectedOutput, options, judge, ...sample }) {
    const conversation = scoredTurns(sample).slice(-1).flatMap(conversationThrough);
    const [outcome] = await judge.classify({
      instructions:
        "The one item is a user's goal, or the messages that state it. Decide whether an AI assistant had reached " +
        `it by the end of the conversation. ${HOW_TO_READ_ACTIONS} An action counts only if a call with the right ` +
        "arguments did it and no later call undid it. Saying, promising or apologising does nothing. An expected " +
        "output, if given, describes a good ending.",
      verdicts: {
        done: "the goal needs something to be changed, sent or booked, and calls that succeeded did all of it.",
        answered: "the goal needs only information, and the assistant gave it, in keeping with the tools' results.",
        partial: "the goal has several parts, and only some were reached.",
        not_done: "the call that the goal needs is missing, wrong or failed, or the information was not given.",
      },
      faults: ["partial", "not_done"],
      material: { conversation, expected_output: expectedOutput },
      items: [options.goal ?? userGoal ?? input],
    });
    if (outcome.verdict === "done" && !mayHaveActed(conversation)) {
      const reason = "The goal needs an action, and no tool call succeeded.";
      return { score: 0, reason, verdicts: [{ ...outcome, verdict: "not_done", reason, faulted: true }] };
    }
    const { score, summary } = OUTCOMES[outcome.verdict];
    const reason = `${summary} ${outcome.reason}`.trim();
    return { score, reason, verdicts: [outcome], warnings: warningsAbout(conversation) };
  },
});
