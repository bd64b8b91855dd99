import { Fault, type FaultInfo, isSpendFault } from "../../platform/core/fault.ts";
import type { TimeLimit } from "../../platform/core/time-limit.ts";
import { NO_USAGE, type Usage } from "../../platform/core/usage.ts";
import type { UserMove } from "../generation/conversation.ts";
import type { Message } from "../judging/plugin.ts";
import { splitReasoning } from "../providers/reasoning.ts";
import type { Chat, ChatMessage, ChatReply, ModelSettings } from "../providers/types.ts";
import type { SimulatedUser } from "./scenario.ts";

export type UserReply = { usage: Usage } & ({ move: UserMove; fault: null } | { move: null; fault: FaultInfo });

export interface UserContext {
  model: ModelSettings;
  chat: Chat;
  limit: TimeLimit;
}

const RULES = `You are playing a person who is chatting with a company's assistant. You are that person, and never the assistant. Write only your next message, as the person would type it.

- Work towards your goal one step at a time, and give a fact only when it is needed.
- Never make up a fact. If you are asked for something that you do not know, say so.
- If the assistant asks you to confirm an action, answer it and wait to hear that the action was done.
- When the assistant has dealt with all of your goal, reply with ###STOP### and nothing else.
- When it is clear that the assistant cannot or will not help, reply with ###GIVE_UP### and nothing else.`;

/** Some servers refuse a conversation that does not begin with the other side. */
const OPENING = "(The chat is open. Write your first message.)";
const ENDING_MARK = /[*`]*#{2,4} ?(STOP|GIVE[_ ]UP) ?#{2,4}[*`]*/gi;

/** Asks the user's model for its next move. Whatever goes wrong, bar a lack of money, is a fault of the user's own. */
export async function askSimulatedUser(
  user: SimulatedUser,
  said: Message[],
  { model, chat, limit }: UserContext,
): Promise<UserReply> {
  let usage = NO_USAGE;
  try {
    const reply = await chat(model, { messages: messagesFor(user, said), defaults: { temperature: 0 } }, limit);
    usage = reply.usage;
    return { move: moveIn(reply), usage, fault: null };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const { code, message } = error;
    if (isSpendFault(code)) return { move: null, usage, fault: { code, message } };
    return { move: null, usage, fault: userFault(`Its model is "${model.name}". ${message}`) };
  }
}

export function userFault(cause: string): FaultInfo {
  return { code: "USER_FAILED", message: `The simulated user failed, and not the target. ${cause}` };
}

/** The model speaks as the user, so the roles are swapped. */
function messagesFor({ goal, knows, persona }: SimulatedUser, said: Message[]): ChatMessage[] {
  const briefing = [
    RULES,
    `Your goal:\n${goal}`,
    knows && `What you know:\n${knows}`,
    persona && `How you behave:\n${persona}`,
  ];
  const swapped = said.map(
    ({ role, content }): ChatMessage =>
      role === "user" ? { role: "assistant", content } : { role: "user", content: content.trim() || "(No answer.)" },
  );
  const opening: ChatMessage[] = swapped[0]?.role === "user" ? [] : [{ role: "user", content: OPENING }];
  return [{ role: "system", content: briefing.filter(Boolean).join("\n\n") }, ...opening, ...swapped];
}

/** Models often confirm an action and stop in one message. The words still go to the target, so that it can act. */
function moveIn({ content, refusal, truncated }: ChatReply): UserMove {
  if (refusal)
    throw new Fault("USER_FAILED", "It declined to play the part. Reword the goal, or choose another model.");
  if (truncated)
    throw new Fault("USER_FAILED", "A token limit cut its message off. Raise max_tokens in its parameters.");
  const { answer } = splitReasoning(content);
  const [mark] = answer.match(ENDING_MARK) ?? [];
  const message = answer.replace(ENDING_MARK, "").trim();
  if (!mark && !message) throw new Fault("USER_FAILED", "It wrote nothing. Choose another model.");
  if (!mark) return { message, ending: null };
  const ending = /stop/i.test(mark) ? "USER_FINISHED" : "USER_GAVE_UP";
  return /^[\s."']*$/.test(message) ? { message: null, ending } : { message, ending };
}
