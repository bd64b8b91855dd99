import { cancelRun } from "../../../domain/lifecycle/runs/stop.ts";
import { rescoreRun, retryRun } from "../../../domain/results/runs/retry-and-rescore.ts";
import { startRun } from "../../../domain/results/runs/start.ts";
import { builder } from "../builder.ts";
import { MetricChoiceInput } from "./metrics.ts";
import { Run } from "./runs.ts";

const CACHE = "Whether to reuse the judge's verdicts on identical questions. The default is true.";
const MAX_COST = "The cost at which it stops starting calls, and ends as ERRORED. Its models need prices.";
const NEW_MAX_COST = `${MAX_COST} The default is the other run's, counted from nothing.`;

const StartRunInput = builder.inputType("StartRunInput", {
  description: "What to run. Give exactly one of `testCaseId`, `targetId` and `suiteId`.",
  fields: (t) => ({
    testCaseId: t.id({ description: "Run this case." }),
    targetId: t.id({ description: "Run this target's own enabled cases." }),
    suiteId: t.id({ description: "Run this suite's enabled cases." }),
    versionId: t.id({ description: "The version to test. The default is the live one." }),
    trials: t.int({ description: "How many times to run each case. The default is the suite's, or 1." }),
    cache: t.boolean({ description: CACHE }),
    maxCost: t.float({ description: `${MAX_COST} The default is the suite's.` }),
    labels: t.field({ type: "JSON", description: "Such as branch and commit, as an object of strings." }),
    tags: t.stringList({ description: "Only cases with at least one of these tags." }),
  }),
});

const RescoreRunInput = builder.inputType("RescoreRunInput", {
  description: "How to score a run's answers again.",
  fields: (t) => ({
    metrics: t.field({ type: [MetricChoiceInput], description: "In place of each case's metrics." }),
    judgeModelId: t.id({ description: "In place of each case's judge." }),
    cache: t.boolean({ description: CACHE }),
    maxCost: t.float({ description: NEW_MAX_COST }),
  }),
});

builder.mutationFields((t) => {
  const id = () => t.arg.id({ required: true, description: "The run's id." });
  return {
    startRun: t.field({
      type: Run,
      description: "Starts a run, and returns at once. Follow it with `runUpdated`.",
      args: { input: t.arg({ type: StartRunInput, required: true, description: "What to run." }) },
      resolve: (_, { input: { testCaseId, targetId, suiteId, ...options } }, { caller }) =>
        startRun(caller, { testCaseId, targetId, suiteId }, options),
    }),
    cancelRun: t.field({
      type: Run,
      description: "Stops a run and its calls in flight. The results that are in are kept.",
      args: { id: id() },
      resolve: (_, { id }, { caller }) => cancelRun(caller, id),
    }),
    retryRun: t.field({
      type: Run,
      description: "Starts a run that keeps a finished run's passes and failures, and redoes the rest.",
      args: { id: id(), maxCost: t.arg.float({ description: NEW_MAX_COST }) },
      resolve: (_, { id, maxCost }, { caller }) => retryRun(caller, id, { maxCost }),
    }),
    rescoreRun: t.field({
      type: Run,
      description:
        "Starts a run that scores a finished run's answers again. It does not call the target, and is never evidence.",
      args: { id: id(), input: t.arg({ type: RescoreRunInput, description: "What to change." }) },
      resolve: (_, { id, input }, { caller }) => rescoreRun(caller, id, input ?? {}),
    }),
  };
});
