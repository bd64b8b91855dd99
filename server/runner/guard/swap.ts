import { isDeepStrictEqual } from "node:util";
import type { WireFormat } from "../../engine/providers/formats/types.ts";
import type { JsonObject } from "../../platform/core/json.ts";
import type { ModelSwap } from "./types.ts";

/** What makes the request the agent's own. */
const KEPT = new Set(["messages", "input", "tools", "stream", "stream_options"]);

/** The request for another model. That model's parameters win over the agent's, and one set to null is removed. */
export function swapped(request: JsonObject, swap: ModelSwap | null, format: WireFormat): JsonObject {
  if (!swap) return request;
  const given = swap.server?.parameters ?? {};
  const written = (parameters: JsonObject) =>
    format.writeBody({ model: swap.model, messages: [], tools: [], output: null, parameters, stream: false });
  // The format spells the parameters its own way, but also adds defaults, which must not replace the agent's choices.
  const defaults = written({});
  const parameters = Object.entries(written(given)).filter(
    ([name, value]) => !KEPT.has(name) && (name in given || !isDeepStrictEqual(value, defaults[name])),
  );
  const merged = Object.entries({ ...request, ...Object.fromEntries(parameters), model: swap.model });
  return Object.fromEntries(merged.filter(([name]) => KEPT.has(name) || given[name] !== null));
}
