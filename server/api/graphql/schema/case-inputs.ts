import type { InputFieldBuilder } from "@pothos/core";
import { createTestCases, deleteTestCase, updateTestCase } from "../../../domain/catalog/cases/write.ts";
import { ABOUT_CASE } from "../../../domain/catalog/content/about.ts";
import { builder, type InputType, type Types } from "../builder.ts";
import { TestCase } from "./cases.ts";
import { MetricChoiceInput } from "./metrics.ts";

const MessageInput = builder.inputType("MessageInput", {
  description: "An earlier message of a conversation.",
  fields: (t) => ({
    role: t.string({ required: true, description: "Who sent it: system, user or assistant." }),
    content: t.string({ required: true, description: "Its text." }),
  }),
});

const ExpectedToolCallInput = builder.inputType("ExpectedToolCallInput", {
  description: "A tool call that a case expects.",
  fields: (t) => ({
    name: t.string({ required: true, description: "The tool's name." }),
    arguments: t.field({ type: "JSON", description: "Its arguments, as an object. Null accepts any." }),
  }),
});

const caseFields = (required: boolean) => (t: InputFieldBuilder<Types, "InputObject">) => ({
  name: t.string({ required, description: ABOUT_CASE.name }),
  key: t.string({ description: ABOUT_CASE.key }),
  input: t.string({ required, description: ABOUT_CASE.input }),
  history: t.field({ type: [MessageInput], description: ABOUT_CASE.history }),
  variables: t.field({ type: "JSON", description: ABOUT_CASE.variables }),
  toolResults: t.field({ type: "JSON", description: ABOUT_CASE.toolResults }),
  expectedOutput: t.string({ description: ABOUT_CASE.expectedOutput }),
  context: t.stringList({ description: ABOUT_CASE.context }),
  rubric: t.string({ description: ABOUT_CASE.rubric }),
  expectedToolCalls: t.field({ type: [ExpectedToolCallInput], description: ABOUT_CASE.expectedToolCalls }),
  expectedStatus: t.int({ description: ABOUT_CASE.expectedStatus }),
  metrics: t.field({ type: [MetricChoiceInput], description: ABOUT_CASE.metrics }),
  mustPass: t.boolean({ description: ABOUT_CASE.mustPass }),
  judgeModelId: t.id({ description: ABOUT_CASE.judgeModelId }),
  tags: t.stringList({ description: ABOUT_CASE.tags }),
  metadata: t.field({ type: "JSON", description: ABOUT_CASE.metadata }),
  enabled: t.boolean({ description: `${ABOUT_CASE.enabled} The default is true.` }),
});

export const TestCaseInput: InputType<object> = builder
  .inputRef<object>("TestCaseInput")
  .implement({ description: "A new test case.", fields: caseFields(true) });

const UpdateTestCaseInput = builder.inputType("UpdateTestCaseInput", {
  description: "Changes to a test case.",
  fields: caseFields(false),
});

const CreateTestCasesInput = builder.inputType("CreateTestCasesInput", {
  description: "New cases, for either a target or a suite.",
  fields: (t) => ({
    targetId: t.id({ description: "The target that they belong to." }),
    suiteId: t.id({ description: "The suite that they belong to." }),
    cases: t.field({ type: [TestCaseInput], required: true, description: "At most 100,000." }),
  }),
});

builder.mutationFields((t) => {
  const id = () => t.arg.id({ required: true, description: "The case's id." });
  return {
    createTestCases: t.field({
      type: [TestCase],
      description: "Adds all the cases or none.",
      args: { input: t.arg({ type: CreateTestCasesInput, required: true, description: "The cases and their owner." }) },
      resolve: (_, { input }, { caller }) => createTestCases(caller, input, input.cases),
    }),
    updateTestCase: t.field({
      type: TestCase,
      description: "Changes a case. Its past results keep the case as it was.",
      args: { id: id(), input: t.arg({ type: UpdateTestCaseInput, required: true, description: "The changes." }) },
      resolve: (_, { id, input }, { caller }) => updateTestCase(caller, id, input),
    }),
    deleteTestCase: t.id({
      description: "Deletes a case, and returns its id. Its results stay in their runs.",
      args: { id: id() },
      resolve: (_, { id }, { caller }) => deleteTestCase(caller, id).then(() => id),
    }),
  };
});
