import type { FaultInfo } from "../../../platform/core/fault.ts";
import type { JsonObject } from "../../../platform/core/json.ts";
import type { Sample } from "../../judging/plugin.ts";

/** A host loads one plugin file, says `loaded`, and then works on one `score` at a time. */
export type ToHost =
  | { type: "score"; metric: string; sample: Sample; options: JsonObject }
  | { type: "answered"; id: number; answer: unknown }
  | { type: "unanswered"; id: number; fault: FaultInfo }
  | { type: "abort" };

/** `memory` is the process's resident size, in bytes. After `crashed` it exits. */
export type FromHost =
  | { type: "loaded"; metrics: unknown[] }
  | { type: "ask"; id: number; method: string; question: unknown }
  | { type: "scored"; result: unknown; memory: number }
  | { type: "failed"; fault: FaultInfo; memory: number }
  | { type: "crashed"; why: string };
