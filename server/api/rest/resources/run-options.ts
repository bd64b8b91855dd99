import { z } from "zod";
import { runOptionsInput } from "../../../domain/results/runs/start.ts";
import { LIMITS } from "../../../platform/core/limits.ts";

export const waitQuery = {
  wait_seconds: z
    .number()
    .min(0)
    .max(LIMITS.waitSeconds)
    .optional()
    .describe(
      "Wait up to this long for the result. If the status is then still `running`, the run goes on: read it again, " +
        "and do not start another. Many clients give up on a call after 60 seconds.",
    ),
};

const { versionId, cache, maxCost, labels, tags, trials } = runOptionsInput.shape;

export const runOneBody = {
  version_id: versionId.describe("The target's version to test. The default is the live one."),
  cache: cache.describe("Whether to reuse the judge's verdicts on identical questions. The default is true."),
  max_cost: maxCost.describe("The cost at which it stops starting calls, and ends as errored."),
  labels: labels.describe("Such as branch and commit, as an object of strings."),
};

export const runAllBody = {
  ...runOneBody,
  tags: tags.describe("Run only the cases that have at least one of these tags."),
};

export const runSuiteBody = {
  ...runAllBody,
  trials: trials.describe("How many times to run each case. The default is the suite's."),
};
