import { expect, test } from "vitest";
import { cronDueAfter, cronInput, timeZoneInput } from "../../../server/domain/catalog/suites/cron.ts";

/** The next three times, each counted from a few seconds after the one before, as a worker would. */
function nextThree(scheduleCron: string, scheduleTimeZone: string, from: string): string[] {
  let now = new Date(from);
  return [1, 2, 3].map(() => {
    const due = cronDueAfter({ scheduleCron, scheduleTimeZone }, now) as Date;
    now = new Date(due.getTime() + 3000);
    return due.toISOString().slice(5, 16);
  });
}

test("a time that daylight saving skips comes when the clocks jump", () => {
  expect(nextThree("30 2 * * *", "Europe/Berlin", "2027-03-27")).toEqual(["03-27T01:30", "03-28T01:00", "03-29T00:30"]);
});

test("a time of day that daylight saving repeats comes once", () => {
  expect(nextThree("30 1 * * *", "America/New_York", "2027-11-06")).toEqual([
    "11-06T05:30",
    "11-07T05:30",
    "11-08T06:30",
  ]);
});

test("an hourly schedule keeps its pace through the repeated hour", () => {
  expect(nextThree("0 * * * *", "Europe/Berlin", "2027-10-30T23:30Z")).toEqual([
    "10-31T00:00",
    "10-31T01:00",
    "10-31T02:00",
  ]);
});

test.each([
  ["0 0 2 * * *", "Must have five fields"],
  ["2030-01-01T00:00:00", "Must have five fields"],
  ["61 * * * *", "Invalid value for minute: 61."],
  ["0 0 30 2 *", "never comes"],
])("the expression %s is refused", (expression, message) => {
  expect(cronInput.safeParse(expression).error?.message).toContain(message);
});

test("names, nicknames and time zones are read as people write them", () => {
  expect([" 0 9  * * MON-fri ", "@daily"].map((each) => cronInput.safeParse(each).success)).toEqual([true, true]);
  expect(["europe/berlin", "Berlin"].map((each) => timeZoneInput.safeParse(each).success)).toEqual([true, false]);
});
