import { answerOf } from "../../../domain/results/runs/results.ts";
import {
  type Conversation as ConversationValue,
  ENDINGS,
  type TurnResult as TurnValue,
} from "../../../engine/generation/conversation.ts";
import { builder, enumType } from "../builder.ts";
import { ToolCall } from "./answers.ts";
import { CaseRun } from "./case-runs.ts";
import { Usage } from "./shared.ts";

const ConversationEnding = enumType("ConversationEnding", "Why a conversation ended.", ENDINGS);

const TurnResult = builder.objectRef<TurnValue & { turn: number }>("TurnResult").implement({
  description: "One message of the user, and what the target did with it.",
  fields: (t) => ({
    turn: t.exposeInt("turn", { description: "Counts from 1. Scores and transcript entries name their turn by it." }),
    input: t.exposeString("input", { description: "What the user said." }),
    output: t.exposeString("output", {
      nullable: true,
      description: "The answer. Null if the target ended in a fault.",
    }),
    toolCalls: t.expose("toolCalls", {
      type: [ToolCall],
      nullable: true,
      description: "The calls that the target tried to make in this turn. Null when unknown.",
    }),
    retrievedContext: t.exposeStringList("retrievedContext", {
      nullable: true,
      description: "What the target says that it retrieved.",
    }),
    statusCode: t.exposeInt("statusCode", { nullable: true, description: "The HTTP status of a target behind a URL." }),
    latencyMs: t.exposeFloat("latencyMs", { description: "How long the target took." }),
    usage: t.expose("usage", { type: Usage, description: "What the target consumed." }),
  }),
});

const Conversation = builder.objectRef<ConversationValue>("Conversation").implement({
  description: "How far a conversation has got.",
  fields: (t) => ({
    turns: t.field({
      type: [TurnResult],
      description: "The turns so far.",
      resolve: ({ turns }) => turns.map((turn, index) => ({ ...turn, turn: index + 1 })),
    }),
    ending: t.expose("ending", {
      type: ConversationEnding,
      nullable: true,
      description: "Why it ended. Null while it goes on, and if its run was stopped first.",
    }),
    userUsage: t.expose("userUsage", {
      type: Usage,
      description: "What the simulated user consumed, which is no part of the target's usage.",
    }),
  }),
});

builder.objectField(CaseRun, "conversation", (t) =>
  t.field({
    type: Conversation,
    nullable: true,
    description: "Null unless the case has turns or a simulated user, and has begun.",
    resolve: (row) => answerOf(row)?.conversation,
  }),
);
