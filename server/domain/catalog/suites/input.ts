import { z } from "zod";
import { id, list, name, optionalText, withDefault } from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { amountInput } from "../../models/prices.ts";
import { metricChoiceInput } from "../content/input.ts";
import { cronInput, timeZoneInput } from "./cron.ts";

const MINUTES_IN_TEN_YEARS = 10 * 365 * 1440;

const percent = z.number().min(0).max(100);
const slug = name.refine(
  (text) => /^[\p{L}\p{M}\p{N}_-]*$/u.test(text) && text === text.toLowerCase(),
  "Must have only lower-case letters, digits, hyphens and underscores.",
);

/** A suite's policy. Its cases are added on their own. */
export const suiteInput = z.strictObject({
  name,
  /** Null derives one from the name. */
  slug: withDefault(slug.nullable(), null),
  description: optionalText,
  targetId: withDefault(id.nullable(), null),
  rubricType: withDefault(z.enum(["COMPOSITE", "EXACT_MATCH", "STATUS_CODE", "LLM_JUDGE"]), "COMPOSITE"),
  metrics: list(metricChoiceInput, LIMITS.metricsPerCase),
  judgeModelId: withDefault(id.nullable(), null),
  passThreshold: withDefault(percent, 80),
  trials: withDefault(z.int().min(1).max(LIMITS.trials), 1),
  maxCost: amountInput,
  scheduleEnabled: withDefault(z.boolean(), false),
  scheduleIntervalMinutes: withDefault(z.int().min(1).max(MINUTES_IN_TEN_YEARS), 1440),
  scheduleCron: withDefault(cronInput.nullable(), null),
  scheduleTimeZone: withDefault(timeZoneInput, "UTC"),
  canaryEnabled: withDefault(z.boolean(), false),
  canaryFailOn: withDefault(z.enum(["DROP", "SIGNIFICANT"]), "DROP"),
  canaryMaxRegression: withDefault(percent, 5),
});

export const cloneInput = z.strictObject({ name: name.nullish(), slug: slug.nullish() });

export type SuiteInput = z.input<typeof suiteInput>;
export type SuiteFields = z.output<typeof suiteInput>;
