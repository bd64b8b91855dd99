import type { TranscriptEntry as EntryValue, StepResult as StepResultValue } from "../../../engine/generation/types.ts";
import type { ToolCall as ToolCallValue } from "../../../engine/judging/plugin.ts";
import { builder, enumType, type ObjectType } from "../builder.ts";

export const ToolCall: ObjectType<ToolCallValue> = builder.objectRef<ToolCallValue>("ToolCall").implement({
  description: "A tool call that the target tried to make.",
  fields: (t) => ({
    name: t.exposeString("name", { description: "The tool's name." }),
    arguments: t.expose("arguments", {
      type: "JSON",
      nullable: true,
      description: "The parsed arguments, or the text as it was written when that is not JSON.",
    }),
    agent: t.exposeString("agent", { nullable: true, description: "The member or step that made it." }),
    executed: t.boolean({
      nullable: true,
      description: "True if the guard let it through, so that the tool really ran. Null where no guard was involved.",
      resolve: ({ executed }) => executed,
    }),
  }),
});

const TranscriptEntryKind = enumType("TranscriptEntryKind", "What an entry of a transcript is.", {
  USER_MESSAGE: "What the user said, in a conversation.",
  MESSAGE: "Something that the target said.",
  REASONING: "A model's reasoning, which is not part of its answer.",
  TOOL_CALL: "A tool call, with its arguments.",
  TOOL_RESULT: "What a tool call was answered with.",
  DELEGATION: "A task that a leader handed to a member.",
});

export const TranscriptEntry: ObjectType<EntryValue> = builder.objectRef<EntryValue>("TranscriptEntry").implement({
  description: "One thing that happened on the way to an answer.",
  fields: (t) => ({
    kind: t.expose("kind", { type: TranscriptEntryKind, description: "What it is." }),
    speaker: t.exposeString("speaker", { description: "The agent, team or step that it came from." }),
    subject: t.exposeString("subject", { nullable: true, description: "The tool, or the member delegated to." }),
    content: t.exposeString("content", { description: "Its text." }),
    turn: t.exposeInt("turn", {
      nullable: true,
      description: "Its turn, counted from 1. Null outside a conversation.",
    }),
    isError: t.boolean({
      description: "Whether it is the result of a call that failed.",
      resolve: ({ isError }) => isError ?? false,
    }),
    mock: t.exposeInt("mock", { nullable: true, description: "The index of the tool mock that gave this result." }),
  }),
});

const StepKind = enumType("StepKind", "What a workflow's step is.", {
  AGENT: "An agent.",
  TEAM: "A team.",
  HTTP: "A call to a URL.",
  TEST: "A check of the text so far.",
});

const StepStatus = enumType("StepStatus", "How a workflow's step ended.", {
  PASSED: "It gave its output, or its check passed.",
  FAILED: "Its check fell short.",
  ERRORED: "It ended in a fault.",
});

export const StepResult: ObjectType<StepResultValue> = builder.objectRef<StepResultValue>("StepResult").implement({
  description: "What one step of a workflow did.",
  fields: (t) => ({
    name: t.exposeString("name", { description: "The step's name." }),
    kind: t.expose("kind", { type: StepKind, description: "What it is." }),
    status: t.expose("status", { type: StepStatus, description: "How it ended." }),
    input: t.exposeString("input", { description: "What it was given." }),
    output: t.exposeString("output", { nullable: true, description: "What it gave." }),
    statusCode: t.exposeInt("statusCode", { nullable: true, description: "The HTTP status, if it called a URL." }),
    latencyMs: t.exposeFloat("latencyMs", { description: "How long it took." }),
    turn: t.exposeInt("turn", {
      nullable: true,
      description: "Its turn, counted from 1. Null outside a conversation.",
    }),
  }),
});
