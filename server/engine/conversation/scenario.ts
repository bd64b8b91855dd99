import type { HistoryMessage } from "../generation/history.ts";
import type { Prompt, ToolMock } from "../generation/types.ts";

/** All that the model that plays the user is told of a case. */
export interface SimulatedUser {
  goal: string;
  knows: string | null;
  persona: string | null;
  maxTurns: number;
}

/** What happens in a case, apart from what is expected of it. With no turns and no user, it is one question. */
export interface Scenario extends Pick<Prompt, "variables" | "toolResults"> {
  /** The one question, or a simulated user's opening line. Empty when there is neither. */
  input: string;
  history: HistoryMessage[];
  turns: { input: string }[];
  user: SimulatedUser | null;
  toolMocks: ToolMock[];
}

export function isConversation({ turns, user }: Pick<Scenario, "turns" | "user">): boolean {
  return turns.length > 0 || user !== null;
}

export function mostTurnsOf({ turns, user }: Pick<Scenario, "turns" | "user">): number {
  return user?.maxTurns ?? Math.max(turns.length, 1);
}

/** The user's messages that are written down beforehand. */
export function scriptOf({ input, turns }: Pick<Scenario, "input" | "turns">): string[] {
  return input ? [input] : turns.map((turn) => turn.input);
}
