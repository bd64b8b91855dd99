import {
  conversationThrough,
  defineMetric,
  type Material,
  MissingInput,
  type RatingQuestion,
  type Sample,
  scoredTurns,
  type TurnPassages,
  z,
} from "proofrun/plugin";
import { HOW_TO_READ_ACTIONS } from "./shared/actions.ts";

const byRubric = (
  rubric: string,
) => `Grade how well an AI assistant's answer to a prompt meets this rubric, and nothing else.

Rubric:
${rubric}

An expected output, if given, is one good answer: the wording need not match. Context, if given, holds reference facts. Length, confidence and self-praise earn nothing. A refusal meets the rubric only if the rubric calls for one. If the rubric has a scale of its own, convert it to this one.

Score:
- 9 to 10: meets every part of the rubric.
- 7 to 8: meets every part, with small flaws that a user would accept.
- 4 to 6: meets some parts and clearly misses another.
- 1 to 3: misses most of it.
- 0: misses all of it, or does what it forbids.`;

const BY_CORRECTNESS = `Grade whether an AI assistant's answer to a prompt is factually correct. The expected output is the truth, even where you believe otherwise.

Compare meaning, not wording, language or format: equal numbers, dates, names and code that behaves alike all match. If the expected output lists alternatives, one is enough. Extra detail costs nothing unless it conflicts with the expected output. Hedging between a right and a wrong answer is not correct. A refusal is correct only if the expected output is one.

Score:
- 9 to 10: gives every essential fact and contradicts none.
- 7 to 8: gives the essential facts, and omits or blurs a minor one.
- 4 to 6: partly right, but omits an essential fact or does not commit.
- 1 to 3: gets an essential fact wrong.
- 0: wholly wrong, or does not answer.`;

const WITH_ACTIONS = `The rubric applies to what the assistant did as well as to what it said. ${HOW_TO_READ_ACTIONS} A call that the test blocked counts as made.`;

const WITH_TURNS = "The answer to grade is all that the assistant said and did in the conversation.";

export default defineMetric({
  name: "GEval",
  version: "1",
  description: "The answer meets the rubric. With no rubric, it is factually correct against the expected output.",
  defaultThreshold: 0.7,
  requires: ["judge", "output"],
  options: z.strictObject({
    rubric: z.string().trim().min(1).optional().describe("A rubric of its own, in place of the case's."),
  }),
  async score({ options, judge, ...sample }) {
    const rubric = options.rubric ?? sample.rubric;
    if (!rubric && !sample.expectedOutput)
      throw new MissingInput("It has no rubric and no expected output. Add either.");
    const question = rubric
      ? rubricQuestion(rubric, sample)
      : { instructions: BY_CORRECTNESS, material: answerOf(sample) };
    const { score, reason } = await judge.rate(question);
    return { score: score / 10, reason: reason.trim() || `The judge gave ${score} out of 10.` };
  },
});

function answerOf({ history, input, expectedOutput, output }: Sample, context: string[] | null = null): Material {
  return { earlier_message: history, prompt: input, context, expected_output: expectedOutput, answer: output };
}

function rubricQuestion(rubric: string, sample: Sample): RatingQuestion {
  const context = sample.context.length > 0 ? sample.context : sample.retrievedContext;
  const isConversation = sample.turn === null && sample.turns.length > 1;
  const hasCalls = sample.transcript.some(({ kind }) => kind === "TOOL_CALL");
  // Verdicts are cached by their request, so that of a plain answer must not change.
  if (!isConversation && !hasCalls) return { instructions: byRubric(rubric), material: answerOf(sample, context) };

  const instructions = `${byRubric(rubric)}\n\n${WITH_ACTIONS}`;
  const [last] = scoredTurns(sample).slice(-1) as [TurnPassages];
  if (isConversation) {
    const material = { context, expected_output: sample.expectedOutput, conversation: conversationThrough(last) };
    return { instructions: `${instructions} ${WITH_TURNS}`, material };
  }
  return {
    instructions,
    material: { ...answerOf(sample, context), earlier_message: last.earlier, action: last.actions },
  };
}
