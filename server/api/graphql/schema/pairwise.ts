import {
  listPairs,
  type Pair as PairValue,
  type PairwiseResults as PairwiseResultsValue,
  pairwiseResults,
} from "../../../domain/results/pairwise/outcomes.ts";
import { getPairwise, listPairwise, termsOf } from "../../../domain/results/pairwise/pairwise.ts";
import { startPairwise } from "../../../domain/results/pairwise/start.ts";
import type { CaseRun as CaseRunRow, Run as RunRow } from "../../../platform/db/client.ts";
import { byId } from "../batch.ts";
import { builder, enumType } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";
import { CaseRun } from "./case-runs.ts";
import { Run } from "./runs.ts";
import { caseRunsById, Estimate } from "./summaries.ts";

const PairOutcome = enumType("PairOutcome", "How the candidate's answer fared beside the baseline's.", {
  WIN: "The judge preferred it in both orders.",
  TIE: "The answers are the same, the judge preferred neither, or its verdict changed with the order.",
  LOSS: "The judge preferred the baseline's in both orders.",
  UNDECIDED: "An answer is missing, or the judge has given no verdict.",
});

const PairwiseVerdict = enumType("PairwiseVerdict", "What a pairwise judging comes to.", {
  CANDIDATE_PREFERRED: "By more than chance would explain, however the undecided pairs would have gone.",
  BASELINE_PREFERRED: "By more than chance would explain, however the undecided pairs would have gone.",
  NO_CLEAR_PREFERENCE: "Chance could explain the preference.",
  INCONCLUSIVE: "The undecided pairs could decide it.",
});

const PairwiseResults = builder.objectRef<PairwiseResultsValue>("PairwiseResults").implement({
  description: "The candidate's wins, ties and losses.",
  fields: (t) => ({
    verdict: t.expose("verdict", { type: PairwiseVerdict, description: "What they come to." }),
    wins: t.exposeInt("wins", { description: "The pairs that the candidate won." }),
    ties: t.exposeInt("ties", { description: "The pairs that neither side won." }),
    losses: t.exposeInt("losses", { description: "The pairs that the baseline won." }),
    undecided: t.exposeInt("undecided", { description: "The pairs with no verdict." }),
    splits: t.exposeInt("splits", { description: "The ties on which the judge's verdict changed with the order." }),
    winRate: t.expose("winRate", {
      type: Estimate,
      nullable: true,
      description:
        "In percent of the judged pairs, with a tie as half a win. The interval allows for any outcome of the undecided pairs. Null when none was judged.",
    }),
    pValue: t.exposeFloat("pValue", { description: "Of wins against losses, with cases as the unit." }),
    findings: t.exposeStringList("findings", { description: "The verdict and its caveats, in sentences." }),
  }),
});

const Pair = builder.objectRef<PairValue>("Pair").implement({
  description: "Two runs' answers to one trial of one case.",
  fields: (t) => ({
    outcome: t.expose("outcome", { type: PairOutcome, description: "How the candidate's answer fared." }),
    candidate: t.field({
      type: CaseRun,
      description: "The candidate's answer. Its one score holds the judge's verdict and reason for each order.",
      resolve: async ({ id }, _, context) => (await caseRunsById(context, [id]))[0] as CaseRunRow,
    }),
    baseline: t.field({
      type: CaseRun,
      nullable: true,
      description: "The baseline's case run. Null once that has been deleted.",
      resolve: async ({ baselineId }, _, context) => (await caseRunsById(context, [baselineId]))[0],
    }),
  }),
});

const PairConnection = connectionType(Pair);
const runById = byId(({ db }, where) => db.run.findMany({ where }));

const Pairwise = builder.objectRef<RunRow>("Pairwise").implement({
  description: "A judge's comparison of two runs' stored answers, each pair in both orders.",
  authScopes: { scope: "run:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id, and that of its run." }),
    run: t.field({
      type: Run,
      description: "The run that does the judging. Follow it with `runUpdated`, and stop it with `cancelRun`.",
      resolve: (run) => run,
    }),
    baseline: t.field({
      type: Run,
      nullable: true,
      description: "Null once it has been deleted.",
      resolve: (run, _, context) => runById(context, termsOf(run).baselineId),
    }),
    candidate: t.field({
      type: Run,
      nullable: true,
      description: "The run whose wins are counted. Null once it has been deleted.",
      resolve: (run, _, context) => runById(context, run.sourceRunId),
    }),
    rubric: t.string({
      nullable: true,
      description: "Null when each case's own applies.",
      resolve: (run) => termsOf(run).rubric,
    }),
    judgeName: t.string({ description: "The model that judges.", resolve: (run) => termsOf(run).judgeName }),
    leftOutCount: t.int({
      description: "How many cases were edited between the runs, or are in only one.",
      resolve: (run) => termsOf(run).leftOut,
    }),
    results: t.field({
      type: PairwiseResults,
      nullable: true,
      description: "Null until its run has ended.",
      resolve: (run, _, { caller }) => pairwiseResults(caller.db, run),
    }),
    pairs: t.field({
      type: PairConnection,
      description: "In the order of the cases.",
      args: {
        ...t.arg.connectionArgs(),
        outcome: t.arg({ type: PairOutcome, description: "Only those that ended so." }),
      },
      resolve: (run, { outcome, ...args }, { caller }) =>
        pageOf(args, (page) => listPairs(caller, run, outcome ?? null, page)),
    }),
  }),
});

const PairwiseConnection = connectionType(Pairwise);

const StartPairwiseInput = builder.inputType("StartPairwiseInput", {
  description: "Two finished runs, and how to judge between them.",
  fields: (t) => ({
    baselineId: t.id({ required: true, description: "The run to compare with." }),
    candidateId: t.id({ required: true, description: "The run whose wins are counted." }),
    rubric: t.string({
      description: "What makes an answer better. The default is each case's rubric, or a general one.",
    }),
    judgeModelId: t.id({ description: "The default is the candidate's judge, or else the model of `PROOFRUN_MODEL`." }),
    judge: t.field({
      type: "JSON",
      description: "A model for this judging alone, with the fields of `CreateModelInput`.",
    }),
    maxCost: t.float({ description: "No call is started once the judging has cost this much." }),
    cache: t.boolean({ description: "Whether to reuse the judge's earlier verdicts. The default is true." }),
  }),
});

builder.queryFields((t) => ({
  pairwise: t.field({
    type: Pairwise,
    description: "One pairwise judging.",
    args: { id: t.arg.id({ required: true, description: "Its id." }) },
    resolve: (_, { id }, { caller }) => getPairwise(caller, id),
  }),
  pairwiseJudgings: t.field({
    type: PairwiseConnection,
    description: "The workspace's pairwise judgings, newest first.",
    args: t.arg.connectionArgs(),
    resolve: (_, args, { caller }) => pageOf(args, (page) => listPairwise(caller, page)),
  }),
}));

builder.mutationField("startPairwise", (t) =>
  t.field({
    type: Pairwise,
    description: "Starts judging two runs' stored answers against each other, and returns at once. It calls no target.",
    args: { input: t.arg({ type: StartPairwiseInput, required: true, description: "What to judge." }) },
    resolve: (_, { input }, { caller }) => startPairwise(caller, input),
  }),
);
