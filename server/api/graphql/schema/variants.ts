import type { Decision } from "../../../domain/gates/gate/decide.ts";
import type { VariantWithRun } from "../../../domain/results/experiments/experiments.ts";
import type { Cell, ExperimentCase as ExperimentCaseValue } from "../../../domain/results/experiments/grid.ts";
import type { Standing } from "../../../domain/results/experiments/standings.ts";
import { builder, type ObjectType } from "../builder.ts";
import { type CountedConnection, countedConnectionType } from "../connection.ts";
import { CaseRun } from "./case-runs.ts";
import { GateVerdict } from "./gate.ts";
import { Run } from "./runs.ts";
import { caseRunsById, Estimate } from "./summaries.ts";

export const Variant: ObjectType<VariantWithRun> = builder.objectRef<VariantWithRun>("Variant").implement({
  description: "One of the things that an experiment compares.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    letter: t.exposeString("letter", { description: "A for the first, B for the second, and so on." }),
    name: t.exposeString("name", { description: "Its name." }),
    run: t.expose("run", { type: Run, description: "Its run, which is never evidence or a baseline." }),
  }),
});

export const VariantStanding: ObjectType<Standing> = builder.objectRef<Standing>("VariantStanding").implement({
  description: "One variant beside the others.",
  fields: (t) => ({
    variant: t.expose("variant", { type: Variant, description: "The variant." }),
    passRate: t.expose("passRate", {
      type: Estimate,
      description:
        "In percent. A case run with no verdict counts as not passed, but the interval reaches up to where all had passed.",
    }),
    undecided: t.exposeInt("undecided", { description: "How many of its case runs have no verdict." }),
    cost: t.exposeFloat("cost", {
      nullable: true,
      description:
        "The target's alone, on all the cases. Null when a price, a count of tokens or an answer is missing.",
    }),
    difference: t.expose("difference", {
      type: Estimate,
      nullable: true,
      description:
        "Its pass rate minus the first variant's, in percentage points. The interval is corrected for the number of pairs of variants, and allows for any outcome of the case runs with no verdict. Null for the first, and where either has no verdict at all.",
    }),
    pValue: t.exposeFloat("pValue", {
      nullable: true,
      description: "Of that difference, with Holm's correction for all the pairs of variants.",
    }),
    alike: t.exposeStringList("alike", { description: "The letters of those that it cannot be told apart from." }),
    isUnbeaten: t.exposeBoolean("isUnbeaten", {
      nullable: true,
      description:
        "Whether nothing beats it on both pass rate and cost. Null when missing verdicts or costs leave that open.",
    }),
  }),
});

export const ExperimentGate: ObjectType<Decision> = builder.objectRef<Decision>("ExperimentGate").implement({
  description: "An experiment has passed if any variant has, and has failed only if all have.",
  fields: (t) => ({
    verdict: t.expose("verdict", { type: GateVerdict, description: "The decision." }),
    reason: t.exposeString("reason", { description: "Why." }),
  }),
});

const ExperimentCell = builder.objectRef<Cell>("ExperimentCell").implement({
  description: "How one variant fared on one case.",
  fields: (t) => ({
    passed: t.exposeInt("passed", { description: "How many trials passed." }),
    failed: t.exposeInt("failed", { description: "How many failed." }),
    undecided: t.exposeInt("undecided", { description: "How many have no verdict, or none yet." }),
    worstTrialId: t.exposeID("worstTrialId", {
      description: "The id of a trial that failed, or else errored, or else passed.",
    }),
    caseRuns: t.field({
      type: [CaseRun],
      description: "Its trials, in order.",
      resolve: ({ caseRunIds }, _, context) => caseRunsById(context, caseRunIds),
    }),
  }),
});

const ExperimentCase = builder.objectRef<ExperimentCaseValue>("ExperimentCase").implement({
  description: "One case, in every variant of an experiment.",
  fields: (t) => ({
    key: t.exposeString("key", { description: "The case's key." }),
    name: t.exposeString("name", { description: "The case's name." }),
    cells: t.expose("cells", { type: [ExperimentCell], description: "In the order of the variants." }),
  }),
});

export const ExperimentCaseConnection: ObjectType<CountedConnection<ExperimentCaseValue>> =
  countedConnectionType(ExperimentCase);
