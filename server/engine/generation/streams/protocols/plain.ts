import { valueAt } from "../../../../platform/core/json-path.ts";
import type { Meaning, Protocol, Role, StreamEvent } from "./types.ts";

/** Each is matched against an event's name, and against the `type` and `event` in its data. */
const FINISHED = /^(?:done|end|finish|message_stop|response\.completed|run_finished)$/i;
const FAILED = /^(?:error|failed|abort(?:ed)?|cancell?ed|response\.(?:failed|incomplete)|run_error)$/i;
const REASONING = /(?:^|[^a-z])(?:reasoning|thinking|think|thoughts?)(?:[^a-z]|$)/i;
const ASIDE = /(?:^|[^a-z])(?:tool|function[_-]?call)|^(?:ping|heartbeat|keep-?alive|status|progress|metadata)$/i;

/** Where servers put a model's finish reason when they pass it on. */
const FINISH_REASONS = [
  "choices.0.finish_reason",
  "candidates.0.finishReason",
  "finish_reason",
  "finishReason",
  "stop_reason",
  "done_reason",
];

/** A stream of an agent's own design, and the conventions that every protocol shares. */
export const plain: Protocol = {
  endsWith: '"data: [DONE]" and a blank line',
  recognizes: () => true,
  read(event): Meaning {
    const { name, type, fields, json } = event;
    const names = [name, type, typeof fields.event === "string" ? fields.event : ""];
    const isNamed = (pattern: RegExp) => names.some((each) => pattern.test(each));
    const isEnd = isDoneMarker(event) || isNamed(FINISHED);

    let role: Role = isEnd ? "repeat" : "piece";
    if (isNamed(REASONING)) role = "reasoning";
    else if (isNamed(ASIDE) || isDoneMarker(event) || isOthersMessage(event)) role = "aside";
    return {
      role,
      finishReason: FINISH_REASONS.map((path) => valueAt(json, path)).find(Boolean),
      failed: Boolean(fields.error) || isNamed(FAILED) || (isEnd && FAILED.test(String(fields.status))),
      // Ollama's way. A step of the agent may say the same of itself, so more can follow.
      end: isEnd ? "final" : fields.done === true && role === "piece" ? "provisional" : undefined,
    };
  },
};

export function isDoneMarker({ data }: StreamEvent): boolean {
  return data.trim() === "[DONE]";
}

/** Whether the event shows that its stream has an end to wait for, though the format needs none. */
export function promisesEnd({ type, fields }: StreamEvent): boolean {
  return fields.done === false || type === "start";
}

function isOthersMessage({ fields: { role } }: StreamEvent): boolean {
  return role === "user" || role === "system" || role === "tool";
}
