import { z } from "zod";
import { metricChoiceInput } from "../../domain/catalog/content/input.ts";
import { modelInput } from "../../domain/models/input.ts";
import { listed } from "../../engine/judging/metric.ts";
import type { Sample } from "../../engine/judging/plugin.ts";
import { needsJudge, scoreSample } from "../../engine/judging/score.ts";
import type { MetricRegistry, Score } from "../../engine/judging/types.ts";
import { loadMetrics } from "../../engine/metrics/registry.ts";
import { createChatClient } from "../../engine/providers/client.ts";
import type { Credentials, ModelSettings } from "../../engine/providers/types.ts";
import { messageOf, SetupError } from "../../platform/core/errors.ts";
import { check, concurrency, httpUrl, jsonObject } from "../../platform/core/input.ts";
import type { JsonObject } from "../../platform/core/json.ts";
import { APIS } from "../../platform/core/model-apis.ts";
import type { DefaultModel } from "../../platform/core/model-settings.ts";
import { readSettings } from "../../platform/core/settings.ts";
import { TimeLimit } from "../../platform/core/time-limit.ts";
import { createOutbound } from "../../platform/outbound/outbound.ts";

export interface PluginFlags {
  plugin?: string[];
  json?: boolean;
}

export interface ScoringFlags extends PluginFlags {
  options?: string;
  threshold?: number;
  rubric?: string;
  model?: string;
  api?: string;
  baseUrl?: string;
  parameters?: string;
  concurrency?: number;
}

const flagValues = z.object({
  threshold: metricChoiceInput.shape.threshold,
  options: jsonObject,
  parameters: jsonObject,
  concurrency: concurrency.default(8),
  api: z.enum(APIS).optional(),
  "base-url": httpUrl.optional(),
});

export async function withMetrics<T>(flags: PluginFlags, use: (registry: MetricRegistry) => T): Promise<Awaited<T>> {
  const registry = await loadMetrics([...readSettings(process.env).plugins, ...(flags.plugin ?? [])]);
  try {
    return await use(registry);
  } finally {
    await registry.close();
  }
}

/** Lends `use` a function that scores a sample as a run would, with the metric and judge that the flags choose. */
export async function withScorer<T>(
  name: string,
  flags: ScoringFlags,
  use: (score: (sample: Sample) => Promise<Score>) => Promise<T>,
): Promise<T> {
  const checked = check(flagValues, {
    ...flags,
    options: parsedFlag("options", flags.options),
    parameters: parsedFlag("parameters", flags.parameters),
    "base-url": flags.baseUrl,
  });
  if (checked.issues) throw new SetupError(`--${listed(checked.issues.slice(0, 1))}`);
  const { threshold, options, parameters, concurrency } = checked.value;
  const choice = { name, label: null, threshold, options };
  const { defaultModel, judgingTimeoutS: seconds } = readSettings({
    ...process.env,
    PROOFRUN_MODEL: flags.model ?? process.env.PROOFRUN_MODEL,
    PROOFRUN_MODEL_API: flags.api ?? process.env.PROOFRUN_MODEL_API,
  });
  const judge =
    defaultModel &&
    judgeFrom({ ...defaultModel, baseUrl: flags.baseUrl ?? defaultModel.baseUrl, concurrency }, parameters);
  const judgeModel = judge?.settings ?? null;

  return withMetrics(flags, async (registry) => {
    const issues = registry.checkChoice(choice);
    if (issues.length > 0) throw new SetupError(`Cannot use ${name}. ${listed(issues)}`);
    if (!judgeModel && needsJudge(registry, [choice])) {
      throw new SetupError(`${name} needs a judge. Pass --model, or set PROOFRUN_MODEL.`);
    }
    const outbound = createOutbound({ allowPrivate: true });
    const client = createChatClient({ outbound });
    const session = { credentialsOf: () => judge?.credentials ?? { apiKey: null, headers: {} } };
    const chat = client.chatWith(session);
    const embed = client.embedWith(session);
    async function score(sample: Sample): Promise<Score> {
      const message = `Scoring took more than ${seconds} s. PROOFRUN_JUDGING_TIMEOUT_S raises the limit.`;
      const limit = new TimeLimit({ seconds, message });
      const [only] = await scoreSample(registry, [choice], sample, { limit, chat, embed, judgeModel, cache: null });
      limit.end();
      return only as Score;
    }
    return use(score).finally(() => outbound.close());
  });
}

function judgeFrom(
  given: DefaultModel & { concurrency: number },
  parameters: JsonObject,
): { settings: ModelSettings; credentials: Credentials } {
  const checked = check(modelInput, { name: given.model, ...given });
  if (checked.issues) throw new SetupError(`The flags and settings make no valid judge. ${listed(checked.issues)}`);
  const { apiKey, headers, entra, ...settings } = checked.value;
  return { settings: { id: "judge", ...settings, parameters }, credentials: { apiKey, headers, entra } };
}

function parsedFlag(flag: string, json = "{}"): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new SetupError(`--${flag} is not JSON: ${messageOf(error)}.`);
  }
}
