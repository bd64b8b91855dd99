import { type TrendPoint as TrendPointValue, trendsOf } from "../../../domain/results/runs/trend.ts";
import { byId } from "../batch.ts";
import { builder } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";
import { pagesInBatches } from "../paged-batch.ts";
import { Run, RunStatus } from "./runs.ts";
import { Suite } from "./suites.ts";
import { Estimate } from "./summaries.ts";

const runById = byId(({ db }, where) => db.run.findMany({ where }));

const TrendPoint = builder.objectRef<TrendPointValue>("TrendPoint").implement({
  description: "One run in a suite's trend.",
  fields: (t) => ({
    runId: t.exposeID("id", { description: "The run's id." }),
    run: t.field({
      type: Run,
      nullable: true,
      description: "The run, unless it has just been deleted.",
      resolve: ({ id }, _, context) => runById(context, id),
    }),
    status: t.expose("status", { type: RunStatus, description: "How it ended." }),
    passRate: t.expose("passRate", { type: Estimate, description: "In percent, as in the run's summary." }),
    passThreshold: t.exposeFloat("passThreshold", { description: "The pass rate that it had to reach at the time." }),
    caseCount: t.exposeInt("caseCount", { description: "How many cases it ran." }),
    erroredCount: t.exposeInt("errored", { description: "How many of its case runs errored." }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it was accepted." }),
  }),
});

const TrendPointConnection = connectionType(TrendPoint);
const trendPage = pagesInBatches(trendsOf);

builder.objectField(Suite, "trend", (t) =>
  t.field({
    type: TrendPointConnection,
    description:
      "Its pass rate run by run, newest first. Only finished runs of all its cases are in it, and no re-scored one.",
    args: t.arg.connectionArgs(),
    resolve: ({ id }, args, context) => pageOf(args, (page) => trendPage(context, { id, page })),
  }),
);
