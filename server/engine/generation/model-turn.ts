import { Fault } from "../../platform/core/fault.ts";
import type { Json } from "../../platform/core/json.ts";
import { addUsage } from "../../platform/core/usage.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";
import type { AssistantMessage } from "../providers/formats/types.ts";
import { splitReasoning } from "../providers/reasoning.ts";
import { hasToolCallAsText, toolCallAsText } from "../providers/text-calls.ts";
import { namesOf } from "../providers/tool-names.ts";
import type { ChatMessage, ChatReply, ChatRequest, ChatToolCall, ModelSettings } from "../providers/types.ts";
import type { Frame } from "./frame.ts";
import { chatMessagesOf } from "./history.ts";
import { fillInstructions } from "./template.ts";
import { record } from "./trail.ts";
import type { Prompt } from "./types.ts";

/** One reply of an agent or a leader, without its reasoning. */
export type Turn = Pick<ChatReply, "content" | "toolCalls" | "truncated" | "native"> & { reasoned: boolean };

/** A model that has fallen into a loop can write thousands of calls in one reply. */
const CALLS_PER_TURN = 128;

/** The messages that open a conversation. `briefing` is Proofrun's own addition to the instructions. */
export function openingMessages(instructions: string | null, prompt: Prompt, briefing?: string): ChatMessage[] {
  const system = [instructions && fillInstructions(instructions, prompt), briefing].filter(Boolean).join("\n\n");
  const conversation: ChatMessage[] = [...chatMessagesOf(prompt.history), { role: "user", content: prompt.input }];
  return system ? [{ role: "system", content: system }, ...conversation] : conversation;
}

/** Calls the model, and records what it thought, said and cost. */
export async function takeTurn(model: ModelSettings, request: ChatRequest, frame: Frame): Promise<Turn> {
  const reply = await frame.context.chat(model, request, frame.context.limit);
  frame.trail.usage = addUsage(frame.trail.usage, reply.usage);
  const { answer, reasoning } = splitReasoning(reply.content);
  const thoughts = [reply.reasoning, reasoning].filter(Boolean).join("\n\n");
  // An agent that declines has answered, and the metrics decide whether it was right to.
  const content = answer.trim() ? answer : (reply.refusal ?? "");
  record(frame, "REASONING", thoughts);
  record(frame, "MESSAGE", content);
  if (reply.toolCalls.length > CALLS_PER_TURN) {
    throw new Fault(
      "STEP_LIMIT",
      `"${frame.speaker}" made ${reply.toolCalls.length} calls in one reply, and the limit is ${CALLS_PER_TURN}. Check its instructions and its model.`,
    );
  }
  const { toolCalls, truncated, native } = reply;
  // A server that misses the end of the reasoning leaves the call in there, and the reply empty.
  const written = content || toolCalls.length > 0 || truncated ? content : thoughts;
  if (hasToolCallAsText(written, namesOf(request.tools ?? []))) throw toolCallAsText(frame.speaker);
  return { content, toolCalls, truncated, native, reasoned: thoughts !== "" };
}

export function requireWhole(turn: Turn, frame: Frame): void {
  if (!turn.truncated) return;
  const when = turn.reasoned && !turn.content && turn.toolCalls.length === 0 ? " while it was still reasoning" : "";
  throw new Fault(
    "TRUNCATED",
    `The reply of "${frame.speaker}" was cut off by a token limit${when}. Raise max_tokens in the model's parameters, or use a model with a larger context.`,
  );
}

export function finalAnswer(turn: Turn, frame: Frame): string {
  requireWhole(turn, frame);
  if (turn.content) return turn.content;
  const gave = turn.reasoned ? "reasoning but no answer" : "no answer";
  throw new Fault("NO_OUTPUT", `"${frame.speaker}" finished with ${gave}. Check its instructions and its model.`);
}

/** Undefined when the model wrote something that is not JSON. Some servers write nothing for no arguments. */
export function argumentsOf(call: ChatToolCall): Json | undefined {
  return call.arguments.trim() ? parseJson(call.arguments) : {};
}

/** A reply as a message for the next request. */
export function assistantTurn({ content, toolCalls, native }: Omit<Turn, "reasoned">): AssistantMessage {
  // Servers parse the arguments in earlier messages, and refuse the request if they cannot.
  const calls = toolCalls.map((call) =>
    parseJson(call.arguments) === undefined ? { ...call, arguments: "{}" } : call,
  );
  return { role: "assistant", content, toolCalls: calls, native };
}

/** The turn and the result of each of its calls, as messages for the next request. */
export function withResults(turn: Turn, results: string[]): ChatMessage[] {
  return [
    assistantTurn(turn),
    ...turn.toolCalls.map(
      ({ id }, index): ChatMessage => ({ role: "tool", toolCallId: id, content: results[index] ?? "" }),
    ),
  ];
}
