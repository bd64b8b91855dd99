import type { Score } from "../../../engine/judging/types.ts";
import { percent } from "../../../engine/statistics/estimate.ts";
import { storableJson } from "../../../platform/core/json.ts";
import { columnDecoder, type Db, type Monitor, type Trace, type TraceCheck } from "../../../platform/db/client.ts";
import type { App } from "../../app.ts";
import type { Message } from "../../webhooks/messages.ts";
import { notify } from "../../webhooks/notify.ts";
import { tracesLeftToday } from "./state.ts";
import { isDown, type Standing, standingOf, startOf } from "./trend.ts";

export type Check = Omit<TraceCheck, keyof Verdict> & Verdict & { monitor: Monitor };

export interface Verdict {
  status: "PASSED" | "FAILED" | "ERRORED";
  scores: Score[];
}

/** A trace is left alone for this long after its latest span, in case more are on their way. */
const QUIET_MS = 30_000;

const decodeScores = columnDecoder<Score[]>();

/** The finished checks of each trace, in the order of `traces`. */
export async function checksOf(db: Db, traces: readonly Pick<Trace, "id">[]): Promise<Check[][]> {
  const where = { traceId: { in: traces.map(({ id }) => id) }, status: { not: "RUNNING" as const } };
  const rows = await db.traceCheck.findMany({ where, include: { monitor: true }, orderBy: { monitorId: "asc" } });
  const checks = rows.map((row) => ({
    ...row,
    status: row.status as Verdict["status"],
    scores: decodeScores(row.scores),
  }));
  return traces.map(({ id }) => checks.filter(({ traceId }) => traceId === id));
}

/**
 * Takes up to `most` traces of the sample for this worker to score, and gives their ids. Whether a trace is in the
 * sample follows from its id and the monitor's, so every worker agrees. One that a dying worker held is never scored.
 */
export function claimTraces(app: App, monitorId: string, most: number): Promise<string[]> {
  return withMonitor(app, monitorId, [], async (db, monitor) => {
    const { workspaceId, service, checkedUntil, samplePercent } = monitor;
    const now = app.now();
    const room = Math.min(most, await tracesLeftToday(db, monitor, now));
    if (room <= 0) return [];
    const claimed = await db.$queryRaw<{ id: string; receivedAt: Date }[]>`
      with due as (
        select id, received_at from traces
        where workspace_id = ${workspaceId}::uuid and service = ${service} and is_finished
          and received_at >= ${checkedUntil} and received_at < ${quietSince(now)}
          and (hashtextextended(trace_id || ${monitorId}, 0) & 1048575) * 100 < ${samplePercent}::float8 * 1048576
          and not exists (select from trace_checks where trace_id = traces.id and monitor_id = ${monitorId}::uuid)
        order by received_at limit ${room} for key share
      ), claims as (
        insert into trace_checks (trace_id, monitor_id, status, scores, created_at)
        select id, ${monitorId}::uuid, 'RUNNING', '[]', ${now} from due
      )
      select id, received_at as "receivedAt" from due order by received_at`;
    await passOverUntil(db, monitorId, claimed[0]?.receivedAt ?? quietSince(now));
    return claimed.map(({ id }) => id);
  });
}

export function quietSince(now: Date): Date {
  return new Date(now.getTime() - QUIET_MS);
}

export async function passOverUntil(db: Db, id: string, checkedUntil: Date): Promise<void> {
  await db.monitor.updateMany({ where: { id, checkedUntil: { lt: checkedUntil } }, data: { checkedUntil } });
}

export async function releaseClaim(db: Db, monitorId: string, traceId: string): Promise<void> {
  await db.traceCheck.deleteMany({ where: { monitorId, traceId, status: "RUNNING" } });
}

/** Stores a verdict and counts it. If the pass rate has fallen by that, the webhooks' deliveries commit with it. */
export function recordCheck(app: App, monitorId: string, traceId: string, { status, scores }: Verdict): Promise<void> {
  return withMonitor(app, monitorId, undefined, async (db, monitor) => {
    const now = app.now();
    await db.traceCheck.updateMany({
      where: { monitorId, traceId },
      data: { status, scores: JSON.parse(storableJson(scores)) },
    });
    const key = { monitorId, hour: startOf("HOUR", now) };
    const column = status.toLowerCase();
    await db.monitorHour.upsert({
      where: { monitorId_hour: key },
      create: { ...key, passed: 0, failed: 0, errored: 0, [column]: 1 },
      update: { [column]: { increment: 1 } },
    });

    const standing = await standingOf(db, monitor, now);
    const down = isDown(monitor, standing);
    if (down === (monitor.fellAt !== null)) return;
    await db.monitor.update({ where: { id: monitorId }, data: { fellAt: down ? now : null } });
    const message = () => fallMessage(monitor, standing);
    if (down)
      await notify(app, db, {
        workspaceId: monitor.workspaceId,
        events: ["MONITOR_FELL"],
        suiteId: null,
        trigger: null,
        message,
      });
  });
}

/** One worker at a time. Gives `ifDeleted` when the monitor is gone. */
function withMonitor<T>(
  app: App,
  id: string,
  ifDeleted: T,
  work: (db: Db, monitor: Monitor) => Promise<T>,
): Promise<T> {
  return app.prisma.$transaction(async (db) => {
    await db.$executeRaw`select from monitors where id = ${id}::uuid for no key update`;
    const monitor = await db.monitor.findUnique({ where: { id } });
    return monitor ? work(db, monitor) : ifDeleted;
  });
}

/** It holds nothing that a user said. */
function fallMessage({ id, name, service, alertBelow }: Monitor, { recent, earlier }: Standing): Message {
  const { start, passed, failed, errored, passRate } = recent;
  const before =
    alertBelow === null ? `down from ${percent(earlier.passRate?.value ?? 0)}` : `below ${percent(alertBelow)}`;
  return {
    summary: `Monitor fell: "${name}" on "${service}". ${passed} of ${passed + failed} traces passed (${percent(passRate?.value ?? 0)}, ${before}).`,
    path: `/monitors/${id}`,
    data: {
      id,
      name,
      service,
      since: start,
      counts: { passed, failed, errored },
      pass_rate: passRate,
      earlier_pass_rate: earlier.passRate,
      alert_below: alertBelow,
    },
  };
}
