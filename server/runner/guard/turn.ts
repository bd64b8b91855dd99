import { assistantTurn } from "../../engine/generation/model-turn.ts";
import { textIn } from "../../engine/providers/formats/fields.ts";
import type { AssistantMessage } from "../../engine/providers/formats/types.ts";
import { hasToolCallAsText, toolCallAsText } from "../../engine/providers/text-calls.ts";
import { Fault } from "../../platform/core/fault.ts";
import type { Allows } from "./allowed.ts";
import { resultText } from "./dialects/parts.ts";
import type { Dialect } from "./dialects/types.ts";
import type { Withheld } from "./history.ts";
import { recordCall, recordCannedResult, recordOtherCall, recordResults, recordWords } from "./record.ts";
import { type HeldReply, release, requireUnderstood } from "./reply.ts";
import type { Session } from "./session.ts";

/** Records a reply, and answers the calls that are withheld. `text` is null when nothing in it is for the agent. */
export function takeTurn(
  reply: HeldReply,
  dialect: Dialect,
  allows: Allows,
  { record, prompt }: Session,
): { text: string | null; turn: AssistantMessage; results: Withheld["results"] } {
  const { toolCalls } = reply;
  const others = dialect.otherCallsIn(reply.native.items);
  const blocked = toolCalls.filter(({ name }) => !allows(name));
  const isForAgent =
    blocked.length === 0 || blocked.length < toolCalls.length || others.some((call) => call.awaitsAgent);
  const offered = new Set(record.tools.map(({ name }) => name).filter((name) => !allows(name)));

  recordWords(record, reply);
  let text: string | null;
  try {
    requireUnderstood(reply, dialect, allows);
    if (reply.truncated && toolCalls.length > 0) throw cutOff("in the middle of its tool calls");
    // Some frameworks parse calls out of text, and run them.
    if (hasToolCallAsText(reply.content, offered)) throw toolCallAsText(textIn(reply.body.model));
    text = isForAgent ? release(reply, dialect, allows) : null;
  } catch (error) {
    for (const call of toolCalls) recordCall(record, call, false);
    throw error;
  }
  for (const call of others) recordOtherCall(record, call, true);
  recordResults(
    record,
    others.flatMap(({ id, result }) => (result === undefined ? [] : { id, content: resultText(result) })),
  );
  for (const call of toolCalls) recordCall(record, call, allows(call.name));

  const results = blocked.map((call) => ({
    role: "tool" as const,
    toolCallId: call.id,
    content: recordCannedResult(record, call, prompt),
  }));
  return { text, turn: assistantTurn(reply), results };
}

export function cutOff(where: string): Fault {
  return new Fault(
    "TRUNCATED",
    `A token limit cut off the model's reply ${where}. Raise the limit that the agent sets.`,
  );
}
