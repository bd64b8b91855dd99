import type { FaultInfo } from "../../platform/core/fault.ts";
import { LIMITS } from "../../platform/core/limits.ts";
import { addUsage } from "../../platform/core/usage.ts";
import type { ConversationEnding, UserMove } from "../generation/conversation.ts";
import { textOnly } from "../generation/history.ts";
import type { Answer, Generated, Prompt } from "../generation/types.ts";
import type { Message } from "../judging/plugin.ts";
import {
  type ConversationSoFar,
  failedStepOf,
  finished,
  messagesOf,
  newConversation,
  withChanges,
  withTurn,
} from "./progress.ts";
import { firstPrompt, nextPrompt } from "./prompt.ts";
import { isConversation, mostTurnsOf, type Scenario, type SimulatedUser, scriptOf } from "./scenario.ts";
import { type UserReply, userFault } from "./simulated-user.ts";

/** What a conversation needs from the outside. */
export interface Parties {
  askTarget(prompt: Prompt): Promise<Generated>;
  /** `said` is all that the user and the target have said to each other. */
  askUser(user: SimulatedUser, said: Message[]): Promise<UserReply>;
  /** Resolves once a crash can no longer lose the conversation so far. */
  save(soFar: Answer): Promise<void>;
}

const TOO_LONG: FaultInfo = {
  code: "CONVERSATION_TOO_LONG",
  message: `The conversation grew past ${LIMITS.conversationLength.toLocaleString("en")} characters. Check for answers or tool results of runaway size, or give it fewer turns.`,
};

const NEVER_SPOKE = userFault("It ended the conversation before it had said anything. Give the case an opening line.");

/** Plays a case to its end, going on from `stored` if an earlier attempt got that far. The caller stores the end. */
export async function converse(scenario: Scenario, stored: Answer | null, parties: Parties): Promise<Generated> {
  if (!isConversation(scenario)) return parties.askTarget(firstPrompt(scenario, scenario.input));

  let soFar = stored?.conversation ? { ...stored, conversation: stored.conversation } : newConversation();
  const end = (ending: ConversationEnding, fault: FaultInfo | null = null): Generated => ({
    answer: fault ? withChanges(soFar, { ending }) : finished(soFar, ending),
    fault,
  });

  while (true) {
    const move = soFar.conversation.pendingMove ?? scriptedMove(scenario, soFar);
    if (move) {
      const hasBegun = soFar.conversation.turns.length > 0;
      if (move.message === null) return hasBegun ? end(move.ending) : end("USER_ERROR", NEVER_SPOKE);
      const { answer, fault } = await parties.askTarget(nextPrompt(scenario, move.message, soFar));
      soFar = withTurn(soFar, move.message, answer);
      if (fault) return end("AGENT_ERROR", fault);
      if (failedStepOf(answer)) return end("STEP_FAILED");
      if (JSON.stringify(soFar).length > LIMITS.conversationLength) return end("AGENT_ERROR", TOO_LONG);
      if (move.ending) return end(move.ending);
      if (soFar.conversation.turns.length >= mostTurnsOf(scenario)) return end("MAX_TURNS");
    } else if (scenario.user) {
      const { move: pendingMove, usage, fault } = await parties.askUser(scenario.user, saidSoFar(scenario, soFar));
      soFar = withChanges(soFar, { pendingMove, userUsage: addUsage(soFar.conversation.userUsage, usage) });
      if (fault) return end("USER_ERROR", fault);
    } else {
      return end("SCRIPT_FINISHED");
    }
    await parties.save(soFar);
  }
}

function scriptedMove(scenario: Scenario, { conversation: { turns } }: ConversationSoFar): UserMove | null {
  const message = scriptOf(scenario)[turns.length];
  if (message === undefined) return null;
  return { message, ending: turns.length + 1 === scenario.turns.length ? "SCRIPT_FINISHED" : null };
}

function saidSoFar({ history }: Scenario, { conversation }: ConversationSoFar): Message[] {
  return [...textOnly(history).filter(({ role }) => role !== "system"), ...messagesOf(conversation.turns)];
}
