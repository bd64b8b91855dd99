import { experimentGate } from "../../../domain/gates/gate/experiment.ts";
import {
  getExperiment,
  isUnderWay,
  listExperiments,
  variantsOf,
} from "../../../domain/results/experiments/experiments.ts";
import { findingsOf } from "../../../domain/results/experiments/findings.ts";
import { countExperimentCases, listExperimentCases } from "../../../domain/results/experiments/grid.ts";
import { type Standing, standingsOf } from "../../../domain/results/experiments/standings.ts";
import type { Experiment as ExperimentRow } from "../../../platform/db/client.ts";
import { builder, type ObjectType } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";
import { ExperimentCaseConnection, ExperimentGate, Variant, VariantStanding } from "./variants.ts";

const ExperimentResults = builder.objectRef<Standing[]>("ExperimentResults").implement({
  description: "How an experiment's variants compare.",
  fields: (t) => ({
    standings: t.field({ type: [VariantStanding], description: "One for each variant.", resolve: (all) => all }),
    findings: t.stringList({
      description: "What they come to, in sentences that call the variants by their letters.",
      resolve: findingsOf,
    }),
    gate: t.field({
      type: ExperimentGate,
      description: "Whether any variant passed.",
      args: { strict: t.arg.boolean({ description: "Whether a warning keeps a variant from passing." }) },
      resolve(standings, { strict }, { caller }) {
        const variants = standings.map(({ variant }) => variant);
        return experimentGate(caller, variants, strict ?? false);
      },
    }),
  }),
});

export const Experiment: ObjectType<ExperimentRow> = builder.objectRef<ExperimentRow>("Experiment").implement({
  description: "Runs of the same cases with the same judge, one for each variant of a target.",
  authScopes: { scope: "run:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    name: t.exposeString("name", { description: "Its name." }),
    judgeName: t.exposeString("judgeName", {
      nullable: true,
      description: "The model that judges every variant, wherever a case has no judge of its own.",
    }),
    isJudgeNamed: t.exposeBoolean("isJudgeNamed", { description: "False if no judge was named, so one was chosen." }),
    authorId: t.exposeID("authorId", { description: "The id of the person or token that started it." }),
    author: t.exposeString("author", { description: "Their name at the time." }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it was accepted." }),
    variants: t.field({
      type: [Variant],
      description: "In the order in which they were given.",
      resolve: (experiment, _, { caller }) => variantsOf(caller.db, experiment),
    }),
    results: t.field({
      type: ExperimentResults,
      nullable: true,
      description: "Null until every variant's run has ended.",
      async resolve(experiment, _, { caller }) {
        const variants = await variantsOf(caller.db, experiment);
        return isUnderWay(variants) ? null : standingsOf(caller.db, variants);
      },
    }),
    cases: t.field({
      type: ExperimentCaseConnection,
      description: "Each case, with how each variant fared on it.",
      args: {
        ...t.arg.connectionArgs(),
        onlyDisagreements: t.arg.boolean({
          description: "Only those that one variant passed more often than another could have.",
        }),
      },
      resolve: async (experiment, { onlyDisagreements, ...args }, { caller }) => ({
        ...(await pageOf(args, (page) => listExperimentCases(caller, experiment, onlyDisagreements ?? false, page))),
        count: () => countExperimentCases(caller, experiment, onlyDisagreements ?? false),
      }),
    }),
  }),
});

const ExperimentConnection = connectionType(Experiment);

builder.queryFields((t) => ({
  experiment: t.field({
    type: Experiment,
    description: "One experiment.",
    args: { id: t.arg.id({ required: true, description: "The experiment's id." }) },
    resolve: (_, { id }, { caller }) => getExperiment(caller, id),
  }),
  experiments: t.field({
    type: ExperimentConnection,
    description: "The workspace's experiments, newest first.",
    args: t.arg.connectionArgs(),
    resolve: (_, args, { caller }) => pageOf(args, (page) => listExperiments(caller, page)),
  }),
}));
