import { caseAsYaml } from "../../../domain/files/case-files/write-cases.ts";
import { FROZEN_PARTS, freezeConversation, frozenCase } from "../../../domain/results/runs/freeze.ts";
import {
  type Conversation as ConversationValue,
  ENDINGS,
  type TurnResult as TurnValue,
} from "../../../engine/generation/conversation.ts";
import { builder, enumType } from "../builder.ts";
import { ofAnswer, withParts } from "../case-run-parts.ts";
import { ToolCall } from "./answers.ts";
import { CaseRun } from "./case-runs.ts";
import { TestCase } from "./cases.ts";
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

builder.objectFields(CaseRun, (t) => ({
  conversation: t.field({
    type: Conversation,
    nullable: true,
    description: "Null unless the case has turns or a simulated user, and has begun.",
    resolve: ofAnswer("conversation"),
  }),
  frozenYaml: t.string({
    nullable: true,
    description: "A finished simulated conversation as a case with scripted turns, to put in a suite file.",
    resolve: (row, _, context) =>
      withParts(context, row, FROZEN_PARTS, (parts) => {
        const frozen = frozenCase({ ...row, ...parts });
        return frozen && caseAsYaml(frozen);
      }),
  }),
}));

const FreezeConversationInput = builder.inputType("FreezeConversationInput", {
  description: "What to call a frozen case, and where to put it. By default it goes beside the case that was run.",
  fields: (t) => ({
    name: t.string({ description: 'The default is the name of the case that was run, and "(frozen)".' }),
    targetId: t.id({ description: "The target to add it to." }),
    suiteId: t.id({ description: "The suite to add it to." }),
  }),
});

builder.mutationField("freezeConversation", (t) =>
  t.field({
    type: TestCase,
    description:
      "Adds a case whose scripted turns are what a simulated user said. It keeps the mocks and expectations.",
    args: {
      caseRunId: t.arg.id({ required: true, description: "The id of a finished case run with a simulated user." }),
      input: t.arg({ type: FreezeConversationInput, description: "Its name and owner." }),
    },
    resolve: (_, { caseRunId, input }, { caller }) => freezeConversation(caller, caseRunId, input ?? {}),
  }),
);
