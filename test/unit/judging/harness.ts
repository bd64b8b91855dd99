import { afterAll, beforeEach } from "vitest";
import type { Sample } from "../../../server/engine/judging/plugin.ts";
import { sampleOf } from "../../../server/engine/judging/sample.ts";
import { scoreSample } from "../../../server/engine/judging/score.ts";
import type { JudgingContext, MetricChoice, VerdictCache } from "../../../server/engine/judging/types.ts";
import { loadMetrics } from "../../../server/engine/metrics/registry.ts";
import { createChatClient } from "../../../server/engine/providers/client.ts";
import { NO_RETRIES } from "../../../server/engine/providers/retries.ts";
import type { ModelSettings } from "../../../server/engine/providers/types.ts";
import type { Json, JsonObject } from "../../../server/platform/core/json.ts";
import { TimeLimit } from "../../../server/platform/core/time-limit.ts";
import { createOutbound } from "../../../server/platform/outbound/outbound.ts";
import { goodReply } from "../../support/judge-replies.ts";
import { modelOn, startModelServer } from "../../support/model-server.ts";

interface Circumstances {
  cache?: VerdictCache;
  signal?: AbortSignal;
  seconds?: number;
  model?: Partial<ModelSettings> | null;
}

export const choice = (name: string, options: JsonObject = {}, threshold: number | null = null): MetricChoice => ({
  name,
  label: null,
  options,
  threshold,
});

export function memoryCache() {
  const entries = new Map<string, Json>();
  return {
    entries,
    get: async (key: string) => entries.get(key),
    set: (key: string, v: Json) => void entries.set(key, v),
  };
}

/** The metrics, with a scripted judge over real HTTP that approves of everything until a test says otherwise. */
export async function startJudging(plugins: string[] = []) {
  const server = await startModelServer();
  const registry = await loadMetrics(plugins);
  const outbound = createOutbound({ allowPrivate: true });
  const client = createChatClient({ outbound, retries: NO_RETRIES });
  const session = { credentialsOf: () => ({ apiKey: null, headers: {} }) };
  const [chat, embed] = [client.chatWith(session), client.embedWith(session)];
  beforeEach(() => {
    server.requests.length = 0;
    server.script(goodReply);
  });
  afterAll(() => Promise.all([registry.close(), outbound.close(), server.close()]));

  async function within<T>(circumstances: Circumstances, work: (context: JudgingContext) => Promise<T>) {
    const { cache = null, signal, seconds = 50, model = {} } = circumstances;
    const limit = new TimeLimit({ seconds, message: "Judging took too long.", within: signal });
    try {
      return await work({ limit, chat, embed, cache, judgeModel: model && modelOn(server, model) });
    } finally {
      limit.end();
    }
  }
  const scoreAll = (choices: MetricChoice[], sample: Partial<Sample>, circumstances: Circumstances = {}) =>
    within(circumstances, (context) => scoreSample(registry, choices, sampleOf(sample), context));
  const score = async (metric: string | MetricChoice, sample: Partial<Sample>, circumstances?: Circumstances) =>
    (await scoreAll([typeof metric === "string" ? choice(metric) : metric], sample, circumstances))[0];

  return { server, registry, within, scoreAll, score };
}

export const scored = (value: number, more: object = {}) => ({ status: "SCORED", value, ...more });
export const errored = (code: string, message: unknown = undefined) => ({
  status: "ERRORED",
  error: message === undefined ? { code } : { code, message },
});
