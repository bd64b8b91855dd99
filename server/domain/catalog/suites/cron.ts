import { isDeepStrictEqual } from "node:util";
import { Cron } from "croner";
import { messageOf } from "../../../platform/core/errors.ts";
import { name } from "../../../platform/core/input.ts";
import type { Db, Suite } from "../../../platform/db/client.ts";

/** Croner would take text with a colon for one date. */
const SHAPE = /^(?:@[a-z]+|[^\s:]+(?:\s+[^\s:]+){4})$/i;

export const cronInput = name.superRefine((expression, context) => {
  const message = problemWith(expression);
  if (message) context.addIssue({ code: "custom", message });
});

export const timeZoneInput = name.refine(isTimeZone, "Must be the name of a time zone, such as Europe/Berlin or UTC.");

type Schedule = Pick<Suite, "scheduleCron" | "scheduleTimeZone">;

/**
 * The first time after `after` that a suite's expression names, by the clocks of its time zone. A time that daylight
 * saving skips comes when the clocks jump, and a time of day that it repeats comes once.
 */
export function cronDueAfter({ scheduleCron, scheduleTimeZone }: Schedule, after: Date): Date | null {
  return scheduleCron === null ? null : nextTime(scheduleCron, scheduleTimeZone, after);
}

/** Stores when a suite's expression is next due. */
export async function planCron(db: Db, suite: Suite, now: Date): Promise<void> {
  await db.$executeRaw`update suites set cron_due_at = ${cronDueAfter(suite, now)}::timestamptz where id = ${suite.id}::uuid`;
}

/** An edit of anything else must not move a run that is due. */
export function hasSameCron(before: Suite, after: Suite): boolean {
  const timing = (suite: Suite) => [
    suite.scheduleEnabled,
    suite.scheduleCron,
    suite.scheduleTimeZone,
    !suite.archivedAt,
  ];
  return isDeepStrictEqual(timing(before), timing(after));
}

function nextTime(expression: string, timeZone: string, after: Date): Date | null {
  return new Cron(expression, { timezone: timeZone, mode: "5-part" }).nextRun(after);
}

function problemWith(expression: string): string | null {
  if (!SHAPE.test(expression)) {
    return 'Must have five fields (minute, hour, day of the month, month and day of the week), such as "30 2 * * 1-5".';
  }
  try {
    return nextTime(expression, "UTC", new Date(0)) ? null : "Names a day that never comes.";
  } catch (error) {
    return messageOf(error).replace(/^CronPattern: (.*?)\.?$/, "$1.");
  }
}

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}
