import type { InputFieldBuilder } from "@pothos/core";
import { ABOUT_SUITE } from "../../../domain/catalog/suites/about.ts";
import { deleteSuite } from "../../../domain/catalog/suites/delete.ts";
import {
  archiveSuite,
  cloneSuite,
  createSuite,
  restoreSuite,
  updateSuite,
} from "../../../domain/catalog/suites/write.ts";
import { builder, type Types } from "../builder.ts";
import { editTokenField } from "../edit-token.ts";
import { FailOn } from "./fail-on.ts";
import { MetricChoiceInput } from "./metrics.ts";
import { RubricType, Suite } from "./suites.ts";

const suiteFields = (required: boolean) => (t: InputFieldBuilder<Types, "InputObject">) => ({
  name: t.string({ required, description: ABOUT_SUITE.name }),
  slug: t.string({ description: ABOUT_SUITE.slug }),
  description: t.string({ description: ABOUT_SUITE.description }),
  targetId: t.id({ description: ABOUT_SUITE.targetId }),
  rubricType: t.field({ type: RubricType, description: ABOUT_SUITE.rubricType }),
  metrics: t.field({ type: [MetricChoiceInput], description: ABOUT_SUITE.metrics }),
  judgeModelId: t.id({ description: ABOUT_SUITE.judgeModelId }),
  passThreshold: t.float({ description: ABOUT_SUITE.passThreshold }),
  trials: t.int({ description: ABOUT_SUITE.trials }),
  maxCost: t.float({ description: ABOUT_SUITE.maxCost }),
  scheduleEnabled: t.boolean({ description: ABOUT_SUITE.scheduleEnabled }),
  scheduleIntervalMinutes: t.int({ description: ABOUT_SUITE.scheduleIntervalMinutes }),
  scheduleCron: t.string({ description: ABOUT_SUITE.scheduleCron }),
  scheduleTimeZone: t.string({ description: ABOUT_SUITE.scheduleTimeZone }),
  canaryEnabled: t.boolean({ description: ABOUT_SUITE.canaryEnabled }),
  canaryFailOn: t.field({ type: FailOn, description: ABOUT_SUITE.canaryFailOn }),
  canaryMaxRegression: t.float({ description: ABOUT_SUITE.canaryMaxRegression }),
});

const CreateSuiteInput = builder.inputType("CreateSuiteInput", {
  description: "A new suite. Add its cases with `createTestCases`.",
  fields: suiteFields(true),
});

const UpdateSuiteInput = builder.inputType("UpdateSuiteInput", {
  description: "Changes to a suite.",
  fields: (t) => ({ ...suiteFields(false)(t), ...editTokenField(t) }),
});

const CloneSuiteInput = builder.inputType("CloneSuiteInput", {
  description: "What to call a suite's copy.",
  fields: (t) => ({
    name: t.string({ description: 'The default is the original\'s, with "(copy)".' }),
    slug: t.string({ description: ABOUT_SUITE.slug }),
  }),
});

builder.mutationFields((t) => {
  const id = () => t.arg.id({ required: true, description: "The suite's id." });
  return {
    createSuite: t.field({
      type: Suite,
      description: "Adds a suite.",
      args: { input: t.arg({ type: CreateSuiteInput, required: true, description: "The suite." }) },
      resolve: (_, { input }, { caller }) => createSuite(caller, input),
    }),
    updateSuite: t.field({
      type: Suite,
      description: "Changes a suite. A way of grading that does not fit one of its cases is refused.",
      args: { id: id(), input: t.arg({ type: UpdateSuiteInput, required: true, description: "The changes." }) },
      resolve: (_, { id, input }, { caller }) => updateSuite(caller, id, input),
    }),
    cloneSuite: t.field({
      type: Suite,
      description: "Copies a suite without its cases and runs. The copy's schedule and canary are off.",
      args: { id: id(), input: t.arg({ type: CloneSuiteInput, description: "The copy's name and slug." }) },
      resolve: (_, { id, input }, { caller }) => cloneSuite(caller, id, input ?? {}),
    }),
    archiveSuite: t.field({
      type: Suite,
      description: "Takes a suite out of use, which stops its schedule and its canary. Its cases and runs are kept.",
      args: { id: id() },
      resolve: (_, { id }, { caller }) => archiveSuite(caller, id),
    }),
    restoreSuite: t.field({
      type: Suite,
      description: "Puts an archived suite back in use, with the schedule and canary that it had.",
      args: { id: id() },
      resolve: (_, { id }, { caller }) => restoreSuite(caller, id),
    }),
    deleteSuite: t.id({
      description:
        "Deletes a suite with its cases, runs and reviews, and returns its id. `deletionImpact` counts them; `archiveSuite` keeps them.",
      args: { id: id() },
      resolve: (_, { id }, { caller }) => deleteSuite(caller, id).then(() => id),
    }),
  };
});
