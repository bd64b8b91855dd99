import type { FaultInfo } from "../../../platform/core/fault.ts";
import type { JsonObject } from "../../../platform/core/json.ts";
import type { Description } from "../../judging/metric.ts";
import type { Judge, MetricResult, Sample } from "../../judging/plugin.ts";

/** A thread loads one plugin file, says `loaded`, and then works on one `score` at a time. */
export type ToThread =
  | { type: "score"; metric: string; sample: Sample; options: JsonObject }
  | { type: "answered"; id: number; answer: unknown }
  | { type: "unanswered"; id: number; fault: FaultInfo }
  | { type: "abort" };

export type FromThread =
  | { type: "loaded"; metrics: Description[] }
  | { type: "ask"; id: number; method: keyof Judge; question: unknown }
  | { type: "scored"; result: MetricResult }
  | { type: "failed"; fault: FaultInfo };
