/** `proofrun/plugin`: everything that a metric, built in or not, is written against. */
import type { z } from "zod";
import type { Json, JsonObject } from "../../platform/core/json.ts";
import type { Usage } from "../../platform/core/usage.ts";
import type { Passage } from "./passages.ts";
import type { TranscriptEntry } from "./transcript.ts";

export { z } from "zod";
export { includesJson } from "../../platform/core/json.ts";
export { contextSource, MissingInput, selectContext } from "./context.ts";
export { nearMiss } from "./near-miss.ts";
export { conversationThrough, type Passage, scoredTurns, type TurnPassages } from "./passages.ts";
export { explain, quote, share } from "./reasons.ts";
export { splitSentences } from "./sentences.ts";
export { type ToolExchange, toolExchanges } from "./transcript.ts";
export type { Json, JsonObject, TranscriptEntry, Usage };

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface ToolCall {
  name: string;
  /** The parsed arguments, or the text as it was written when that is not JSON. */
  arguments: Json;
  /** The team member or workflow step that made the call. */
  agent?: string;
  /** True when the guard let the call through to an agent in code, so that the tool really ran. */
  executed?: boolean;
}

/** A tool that the target offers its model. */
export interface Tool {
  name: string;
  /** A JSON Schema of its arguments. Null accepts any. */
  parameters: JsonObject | null;
  /** The agent that has it, where that is known. */
  agent?: string;
}

export interface ExpectedToolCall {
  name: string;
  /** Null accepts any arguments. */
  arguments: JsonObject | null;
}

/** One message of the user, and the target's answer to it. */
export interface Turn {
  input: string;
  output: string;
  /** Null when unknown, which is not the same as none. */
  toolCalls: ToolCall[] | null;
}

/** One answer or a whole conversation, with what was asked and what was expected. */
export interface Sample {
  /** Of a whole conversation, all the user's messages, with a blank line between them. */
  input: string;
  /** What was said before `input`. Tool calls and their results are in `transcript`. */
  history: Message[];
  /** Of a whole conversation, all the answers, with a blank line between them. */
  output: string;
  /** The turn that is scored, counted from 1. Null when the whole case is. */
  turn: number | null;
  /** Up to and including what is scored. A case of one question has one turn. */
  turns: Turn[];
  /** All that was said and done up to and including what is scored, from the case's history on. */
  transcript: TranscriptEntry[];
  /** What the simulated user wants. Null when there is none. */
  userGoal: string | null;
  variables: JsonObject;
  metadata: JsonObject;
  expectedOutput: string | null;
  /** The case's reference facts. */
  context: string[];
  /** What the target says that it retrieved. Null when it does not say. */
  retrievedContext: string[] | null;
  rubric: string | null;
  /** Null when unknown, which is not the same as none. */
  toolCalls: ToolCall[] | null;
  expectedToolCalls: ExpectedToolCall[];
  /** The names of all the tools that the target has. Left out when it may have others. */
  knownTools?: string[];
  /** Those of its tools whose schemas are known, from its definition or from what the guard saw. */
  tools: Tool[];
  statusCode: number | null;
  expectedStatus: number | null;
  latencyMs: number;
  usage: Usage;
}

/** What the judge said about one item. */
export interface Verdict<Label extends string = string> {
  /** The item, word for word. */
  text: string;
  verdict: Label;
  reason: string;
  /** Whether this verdict lowered the score. */
  faulted: boolean;
}

/** Text for the judge to read, by name. Blank and null entries are left out. */
export type Material = Record<string, string | string[] | Passage[] | null>;

export interface RatingQuestion {
  /** What to decide. The judge obeys this, so the text being judged belongs in `material`. */
  instructions: string;
  material?: Material;
}

export interface ItemsQuestion<Label extends string = string> extends RatingQuestion {
  /** Each verdict that the judge may give, with its definition. */
  verdicts: Record<Label, string>;
  /** The verdicts that count against an item. */
  faults: NoInfer<Label>[];
  items: string[];
}

export interface Rating {
  /** A whole number from 0 to 10. */
  score: number;
  reason: string;
}

/**
 * Asks the judge model, with delimiting, validation, re-asking and caching done. Once a question has failed, the
 * score is errored, even if the metric catches the rejection.
 */
export interface Judge {
  /** Exactly one verdict per item, in the items' order. */
  classify<Label extends string, Items extends string[] | [string]>(
    question: ItemsQuestion<Label> & { items: Items },
  ): Promise<{ [Index in keyof Items]: Verdict<Label> }>;
  rate(question: RatingQuestion): Promise<Rating>;
  /** One vector for each text, from the judge's server. `model` names an embedding model there, in place of the judge. */
  embed(request: { texts: string[]; model?: string }): Promise<number[][]>;
}

export const REQUIREMENTS = ["judge", "output", "context", "expectedOutput", "rubric", "toolCalls"] as const;

/** Something without which a metric is not called and its score is errored. */
export type Requirement = (typeof REQUIREMENTS)[number];

export interface MetricInput<Options = JsonObject> extends Sample {
  options: Options;
  /** Usable by a metric that requires "judge". */
  judge: Judge;
  /** Aborts when the score is no longer wanted. */
  signal: AbortSignal;
}

export interface Scored {
  /** From 0 to 1, where 1 is best. */
  score: number;
  reason: string;
  verdicts?: Verdict[];
  details?: Json;
  /** Doubts that leave the score as it is. A run reports equal ones once, so leave out what differs between cases. */
  warnings?: string[];
}

/** The metric does not apply to this case, which neither passes nor fails it. */
export interface Skipped {
  skipped: true;
  reason: string;
}

export type MetricResult = Scored | Skipped;

export interface Metric<Options = unknown> {
  /** Letters, digits, `_` and `-`, starting with a letter. */
  name: string;
  /** Stored with each score. Change it when scores stop being comparable with earlier ones. */
  version: string;
  description: string;
  defaultThreshold: number;
  requires?: Requirement[];
  /** A metric with no schema takes no options. */
  options?: z.ZodType<Options>;
  /**
   * How long `score` may take, not counting the judge. Outside plugins get 30 seconds unless they say otherwise.
   * A built-in metric that sets this runs in a child process as they do, where it can be stopped.
   */
  timeoutSeconds?: number;
  /** How large its process may grow during a score, 1024 unless it says otherwise. */
  memoryMebibytes?: number;
  score(input: MetricInput<Options>): MetricResult | Promise<MetricResult>;
}

/** Gives a metric its types, with `options` inferred from its schema. */
export function defineMetric<Options = JsonObject>(metric: Metric<Options>): Metric<Options> {
  return metric;
}
