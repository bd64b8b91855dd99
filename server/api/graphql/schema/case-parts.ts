import { descriptionsOf } from "../../../domain/catalog/content/about.ts";
import {
  earlierCallInput,
  messageInput,
  simulatedUserInput,
  toolMockInput,
} from "../../../domain/catalog/content/conversation-input.ts";
import { type CaseContent, type Expectations, turnInput } from "../../../domain/catalog/content/input.ts";
import { type FieldType, mirroredType } from "../mirrored.ts";
import { MetricChoice, MetricChoiceInput } from "./metrics.ts";

const EarlierToolCall = mirroredType(
  "EarlierToolCall",
  "A tool call in a case's history.",
  descriptionsOf(earlierCallInput),
  {
    id: { of: "String", nullable: true },
    name: { of: "String", required: true },
    arguments: { of: "JSON" },
  },
);

const Message = mirroredType("Message", "An earlier message of a conversation.", descriptionsOf(messageInput), {
  role: { of: "String", required: true },
  content: { of: "String" },
  toolCalls: { of: EarlierToolCall, list: true, nullable: true },
  toolCallId: { of: "String", nullable: true },
  isError: { of: "Boolean", nullable: true },
});

const ExpectedToolCall = mirroredType(
  "ExpectedToolCall",
  "A tool call that a case expects.",
  { name: "The tool's name.", arguments: "Its arguments, as an object. Null accepts any." },
  { name: { of: "String", required: true }, arguments: { of: "JSON", nullable: true } },
);

const EXPECTATIONS: Record<keyof Expectations, FieldType> = {
  expectedOutput: { of: "String", nullable: true },
  context: { of: "String", list: true },
  rubric: { of: "String", nullable: true },
  expectedToolCalls: { of: ExpectedToolCall, list: true },
  expectedStatus: { of: "Int", nullable: true },
  metrics: { of: { output: MetricChoice, input: MetricChoiceInput }, list: true },
};

const Turn = mirroredType(
  "Turn",
  "A scripted message, and what is expected of its answer.",
  descriptionsOf(turnInput),
  {
    input: { of: "String", required: true },
    ...EXPECTATIONS,
  },
);

const SimulatedUser = mirroredType(
  "SimulatedUser",
  "A model that plays the user.",
  descriptionsOf(simulatedUserInput),
  {
    goal: { of: "String", required: true },
    knows: { of: "String", nullable: true },
    persona: { of: "String", nullable: true },
    maxTurns: { of: "Int" },
    model: { of: "ID", nullable: true },
  },
);

const ToolMock = mirroredType(
  "ToolMock",
  "What some calls of a tool are answered with.",
  descriptionsOf(toolMockInput),
  {
    tool: { of: "String", required: true },
    when: { of: "JSON" },
    result: { of: "JSON", nullable: true },
    error: { of: "String", nullable: true },
    times: { of: "Int", nullable: true },
    required: { of: "Boolean" },
  },
);

/** The type of each field of a case's content, on the way in and on the way out. */
export const CONTENT_FIELDS: Record<keyof CaseContent, FieldType> = {
  input: { of: "String" },
  history: { of: Message, list: true },
  variables: { of: "JSON" },
  toolResults: { of: "JSON" },
  ...EXPECTATIONS,
  mustPass: { of: "Boolean" },
  turns: { of: Turn, list: true },
  user: { of: SimulatedUser, nullable: true },
  toolMocks: { of: ToolMock, list: true },
};
