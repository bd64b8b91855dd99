import type { FieldIssue } from "../../platform/core/errors.ts";
import type { FaultInfo } from "../../platform/core/fault.ts";
import type { Json, JsonObject } from "../../platform/core/json.ts";
import type { TimeLimit } from "../../platform/core/time-limit.ts";
import type { Usage } from "../../platform/core/usage.ts";
import type { Warn } from "../../platform/core/warning.ts";
import type { Chat, Embed, ModelSettings } from "../providers/types.ts";
import type { Judge, MetricResult, Requirement, Sample, Verdict } from "./plugin.ts";

/** An installed metric, as the APIs list it. */
export interface MetricInfo {
  name: string;
  version: string;
  description: string;
  defaultThreshold: number;
  builtIn: boolean;
  requires: Requirement[];
  /** A JSON Schema. Null when the metric takes no options. */
  optionsSchema: JsonObject | null;
}

/** One call of one metric, in whichever process it lives. */
export interface MetricCall {
  sample: Sample;
  options: JsonObject;
  judge: Judge;
  limit: TimeLimit;
}

/** Resolves with a valid result, or rejects with a `Fault` or with `limit.signal.reason`. */
export type RunMetric = (call: MetricCall) => Promise<MetricResult>;

/** A metric as a case, suite or test step selects it. */
export interface MetricChoice {
  name: string;
  /** Tells apart several uses of one metric. */
  label: string | null;
  /** Null means the metric's default. */
  threshold: number | null;
  options: JsonObject;
}

/** One metric's result for one answer. */
export type Score = {
  metric: string;
  label: string | null;
  /** Null when the metric is no longer installed. */
  metricVersion: string | null;
  threshold: number;
  /** The workflow test step that asked for this score, if one did. */
  step: string | null;
  /** The turn of a conversation that was scored, counted from 1. Left out when the whole case was. */
  turn?: number;
  /** The judge's model, as its server names it. Null when no judge was asked. */
  judgeModel: string | null;
  usage: Usage;
  /** Whether every verdict came from the cache. */
  cached: boolean;
} & (
  | { status: "SCORED"; value: number; passed: boolean; reason: string; verdicts: Verdict[]; details: Json }
  | { status: "SKIPPED"; reason: string }
  | { status: "ERRORED"; error: FaultInfo; rawReply: string | null }
);

/** Validated judge replies, by a digest of the model, its parameters and the request. */
export interface VerdictCache {
  get(key: string): Promise<Json | undefined>;
  set(key: string, reply: Json): void;
}

/** What scoring needs from the outside, for one answer. */
export interface JudgingContext {
  limit: TimeLimit;
  chat: Chat;
  embed: Embed;
  judgeModel: ModelSettings | null;
  cache: VerdictCache | null;
  /** Left out where there is no run to report to. */
  warn?: Warn;
}

export interface MetricRegistry {
  list(): MetricInfo[];
  get(name: string): MetricInfo | undefined;
  /** What is wrong with a choice, with fields relative to it. Cheap enough to call for every imported case. */
  checkChoice(choice: MetricChoice): FieldIssue[];
  /** For `scoreSample`, which is how everything else scores. */
  run(name: string, call: MetricCall): Promise<MetricResult>;
  /** Stops the plugins' processes. */
  close(): Promise<void>;
}
