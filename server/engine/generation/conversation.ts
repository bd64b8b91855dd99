import type { Usage } from "../../platform/core/usage.ts";
import type { ToolCall } from "../judging/plugin.ts";

/** Every way in which a conversation can end, and what each means. */
export const ENDINGS = {
  SCRIPT_FINISHED: "Every scripted turn was answered.",
  USER_FINISHED: "The simulated user had nothing more to ask.",
  USER_GAVE_UP: "The simulated user saw no way to its goal.",
  MAX_TURNS: "The simulated user had used all its turns.",
  STEP_FAILED: "A workflow's test step did not pass.",
  AGENT_ERROR: "The target ended a turn in a fault.",
  USER_ERROR: "The simulated user's model failed, which says nothing about the target.",
} as const;

export type ConversationEnding = keyof typeof ENDINGS;

/** One message of the user, and what the target did with it. */
export interface TurnResult {
  input: string;
  /** Null when the target ended in a fault. */
  output: string | null;
  /** Null when unknown, which is not the same as none. */
  toolCalls: ToolCall[] | null;
  retrievedContext: string[] | null;
  statusCode: number | null;
  latencyMs: number;
  usage: Usage;
}

/** What the user does next. With both a message and an ending, the target answers before the conversation ends. */
export type UserMove =
  { message: string; ending: ConversationEnding | null } | { message: null; ending: ConversationEnding };

/** How far a conversation has got. Any worker can take it up from here. */
export interface Conversation {
  turns: TurnResult[];
  /** A simulated user's move that has been paid for and not yet answered. */
  pendingMove: UserMove | null;
  /** Null until it has ended. */
  ending: ConversationEnding | null;
  /** The simulated user's, which is no part of the target's. */
  userUsage: Usage;
}
