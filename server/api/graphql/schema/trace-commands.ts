import { descriptionsOf } from "../../../domain/catalog/content/about.ts";
import { casesFromTracesInput, createCasesFromTraces } from "../../../domain/traces/cases/make.ts";
import { feedbackInput, rateTrace } from "../../../domain/traces/feedback.ts";
import {
  getTraceSettings,
  type TraceSettings as Settings,
  updateTraceSettings,
} from "../../../domain/traces/settings.ts";
import { deleteTraces } from "../../../domain/traces/traces.ts";
import { builder, type ObjectType } from "../builder.ts";
import { editTokenField } from "../edit-token.ts";
import { TestCase } from "./cases.ts";
import { Thumbs } from "./traces.ts";

const ABOUT_CASES = descriptionsOf(casesFromTracesInput);
const ABOUT_FEEDBACK = descriptionsOf(feedbackInput);
const ABOUT_SETTINGS = {
  redactionPatterns: "Regular expressions for what is taken out of a trace before it is stored. Case is ignored.",
  retentionDays: "For how many days a trace is kept. The default is 30.",
};

export const TraceSettings: ObjectType<Settings> = builder.objectRef<Settings>("TraceSettings").implement({
  description: "What the workspace keeps of its traces.",
  fields: (t) => ({
    redactionPatterns: t.exposeStringList("redactionPatterns", { description: ABOUT_SETTINGS.redactionPatterns }),
    retentionDays: t.exposeInt("retentionDays", { description: ABOUT_SETTINGS.retentionDays }),
  }),
});

const UpdateTraceSettingsInput = builder.inputType("UpdateTraceSettingsInput", {
  description: "Changes to what is kept of traces.",
  fields: (t) => ({
    redactionPatterns: t.stringList({ description: ABOUT_SETTINGS.redactionPatterns }),
    retentionDays: t.int({ description: ABOUT_SETTINGS.retentionDays }),
    ...editTokenField(t),
  }),
});

const RateTraceInput = builder.inputType("RateTraceInput", {
  description: "What an app's user thought of an answer.",
  fields: (t) => ({
    traceId: t.string({ required: true, description: ABOUT_FEEDBACK.traceId }),
    thumbs: t.field({ type: Thumbs, description: ABOUT_FEEDBACK.thumbs }),
    comment: t.string({ description: ABOUT_FEEDBACK.comment }),
  }),
});

const CreateCasesFromTracesInput = builder.inputType("CreateCasesFromTracesInput", {
  description: "Traces to turn into cases, for either a suite or a target.",
  fields: (t) => ({
    traceIds: t.idList({ required: true, description: ABOUT_CASES.traceIds }),
    suiteId: t.id({ description: ABOUT_CASES.suiteId }),
    targetId: t.id({ description: ABOUT_CASES.targetId }),
    whatWentWrong: t.string({ description: ABOUT_CASES.whatWentWrong }),
    forbiddenTools: t.stringList({ description: ABOUT_CASES.forbiddenTools }),
    expectedOutput: t.string({ description: ABOUT_CASES.expectedOutput }),
    answerIsGood: t.boolean({ description: ABOUT_CASES.answerIsGood }),
    judgeModelId: t.id({ description: ABOUT_CASES.judgeModelId }),
    tags: t.stringList({ description: ABOUT_CASES.tags }),
  }),
});

builder.queryField("traceSettings", (t) =>
  t.field({
    type: TraceSettings,
    description: "What the workspace keeps of its traces.",
    resolve: (_, __, { caller }) => getTraceSettings(caller),
  }),
);

builder.mutationFields((t) => ({
  updateTraceSettings: t.field({
    type: TraceSettings,
    description: "Changes what is kept of traces. New patterns leave the stored traces as they are.",
    args: { input: t.arg({ type: UpdateTraceSettingsInput, required: true, description: "The changes." }) },
    resolve: (_, { input }, { caller }) => updateTraceSettings(caller, input),
  }),
  rateTrace: t.boolean({
    description: "Records a user's thumbs for a trace, which need not have arrived yet. Always returns true.",
    args: { input: t.arg({ type: RateTraceInput, required: true, description: "The thumbs." }) },
    resolve: (_, { input }, { caller }) => rateTrace(caller, input).then(() => true),
  }),
  createCasesFromTraces: t.field({
    type: [TestCase],
    description: "Makes a case of each trace, with the user's messages as turns and the tools' results as mocks.",
    args: { input: t.arg({ type: CreateCasesFromTracesInput, required: true, description: "The traces and more." }) },
    resolve: (_, { input }, { caller }) => createCasesFromTraces(caller, input),
  }),
  deleteTraces: t.int({
    description: "Deletes one trace, a thread's or a user's, and returns how many. Cases that were made of them stay.",
    args: {
      id: t.arg.id({ description: "The id of one trace." }),
      threadId: t.arg.string({ description: "The app's id of a thread." }),
      userId: t.arg.string({ description: "The app's id of a user." }),
    },
    resolve: (_, args, { caller }) => deleteTraces(caller, args),
  }),
}));
