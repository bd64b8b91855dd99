import { z } from "zod";
import { choiceKey, parseChoiceKey } from "../../../engine/judging/choice.ts";
import type { MetricChoice } from "../../../engine/judging/types.ts";
import { invalidInput } from "../../../platform/core/errors.ts";
import { jsonObject, name } from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { renamingIssues } from "../conventions/field-names.ts";

const ABOUT = {
  thresholds: "The score that passes, from 0 to 1, by metric name. A metric that has none here uses its default.",
  options:
    "Options by metric name. `get_test_metric` gives each metric's schema. To use a metric twice, write a label after its name, as in `GEval:Tone`, in all three fields.",
};

const threshold = z.union([z.number(), z.literal(""), z.null()], "Must be a number from 0 to 1, or empty.");

/** REST spreads a list of metric choices over three fields, and names a labelled one as in "GEval:Tone". */
export const metricsBody = {
  metrics: z.array(name).max(LIMITS.metricsPerCase),
  metric_thresholds: z.record(z.string(), threshold).nullish().describe(ABOUT.thresholds),
  metric_options: z.record(z.string(), jsonObject.nullable()).nullish().describe(ABOUT.options),
};

export const metricsJson = {
  metrics: z.array(z.string()).describe('The names of the chosen metrics. One with a label is written "GEval:Tone".'),
  metric_thresholds: z.record(z.string(), z.number()).describe(ABOUT.thresholds),
  metric_options: z.record(z.string(), jsonObject).describe(ABOUT.options),
};

type MetricsBody = Omit<z.input<z.ZodObject<typeof metricsBody>>, "metrics"> & { metrics?: string[] | null };

export function presentMetrics(choices: MetricChoice[]): z.output<z.ZodObject<typeof metricsJson>> {
  return {
    metrics: choices.map(choiceKey),
    metric_thresholds: Object.fromEntries(
      choices.flatMap((choice) => (choice.threshold === null ? [] : [[choiceKey(choice), choice.threshold]])),
    ),
    metric_options: Object.fromEntries(
      choices.flatMap((choice) =>
        Object.keys(choice.options).length === 0 ? [] : [[choiceKey(choice), choice.options]],
      ),
    ),
  };
}

/**
 * Gives `write` the body with its three fields as one list. A field that is left out keeps what `current` has, for the
 * metrics that are still chosen. A refusal points at the field that was sent.
 */
export function withMetricChoices<Body extends MetricsBody, T>(
  body: Body,
  current: MetricChoice[],
  write: (body: Omit<Body, keyof MetricsBody> & { metrics: MetricChoice[] }) => Promise<T>,
): Promise<T> {
  const { metrics, metric_thresholds, metric_options, ...others } = body;
  const kept = presentMetrics(current);
  const names = (metrics === undefined ? kept.metrics : (metrics ?? [])).map(tidy);
  const thresholds = filled(metric_thresholds === undefined ? kept.metric_thresholds : metric_thresholds);
  const options = filled(metric_options === undefined ? kept.metric_options : metric_options);

  const strays = Object.entries({ metric_thresholds, metric_options }).flatMap(([field, given]) =>
    [...filled<unknown>(given).keys()]
      .filter((name) => !names.includes(name))
      .slice(0, LIMITS.metricsPerCase)
      .map((name) => ({ field: `${field}.${name}`, message: "This metric is not chosen. Add it to metrics." })),
  );
  if (strays.length > 0) throw invalidInput(strays);

  const choices = names.map((name) => ({
    ...parseChoiceKey(name),
    threshold: thresholds.get(name) ?? null,
    options: options.get(name) ?? {},
  }));
  return renamingIssues(write({ ...others, metrics: choices }), (field) =>
    field.replace(/^metrics\.(\d+)\.(name|label|threshold|options)/, (_, index, part) =>
      part === "name" || part === "label"
        ? `metrics.${index}`
        : `metric_${part === "options" ? part : "thresholds"}.${names[index]}`,
    ),
  );
}

/** An empty entry says no more than a missing one. */
function filled<T>(byName: Record<string, T | "" | null> | null | undefined): Map<string, T> {
  return new Map(
    Object.entries(byName ?? {})
      .filter((entry): entry is [string, T] => entry[1] !== null && entry[1] !== "")
      .map(([name, value]) => [tidy(name), value]),
  );
}

function tidy(key: string): string {
  return choiceKey(parseChoiceKey(key));
}
