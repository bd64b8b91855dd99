/** Every way in which a result can mean less than it seems to, and what each means. None changes a verdict. */
export const WARNING_CODES = {
  EXPECTATION_UNSCORED: "A case expects something that none of its metrics checks.",
  UNKNOWN_TOOL: "A case or a metric names a tool that the target does not have.",
  NOT_SENT: "A case has history or canned results that the target's body template never sends.",
  EMPTY_EXPECTED_CALLS: "An empty list of expected tool calls checks nothing.",
  THRESHOLD_IS_PERCENT: "A pass threshold looks like a fraction, but is read as a percentage.",
  SAMPLED: "Only a sample of the cases ran.",
  PARAMETER_NOT_SENT: "A model's server refused one of its parameters, so the model was asked without it.",
  REPLY_REGENERATED: "A model's server rejected a tool call that the model wrote, so the model was asked again.",
  NO_MODEL_CALL_SEEN: "A guarded agent answered without a model call that the guard saw.",
  STREAM_END_ASSUMED: "An agent's lines of JSON have no end marker, so they may have been cut short.",
  OUT_OF_TURNS: "A simulated user ran out of turns before it ended the conversation.",
  METRIC_VERSION_CHANGED: "Evidence was scored by another version of a metric than the one that is installed.",
  METRIC_WARNING: "A metric had a doubt about its own score.",
  NO_CONTENT: "An app's traces hold no messages.",
  CONTENT_CUT: "A limit of an app's tracing cut some of a trace's messages off.",
  CONVERSATION_GUESSED: "A trace holds several exchanges with models, and does not say which is the user's.",
} as const;

export type WarningCode = keyof typeof WARNING_CODES;

/**
 * The message says what to do, and holds no secret. A run reports equal warnings once, with a count of the cases, so
 * the message leaves out what differs from case to case, such as the case's name or its answer.
 */
export interface Warning {
  code: WarningCode;
  message: string;
}

export type Warn = (warning: Warning) => void;

const MOST_WARNINGS = 20;
const MESSAGE_LENGTH = 1000;

/** Each warning once, in a list that is small enough to keep with every case run. */
export function distinctWarnings(warnings: Warning[]): Warning[] {
  const distinct = new Map<string, Warning>();
  for (const { code, message } of warnings) {
    const shortened = message.slice(0, MESSAGE_LENGTH);
    if (distinct.size < MOST_WARNINGS) distinct.set(`${code} ${shortened}`, { code, message: shortened });
  }
  return [...distinct.values()];
}
