import type { InputFieldBuilder } from "@pothos/core";
import { createTestCases, deleteTestCase, updateTestCase } from "../../../domain/catalog/cases/write.ts";
import { ABOUT_CASE } from "../../../domain/catalog/content/about.ts";
import { builder, type InputType, type Types } from "../builder.ts";
import { editTokenField } from "../edit-token.ts";
import { inputFields } from "../mirrored.ts";
import { CONTENT_FIELDS } from "./case-parts.ts";
import { TestCase } from "./cases.ts";

const caseFields = (required: boolean) => (t: InputFieldBuilder<Types, "InputObject">) => ({
  name: t.string({ required, description: ABOUT_CASE.name }),
  key: t.string({ description: ABOUT_CASE.key }),
  ...inputFields(t, ABOUT_CASE, CONTENT_FIELDS),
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
  fields: (t) => ({ ...caseFields(false)(t), ...editTokenField(t) }),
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
