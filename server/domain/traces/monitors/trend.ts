import { z } from "zod";
import { type Estimate, inPercent, sum } from "../../../engine/statistics/estimate.ts";
import { wilsonInterval } from "../../../engine/statistics/pass-rate.ts";
import { parse, withDefault } from "../../../platform/core/input.ts";
import type { Db, Monitor, MonitorHour } from "../../../platform/db/client.ts";
import type { Caller } from "../../workspaces/caller.ts";

const LENGTH_MS = { HOUR: 3_600_000, DAY: 86_400_000 };

/** Enough for an interval of about 25 points, and few enough to show a fall soon. */
const RECENT_VERDICTS = 50;

/** A monitor's verdicts from `start` on, for an hour or more. */
export interface Period extends Pick<MonitorHour, "passed" | "failed" | "errored"> {
  start: Date;
  /** In percent. Traces that errored say nothing of the app, and are left out. Null when none had a verdict. */
  passRate: Estimate | null;
}

export interface Standing {
  /** The latest hours that hold enough verdicts, and at most a day. */
  recent: Period;
  /** The week before those. */
  earlier: Period;
}

const trendInput = z.object({
  per: withDefault(z.enum(["HOUR", "DAY"]), "DAY"),
  periods: withDefault(z.int().min(1).max(400), 30),
});

export function startOf(per: keyof typeof LENGTH_MS, time: Date, periodsBack = 0): Date {
  return new Date((Math.floor(time.getTime() / LENGTH_MS[per]) - periodsBack) * LENGTH_MS[per]);
}

/** The last hours or days (UTC), oldest first, without those in which nothing was scored. */
export async function trendOf({ db, app }: Caller, monitor: Monitor, input: unknown): Promise<Period[]> {
  const { per, periods } = parse(trendInput, input);
  const byStart = new Map<number, MonitorHour[]>();
  for (const hour of await hoursSince(db, monitor, startOf(per, app.now(), periods - 1))) {
    const start = startOf(per, hour.hour).getTime();
    byStart.set(start, [...(byStart.get(start) ?? []), hour]);
  }
  return [...byStart].map(([start, hours]) => periodOf(new Date(start), hours));
}

export async function standingOf(db: Db, monitor: Monitor, now: Date): Promise<Standing> {
  const hours = await hoursSince(db, monitor, startOf("DAY", now, 8));
  const since = (start: Date) =>
    periodOf(
      start,
      hours.filter(({ hour }) => hour >= start),
    );
  const lastDay = Array.from({ length: 24 }, (_, back) => since(startOf("HOUR", now, back)));
  const recent =
    lastDay.find(({ passed, failed }) => passed + failed >= RECENT_VERDICTS) ?? since(startOf("HOUR", now, 23));
  const weekBefore = startOf("HOUR", recent.start, 7 * 24);
  const earlier = hours.filter(({ hour }) => hour >= weekBefore && hour < recent.start);
  return { recent, earlier: periodOf(weekBefore, earlier) };
}

/**
 * It has fallen once the whole interval of its recent pass rate is below the line, and is up again once the rate itself
 * is back on it. In between it stays as it was, so that a rate near the line does not raise one alarm after another.
 * One failure is no fall, though the interval says so when there are very few verdicts, as on a monitor's first trace.
 */
export function isDown(
  { alertBelow, fellAt }: Pick<Monitor, "alertBelow" | "fellAt">,
  { recent, earlier }: Standing,
): boolean {
  const line = alertBelow ?? earlier.passRate?.low;
  if (line === undefined || recent.passRate === null) return fellAt !== null && line !== undefined;
  return fellAt ? recent.passRate.value < line : recent.passRate.high < line && recent.failed > 1;
}

function hoursSince(db: Db, { id }: Monitor, start: Date): Promise<MonitorHour[]> {
  return db.monitorHour.findMany({ where: { monitorId: id, hour: { gte: start } }, orderBy: { hour: "asc" } });
}

function periodOf(start: Date, hours: MonitorHour[]): Period {
  const passed = sum(hours, ({ passed }) => passed);
  const failed = sum(hours, ({ failed }) => failed);
  const judged = passed + failed;
  const passRate = judged > 0 ? inPercent(wilsonInterval(passed / judged, judged)) : null;
  return { start, passed, failed, errored: sum(hours, ({ errored }) => errored), passRate };
}
