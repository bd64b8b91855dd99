import { columnsOf } from "../../../domain/catalog/cases/rows.ts";
import { asFileItem, type DraftedCase as DraftedCaseValue } from "../../../domain/files/drafting/drafted-case.ts";
import { type Generation, generateTestCases, MOST_CASES } from "../../../domain/files/drafting/generate.ts";
import { KINDS } from "../../../domain/files/drafting/question.ts";
import { builder, enumType } from "../builder.ts";
import { TestCasePreview } from "./case-preview.ts";
import { Usage } from "./shared.ts";
import { ToolInput } from "./target-inputs.ts";

const DraftKind = enumType("DraftKind", "What a case that a model writes puts to the test.", KINDS);

const DocumentInput = builder.inputType("DocumentInput", {
  description: "A text that an agent has to follow, such as a policy.",
  fields: (t) => ({
    name: t.string({ required: true, description: "What each case calls its source." }),
    text: t.string({ required: true, description: "Plain text or Markdown, of at most 1,000,000 characters." }),
  }),
});

const GenerateTestCasesInput = builder.inputType("GenerateTestCasesInput", {
  description: "What to write cases from. With no documents, the target's instructions are the source.",
  fields: (t) => ({
    documents: t.field({ type: [DocumentInput], description: "At most 20 documents." }),
    targetId: t.id({ description: "The target whose instructions and tools the cases are for." }),
    tools: t.field({ type: [ToolInput], description: "Tools that Proofrun cannot see, as of an agent in code." }),
    modelId: t.id({
      description: "The model that writes. The default is the target's, PROOFRUN_MODEL, or the only one.",
    }),
    count: t.int({ description: `How many cases to write: 12 unless given, and at most ${MOST_CASES}.` }),
    kinds: t.field({ type: [DraftKind], description: "The kinds to share the cases among. The default is all." }),
  }),
});

const DraftedCase = builder.objectRef<DraftedCaseValue>("DraftedCase").implement({
  description: "A case that a model wrote, for a person to review.",
  fields: (t) => ({
    kind: t.expose("kind", { type: DraftKind, description: "What it puts to the test." }),
    document: t.string({ description: "The name of its source.", resolve: ({ source }) => source.document }),
    line: t.int({ description: "The line on which its quotation starts.", resolve: ({ source }) => source.line }),
    quote: t.string({
      description: "The passage that it tests. Code has found it in the source.",
      resolve: ({ source }) => source.quote,
    }),
    content: t.field({
      type: TestCasePreview,
      description: "The case.",
      resolve: ({ fields }) => columnsOf([fields])[0] as ReturnType<typeof columnsOf>[number],
    }),
    yaml: t.string({
      description: "The case as an item of a YAML list. Several in a row are a file for `importTestCases`.",
      resolve: asFileItem,
    }),
  }),
});

const TestCaseGeneration = builder.objectRef<Generation>("TestCaseGeneration").implement({
  description: "The cases that a model wrote. None of them is stored.",
  fields: (t) => ({
    cases: t.expose("cases", {
      type: [DraftedCase],
      description: "Those that passed the checks, in the source's order.",
    }),
    model: t.exposeString("model", { description: "The model that wrote them, as its server names it." }),
    usage: t.expose("usage", { type: Usage, description: "What writing them took." }),
    warnings: t.exposeStringList("warnings", { description: "What was discarded or left out, and why." }),
  }),
});

builder.mutationField("generateTestCases", (t) =>
  t.field({
    type: TestCaseGeneration,
    description:
      "Has a model write cases from documents, or from a target's instructions and tools. It waits for the model.",
    args: { input: t.arg({ type: GenerateTestCasesInput, required: true, description: "What to write from." }) },
    resolve: (_, { input }, { caller }) => generateTestCases(caller, input),
  }),
);
