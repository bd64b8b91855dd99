import type { SuiteFields } from "./input.ts";

/** What each field of a suite means, for every API to describe it with. */
export const ABOUT_SUITE: Record<keyof SuiteFields, string> = {
  name: "What to call it.",
  slug: "Identifies the suite in its workspace. The default comes from the name, and a rename leaves it as it is.",
  description: "A note for people.",
  targetId: "The id of the agent, team or workflow that it tests. Without one it cannot run.",
  rubricType: "How its cases are graded. The default is composite.",
  metrics: "Metrics for every case. Where a case chooses the same one, its settings are laid over these.",
  judgeModelId: "The judge of cases that name none. Null means the target's own model.",
  passThreshold: "The pass rate, in percent, that a run has to reach. The default is 80.",
  trials: "How many times a run tries each case. The default is 1.",
  maxCost: "The most that each of its runs may cost, scheduled runs and canaries included. Its models need prices.",
  scheduleEnabled: "Whether it runs by itself.",
  scheduleIntervalMinutes: "The minutes from one scheduled run to the next. The default is 1440, a day.",
  scheduleCron: "When it runs, as a cron expression such as `30 2 * * 1-5`. It takes the interval's place.",
  scheduleTimeZone: "The time zone of the cron expression, such as `Europe/Berlin`. The default is UTC.",
  canaryEnabled: "Whether a new version of its target has to pass it before going live.",
  canaryFailOn:
    "Whether any fall beyond the limit blocks a new version, which is the default, or only a significant one.",
  canaryMaxRegression:
    "The percentage points by which a new version's pass rate may fall below the live one's. The default is 5.",
};
