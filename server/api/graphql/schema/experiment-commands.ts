import { cancelExperiment } from "../../../domain/lifecycle/runs/cancel-experiment.ts";
import { draftVariant } from "../../../domain/lifecycle/versions/draft-variant.ts";
import { startExperiment } from "../../../domain/results/experiments/start.ts";
import { builder } from "../builder.ts";
import { Experiment } from "./experiments.ts";
import { Version } from "./versions.ts";

const VariantInput = builder.inputType("VariantInput", {
  description: "A stored version, with any changes to lay over it. With only a name, it is the cases' target as it is.",
  fields: (t) => ({
    name: t.string({ required: true, description: "What reports call it." }),
    targetId: t.id({ description: "Another target than the cases' own." }),
    versionId: t.id({ description: "A version of any target. The default is the live one." }),
    modelId: t.id({ description: "In place of the agent's or the team leader's model." }),
    instructions: t.string({ description: "In place of its instructions." }),
  }),
});

const StartExperimentInput = builder.inputType("StartExperimentInput", {
  description: "What to compare, and on which cases. Give exactly one of `suiteId` and `targetId`.",
  fields: (t) => ({
    suiteId: t.id({ description: "Use this suite's enabled cases, its metrics and its threshold." }),
    targetId: t.id({ description: "Use this target's own enabled cases." }),
    variants: t.field({ type: [VariantInput], required: true, description: "Differences are from the first." }),
    name: t.string({ description: "The default is the suite's or the target's." }),
    judgeModelId: t.id({ description: "The default is the suite's judge, or else the first variant's model." }),
    trials: t.int({ description: "How many times to run each case. The default is the suite's, or 1." }),
    maxCost: t.float({ description: "The most that all its runs together may cost. The default is the suite's." }),
    cache: t.boolean({ description: "Whether to reuse the judge's earlier verdicts. The default is true." }),
    labels: t.field({ type: "JSON", description: "For each run, as an object of strings." }),
    tags: t.stringList({ description: "Only cases with at least one of these tags." }),
  }),
});

builder.mutationFields((t) => ({
  startExperiment: t.field({
    type: Experiment,
    description: "Starts a run for each variant, and returns at once. It changes no target.",
    args: { input: t.arg({ type: StartExperimentInput, required: true, description: "What to compare." }) },
    resolve: (_, { input }, { caller }) => startExperiment(caller, input),
  }),
  cancelExperiment: t.field({
    type: Experiment,
    description: "Cancels the runs of an experiment that have not ended.",
    args: { id: t.arg.id({ required: true, description: "The experiment's id." }) },
    resolve: (_, { id }, { caller }) => cancelExperiment(caller, id),
  }),
  draftVariant: t.field({
    type: Version,
    description: "Stores what a variant ran as a draft version. One that was a stored version gives that version.",
    args: {
      id: t.arg.id({ required: true, description: "The variant's id." }),
      targetId: t.arg.id({ description: "Whose draft it becomes. The default is the target that it varied." }),
    },
    resolve: (_, { id, targetId }, { caller }) => draftVariant(caller, id, targetId ?? null),
  }),
}));
