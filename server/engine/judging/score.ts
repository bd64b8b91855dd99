import { Fault } from "../../platform/core/fault.ts";
import type { JsonObject } from "../../platform/core/json.ts";
import { NO_USAGE } from "../../platform/core/usage.ts";
import { MissingInput, selectContext } from "./context.ts";
import { type JudgeSession, openJudge } from "./judge.ts";
import { faultOf } from "./metric.ts";
import type { Judge, MetricResult, Requirement, Sample } from "./plugin.ts";
import type { JudgingContext, MetricChoice, MetricRegistry, Score } from "./types.ts";

/** How far, relative to a threshold, floating-point error can take a score that equals it. */
const ROUNDING_ERROR = 1e-12;

/** The installed metrics, or one that was made for the occasion. */
export type Scorer = Pick<MetricRegistry, "get" | "run">;

export function needsJudge(registry: MetricRegistry, choices: MetricChoice[]): boolean {
  return choices.some(({ name }) => registry.get(name)?.requires.includes("judge"));
}

/**
 * Scores one answer with all its metrics at once: one score per choice, in order. Never rejects. When the limit's
 * signal aborts, finished scores are kept and the rest are errored with its reason.
 */
export async function scoreSample(
  registry: Scorer,
  choices: MetricChoice[],
  sample: Sample,
  context: JudgingContext,
): Promise<Score[]> {
  const { signal } = context.limit;
  let stop = (): void => {};
  const stopped = new Promise<Fault>((resolve) => {
    stop = () => resolve(faultOfAbort(signal));
  });
  signal.addEventListener("abort", stop);
  try {
    return await Promise.all(choices.map((choice) => scoreOne(registry, choice, sample, context, stopped)));
  } finally {
    signal.removeEventListener("abort", stop);
  }
}

async function scoreOne(
  registry: Scorer,
  { name, label, options, threshold: chosenThreshold }: MetricChoice,
  sample: Sample,
  context: JudgingContext,
  stopped: Promise<Fault>,
): Promise<Score> {
  const { limit, judgeModel } = context;
  const metric = registry.get(name);
  const judged = metric?.requires.includes("judge");
  const session = judged && judgeModel ? openJudge(name, judgeModel, context) : undefined;

  async function run(): Promise<MetricResult | Fault> {
    if (limit.signal.aborted) return faultOfAbort(limit.signal);
    if (judged && !session) return noJudgeModel(name);
    try {
      for (const requirement of metric?.requires ?? []) demand(requirement, sample, options);
      return await registry.run(name, { sample, options, limit, judge: session?.judge ?? UNDECLARED_JUDGE });
    } catch (error) {
      return faultOf(name, error);
    } finally {
      await session?.settled();
    }
  }

  const ended = await Promise.race([stopped, run()]);
  const doubts = "warnings" in ended ? (ended.warnings ?? []) : [];
  for (const doubt of doubts) context.warn?.({ code: "METRIC_WARNING", message: `${name}: ${doubt}` });
  const threshold = chosenThreshold ?? metric?.defaultThreshold ?? 1;
  const { questions = 0, cacheHits = 0, usage = NO_USAGE } = session?.record ?? {};
  return {
    metric: name,
    label,
    metricVersion: metric?.version ?? null,
    threshold,
    step: null,
    judgeModel: questions > 0 && session ? session.record.modelName : null,
    usage,
    cached: questions > 0 && cacheHits === questions,
    ...statusOf(ended, threshold, session, limit.signal),
  };
}

function statusOf(
  ended: MetricResult | Fault,
  threshold: number,
  session: JudgeSession | undefined,
  signal: AbortSignal,
) {
  // The judge's failure outranks whatever the metric made of it, unless it only echoes the abort.
  const failure = session?.record.failure;
  const echoesAbort = signal.aborted && failure?.rawReply === null && ended instanceof Fault;
  if (failure && !echoesAbort) return errored(failure.fault, failure.rawReply);
  if (ended instanceof Fault) return errored(ended, null);
  if ("skipped" in ended) return { status: "SKIPPED", reason: ended.reason } as const;
  // The stored value is settled too, so that anyone who compares it with the threshold later agrees with `passed`.
  const value = Math.abs(ended.score - threshold) <= threshold * ROUNDING_ERROR ? threshold : ended.score;
  const { reason, verdicts = [], details = null } = ended;
  return { status: "SCORED", value, passed: value >= threshold, reason, verdicts, details } as const;
}

function errored({ code, message }: Fault, rawReply: string | null) {
  return { status: "ERRORED", error: { code, message }, rawReply } as const;
}

function demand(requirement: Requirement, sample: Sample, options: JsonObject): void {
  if (requirement === "context") selectContext(sample, options.source === "tools" ? "tools" : undefined);
  if (requirement === "output" && !sample.output.trim()) throw new MissingInput("The answer is empty.");
  if (requirement === "expectedOutput" && !sample.expectedOutput?.trim()) {
    throw new MissingInput("It has no expected output. Add one.");
  }
  if (requirement === "rubric" && !sample.rubric?.trim()) throw new MissingInput("It has no rubric. Add one.");
  if (requirement === "toolCalls" && !sample.toolCalls) {
    throw new MissingInput("The target does not report its tool calls. Set its tool calls path.");
  }
}

function faultOfAbort({ reason }: AbortSignal): Fault {
  return reason instanceof Fault ? reason : new Fault("CANCELLED", "The run was cancelled before this was scored.");
}

function noJudgeModel(metric: string): Fault {
  return new Fault("NO_JUDGE_MODEL", `${metric} needs a judge. Choose a judge model for the case or its suite.`);
}

async function undeclared(): Promise<never> {
  throw new Error('To use the judge, a metric must declare requires: ["judge"].');
}

const UNDECLARED_JUDGE: Judge = { classify: undeclared, rate: undeclared, embed: undeclared };
