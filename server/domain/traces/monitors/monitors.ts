import type { MetricChoice } from "../../../engine/judging/types.ts";
import { withoutConflict } from "../../../platform/core/edit-token.ts";
import { invalidInput, Refusal } from "../../../platform/core/errors.ts";
import { parse, patched } from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { columnDecoder, found, type Monitor, referenced, toColumn } from "../../../platform/db/client.ts";
import { type Page, paged } from "../../../platform/db/page.ts";
import { findModel } from "../../models/models.ts";
import { pinModel } from "../../models/pin.ts";
import { requirePrices } from "../../models/prices.ts";
import { type Caller, requireScope, withExclusiveLock } from "../../workspaces/caller.ts";
import { type MonitorFields, monitorInput, monitorIssues } from "./input.ts";

const decodeMetrics = columnDecoder<MetricChoice[]>();

export function fieldsOfMonitor(monitor: Monitor): MonitorFields {
  const { id, workspaceId, checkedUntil, fellAt, createdAt, metrics, ...fields } = monitor;
  return { ...fields, metrics: decodeMetrics(metrics) };
}

export async function listMonitors(caller: Caller, page: Page): Promise<Monitor[]> {
  requireScope(caller, "trace:read");
  return caller.db.monitor.findMany(paged({ workspaceId: caller.workspaceId }, "oldestFirst", page));
}

export async function getMonitor(caller: Caller, id: string): Promise<Monitor> {
  requireScope(caller, "trace:read");
  const { db, workspaceId } = caller;
  return found("monitor", id, () => db.monitor.findFirst({ where: { id, workspaceId } }));
}

/** It scores the traces that arrive from now on. Like a run, it spends a model's money, so it takes that scope too. */
export async function createMonitor(caller: Caller, input: unknown): Promise<Monitor> {
  requireScope(caller, "trace:write", "run:write");
  return withExclusiveLock(caller, async (caller) => {
    const { db, app, workspaceId } = caller;
    const { metrics, ...fields } = await validated(caller, input);
    if ((await db.monitor.count({ where: { workspaceId } })) >= LIMITS.monitors) {
      throw new Refusal("CONFLICT", `A workspace can have ${LIMITS.monitors} monitors. Delete one first.`);
    }
    const now = app.now();
    return db.monitor.create({
      data: { workspaceId, ...fields, metrics: toColumn(metrics), checkedUntil: now, createdAt: now },
    });
  });
}

export async function updateMonitor(caller: Caller, id: string, input: object): Promise<Monitor> {
  requireScope(caller, "trace:write", "run:write");
  return withExclusiveLock(caller, async (caller) => {
    const current = fieldsOfMonitor(await getMonitor(caller, id));
    const { metrics, ...fields } = await validated(caller, patched(current, withoutConflict(current, input)));
    // What arrived while it was off would use up today's budget, and count as today's.
    const resumed = fields.enabled && !current.enabled && { checkedUntil: caller.app.now() };
    return caller.db.monitor.update({ where: { id }, data: { ...fields, metrics: toColumn(metrics), ...resumed } });
  });
}

export async function deleteMonitor(caller: Caller, id: string): Promise<void> {
  requireScope(caller, "trace:write");
  await getMonitor(caller, id);
  await caller.db.monitor.deleteMany({ where: { id } });
}

async function validated(caller: Caller, input: unknown): Promise<MonitorFields> {
  const fields = parse(monitorInput, input);
  const judge = fields.judgeModelId && (await referenced("judgeModelId", findModel(caller, fields.judgeModelId)));
  const issues = monitorIssues(caller.app.metrics, fields);
  if (issues.length > 0) throw invalidInput(issues);
  if (judge && fields.dailyBudget !== null) requirePrices("dailyBudget", [pinModel(judge).settings]);
  return fields;
}
