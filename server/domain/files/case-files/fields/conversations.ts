import { isJsonObject, type Json, type JsonObject } from "../../../../platform/core/json.ts";
import { asList, asMetric, asToolCall, BadValue, decoded } from "./values.ts";

/** Other files use the names `turns` and `user` for counts, chat logs and people, which stay beside the case. */
export const HAS_OWN_SHAPE: Record<string, (value: Json) => boolean> = {
  turns: (value) => [decoded(value)].flat().some((turn) => isJsonObject(turn) && "input" in turn),
  user(value) {
    const user = decoded(value);
    return isJsonObject(user) && ["goal", "knows", "persona", "maxTurns"].some((field) => field in user);
  },
};

/** A turn names its metrics and tool calls in any way that a case can. */
export function asTurns(value: Json): Json[] {
  return asObjects(value, '{"input": "Hello."}').map((turn) => {
    if (!isJsonObject(turn)) return { input: turn };
    const read: JsonObject = { ...turn };
    if (turn.metrics) read.metrics = asList(turn.metrics, /[,;\n]/).map(asMetric);
    if (turn.expectedToolCalls) read.expectedToolCalls = asList(turn.expectedToolCalls, /[,;\n]/).map(asToolCall);
    return read;
  });
}

export function asToolMocks(value: Json): Json[] {
  return asObjects(value, '{"tool": "find_order", "result": "Shipped."}');
}

function asObjects(value: Json, example: string): Json[] {
  const list = decoded(value);
  if (Array.isArray(list)) return list;
  throw new BadValue(`Must be a JSON list, such as [${example}].`);
}
