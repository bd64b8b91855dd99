import { reaches } from "../../../domain/ledger/balances.ts";
import { PURPOSES } from "../../../domain/ledger/payer.ts";
import { planOf } from "../../../domain/results/runs/plan.ts";
import { type SpendLine as SpendLineValue, spendOf, spentThisMonth } from "../../../domain/spend/report.ts";
import { FAULT_CODES, isSpendFault } from "../../../platform/core/fault.ts";
import { inBatches } from "../batch.ts";
import { builder, enumType } from "../builder.ts";
import { Model } from "./models.ts";
import { Run } from "./runs.ts";

const SpendPurpose = enumType("SpendPurpose", "Why a model was called. Releases may add purposes.", PURPOSES);

const SpendDimension = enumType("SpendDimension", "What spend can be split by.", {
  DAY: "The day, in UTC.",
  MODEL: "The model's name.",
  PURPOSE: "Why it was called.",
});

const SpendLine = builder.objectRef<SpendLineValue>("SpendLine").implement({
  description: "What some attempts at models consumed. Counts are floats because they can exceed an Int.",
  fields: (t) => ({
    day: t.exposeString("day", { nullable: true, description: "Such as 2027-01-31. Null unless split by day." }),
    modelName: t.exposeString("modelName", {
      nullable: true,
      description: "For an agent that spent with its own key, the agent's name. Null unless split by model.",
    }),
    purpose: t.expose("purpose", { type: SpendPurpose, nullable: true, description: "Null unless split by purpose." }),
    calls: t.exposeFloat("calls", { description: "Every attempt, whether it was answered, refused or interrupted." }),
    estimatedCalls: t.exposeFloat("estimatedCalls", {
      description: "Those whose tokens are estimated, because they were interrupted or their reply gave none.",
    }),
    unpricedCalls: t.exposeFloat("unpricedCalls", {
      description: "Those that `cost` leaves out, for want of a price.",
    }),
    inputTokens: t.exposeFloat("inputTokens", { description: "Tokens sent." }),
    outputTokens: t.exposeFloat("outputTokens", { description: "Tokens received." }),
    cost: t.exposeFloat("cost", { description: "In the currency of the models' prices." }),
  }),
});

builder.queryField("spend", (t) =>
  t.field({
    type: [SpendLine],
    description: "The ledger of the workspace's model calls, oldest day first and then dearest first.",
    args: {
      from: t.arg.string({ description: "The first day, such as 2027-01-01. The default is the first of its month." }),
      to: t.arg.string({ description: "The last day, at most 365 after the first. The default is today, in UTC." }),
      by: t.arg({ type: [SpendDimension], description: "What to split it by. The default is all three." }),
    },
    resolve: (_, args, { caller }) => spendOf(caller, args),
  }),
);

const loadSpent = inBatches(spentThisMonth);

builder.objectFields(Model, (t) => ({
  spentThisMonth: t.float({
    description: "What it has cost since the first of the month, in UTC.",
    resolve: ({ id }, _, context) => loadSpent(context, id),
  }),
  isOverBudget: t.boolean({
    description: "Whether it has spent its monthly budget, and so takes no calls.",
    resolve: async ({ id, monthlyBudget }, _, context) =>
      monthlyBudget !== null && reaches(await loadSpent(context, id), monthlyBudget),
  }),
}));

const SpendStop = enumType("SpendStop", "What can stop a run for lack of money.", {
  BUDGET_EXCEEDED: FAULT_CODES.BUDGET_EXCEEDED,
  MAX_COST_REACHED: FAULT_CODES.MAX_COST_REACHED,
});

builder.objectFields(Run, (t) => ({
  maxCost: t.float({
    nullable: true,
    description: "The cost at which it stops starting calls. The runs of an experiment have one between them.",
    resolve: (run) => planOf(run).cap?.maxCost,
  }),
  stoppedBy: t.field({
    type: SpendStop,
    nullable: true,
    description: "The cap or budget that left some of it undone. Such a run neither passes nor fails.",
    resolve: ({ stoppedBy }) => (isSpendFault(stoppedBy) ? stoppedBy : null),
  }),
}));
