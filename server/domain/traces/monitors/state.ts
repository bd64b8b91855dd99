import { sum } from "../../../engine/statistics/estimate.ts";
import type { Db, Monitor } from "../../../platform/db/client.ts";
import type { App } from "../../app.ts";
import { reaches } from "../../ledger/balances.ts";
import type { Account } from "../../ledger/payer.ts";
import { unservedCalls } from "../../results/runs/awaited-runners.ts";
import { startOf } from "./trend.ts";

export const MONITOR_STATES = {
  SCORING: "It scores traces as they arrive.",
  WAITING_FOR_RUNS: "A test run of the workspace is under way. It catches up afterwards.",
  LIMIT_REACHED: "It has scored its daily limit, and passes over the rest of today's traces.",
  BUDGET_SPENT: "Its judge has cost its daily budget, so it passes over the rest of today's traces.",
  DISABLED: "It is switched off.",
} as const;

export type MonitorState = keyof typeof MONITOR_STATES;

export async function stateOf(app: App, monitor: Monitor): Promise<MonitorState> {
  const { prisma } = app;
  const { workspaceId, enabled, dailyBudget } = monitor;
  if (!enabled) return "DISABLED";
  if ((await tracesLeftToday(prisma, monitor, app.now())) <= 0) return "LIMIT_REACHED";
  if (dailyBudget !== null && reaches(await app.ledger.spentBy(accountOf(monitor)), dailyBudget)) return "BUDGET_SPENT";
  return (await hasRunUnderWay(prisma, workspaceId)) ? "WAITING_FOR_RUNS" : "SCORING";
}

/** A run that lacks a runner is left out, since it may wait for days and would silence the monitors for as long. */
async function hasRunUnderWay(db: Db, workspaceId: string): Promise<boolean> {
  const runs = await db.run.findMany({ where: { workspaceId, status: "RUNNING" }, select: { id: true } });
  const ids = runs.map(({ id }) => id);
  const stalled = ids.length > 0 ? await unservedCalls(db, ids) : [];
  return ids.some((id) => !stalled.some(({ runId }) => runId === id));
}

/** Those that are being scored count as well, so that several workers keep to one limit. */
export async function tracesLeftToday(db: Db, { id: monitorId, dailyLimit }: Monitor, now: Date): Promise<number> {
  const today = { gte: startOf("DAY", now) };
  // In this order, a trace that is finished in between counts twice, where the other way round it would not count.
  const underWay = await db.traceCheck.count({ where: { monitorId, status: "RUNNING", createdAt: today } });
  const hours = await db.monitorHour.findMany({ where: { monitorId, hour: today } });
  return dailyLimit - underWay - sum(hours, ({ passed, failed, errored }) => passed + failed + errored);
}

/** What the ledger books its judge's calls to. */
export function accountOf({ id, name, dailyBudget }: Monitor): Account {
  return { id, name: `The monitor "${name}"`, maxCost: dailyBudget, per: "DAY" };
}
