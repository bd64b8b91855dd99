import type { GateVerdict as GateVerdictValue } from "../../../domain/gates/gate/decide.ts";
import { type Gate as GateValue, gateOf } from "../../../domain/gates/gate/gate.ts";
import { builder, type EnumType, enumType } from "../builder.ts";
import { RunComparison } from "./comparisons.ts";
import { FailOn } from "./fail-on.ts";
import { Run } from "./runs.ts";

export const GateVerdict: EnumType<GateVerdictValue> = enumType("GateVerdict", "Whether a run lets a change through.", {
  PASSED: "It reached its threshold, and is within the limit of its baseline if it has one.",
  FAILED: "It fell short of its threshold, or a `mustPass` case failed.",
  REGRESSED: "Its pass rate fell further from the baseline's than is allowed.",
  INCONCLUSIVE: "Errors could change the verdict, there is too little to compare with, or a strict gate met a warning.",
  CANCELLED: "The run was stopped.",
});

const Gate = builder.objectRef<GateValue>("Gate").implement({
  description: "The decision that `proofrun eval` turns into an exit code.",
  fields: (t) => ({
    verdict: t.expose("verdict", { type: GateVerdict, description: "Only `PASSED` lets a change through." }),
    reason: t.exposeString("reason", { description: "Why, in a few sentences." }),
    comparison: t.expose("comparison", {
      type: RunComparison,
      nullable: true,
      description: "With the baseline. Null when none was asked for, or none could be used.",
    }),
  }),
});

const GateInput = builder.inputType("GateInput", {
  description: "What a run is held against, besides its own threshold.",
  fields: (t) => ({
    baselineId: t.id({ description: "The run to compare with." }),
    baselineLabels: t.field({
      type: "JSON",
      description: "Compare with the newest earlier run of the same name and cases that has all these labels.",
    }),
    baselineSnapshot: t.field({
      type: "JSON",
      description: "Compare with a `Run.snapshot`, from this or any other server.",
    }),
    passThreshold: t.float({
      description:
        "The pass rate to reach, in percent, in place of the run's own. 0 leaves the verdict to the baseline, and then new and edited cases must pass.",
    }),
    failOn: t.field({ type: FailOn, description: "Which falls count. The default is `DROP`." }),
    maxRegression: t.float({ description: "How many percentage points the pass rate may fall. The default is 0." }),
    strict: t.boolean({ description: "Whether a warning makes a pass inconclusive." }),
  }),
});

builder.objectField(Run, "gate", (t) =>
  t.field({
    type: Gate,
    nullable: true,
    description: "Whether it lets a change through. Null until it has ended.",
    args: { input: t.arg({ type: GateInput, description: "A baseline, and how strict to be." }) },
    resolve: (run, { input }, { caller }) => (run.status === "RUNNING" ? null : gateOf(caller, run, input ?? {})),
  }),
);
