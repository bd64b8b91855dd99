import { type Check, checksOf } from "../../../domain/traces/monitors/checks.ts";
import { accountOf, MONITOR_STATES, stateOf } from "../../../domain/traces/monitors/state.ts";
import { type Period, standingOf, trendOf } from "../../../domain/traces/monitors/trend.ts";
import type { TraceRow } from "../../../domain/traces/traces.ts";
import { inBatches } from "../batch.ts";
import { builder, enumType } from "../builder.ts";
import { Monitor } from "./monitors.ts";
import { Score } from "./scores.ts";
import { Estimate } from "./summaries.ts";
import { CheckStatus, Trace } from "./traces.ts";

const MonitorState = enumType("MonitorState", "What a monitor is doing.", MONITOR_STATES);

const TrendStep = enumType("TrendStep", "How long each period of a trend is.", {
  HOUR: "An hour.",
  DAY: "A day, in UTC.",
});

const MonitorPeriod = builder.objectRef<Period>("MonitorPeriod").implement({
  description: "A monitor's verdicts over some time.",
  fields: (t) => ({
    start: t.expose("start", { type: "DateTime", description: "When it begins." }),
    passed: t.exposeInt("passed", { description: "How many traces passed." }),
    failed: t.exposeInt("failed", { description: "How many failed." }),
    errored: t.exposeInt("errored", { description: "How many got no verdict." }),
    passRate: t.expose("passRate", {
      type: Estimate,
      nullable: true,
      description: "In percent, of those that passed or failed. Null if none did.",
    }),
  }),
});

const TraceCheck = builder.objectRef<Check>("TraceCheck").implement({
  description: "A monitor's verdict on a trace.",
  fields: (t) => ({
    monitor: t.expose("monitor", { type: Monitor, description: "The monitor." }),
    status: t.expose("status", { type: CheckStatus, description: "Its verdict." }),
    scores: t.expose("scores", { type: [Score], description: "Empty if the app ended in an error with no answer." }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it was scored." }),
  }),
});

const checksOfTrace = inBatches(({ db }, traces: readonly TraceRow[]) => checksOf(db, traces));

builder.objectField(Trace, "checks", (t) =>
  t.field({
    type: [TraceCheck],
    description: "The verdicts of the monitors that sampled it.",
    resolve: (trace, _, context) => checksOfTrace(context, trace),
  }),
);

builder.objectFields(Monitor, (t) => ({
  state: t.field({
    type: MonitorState,
    description: "What it is doing.",
    resolve: (monitor, _, { caller }) => stateOf(caller.app, monitor),
  }),
  fellAt: t.expose("fellAt", {
    type: "DateTime",
    nullable: true,
    description: "When its pass rate fell. Null unless it is still down.",
  }),
  costToday: t.float({
    description: "What its judge has cost today (UTC), as far as the judge has prices.",
    resolve: (monitor, _, { caller }) => caller.app.ledger.spentBy(accountOf(monitor)),
  }),
  recent: t.field({
    type: MonitorPeriod,
    description: "What a fall is decided on: the latest hours that hold 50 verdicts, and at most the last 24.",
    resolve: async (monitor, _, { caller }) => (await standingOf(caller.db, monitor, caller.app.now())).recent,
  }),
  trend: t.field({
    type: [MonitorPeriod],
    description: "Its pass rate over time, oldest first. Periods in which it scored nothing are left out.",
    args: {
      per: t.arg({ type: TrendStep, description: "The default is DAY." }),
      periods: t.arg.int({ description: "How many periods to go back: 30 unless given, and at most 400." }),
    },
    resolve: (monitor, args, { caller }) => trendOf(caller, monitor, args),
  }),
}));
