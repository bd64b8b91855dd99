import { Fault } from "../../platform/core/fault.ts";
import { LIMITS } from "../../platform/core/limits.ts";
import type { Message, Sample } from "./plugin.ts";
import { TOOLS_ARE_OFF, type TranscriptEntry, toolExchanges } from "./transcript.ts";

/** The judge gets each passage in a tag of its own, so a tool's result cannot pose as a call or as a message. */
export interface Passage {
  role: Message["role"] | "tool_call" | "tool_result" | "tool_error" | "not_run" | "unknown";
  content: string;
}

/** One turn, as material for a judge. */
export interface TurnPassages {
  /** All that came before it, from the case's history on. */
  earlier: Passage[];
  input: string;
  /** Its tool calls, each followed by its result. */
  actions: Passage[];
  output: string;
}

type Told = Pick<Sample, "history" | "turn" | "turns" | "transcript">;

const UNKNOWN_RESULT: Passage = { role: "unknown", content: "The result of this call was not recorded." };
const UNKNOWN_CALLS: Passage = {
  role: "unknown",
  content: "Tool calls may have been made here that were not recorded.",
};

/** The turns that are being scored. Nothing is ever left out to save room: a transcript that is too long throws. */
export function scoredTurns({ history, turn, turns, transcript }: Told): TurnPassages[] {
  const entriesOf = (number: number) => transcript.filter((entry) => entry.turn === number);
  let earlier: Passage[] = [...history.filter(({ role }) => role === "system"), ...passagesOf(entriesOf(0))];
  const all = turns.map(({ input, output, toolCalls }, index) => {
    const used = entriesOf(index + 1).filter(({ kind }) => kind === "TOOL_CALL" || kind === "TOOL_RESULT");
    const actions = [...passagesOf(used), ...(toolCalls ? [] : [UNKNOWN_CALLS])];
    const passages = { earlier, input, actions, output };
    earlier = conversationThrough(passages);
    return passages;
  });
  const length = earlier.reduce((sum, { content }) => sum + content.length, 0);
  if (length > LIMITS.judgedTranscript) throw tooLong(length);
  return turn === null ? all : all.slice(-1);
}

/** The conversation from its start to the answer of this turn. */
export function conversationThrough({ earlier, input, actions, output }: TurnPassages): Passage[] {
  return [...earlier, { role: "user", content: input }, ...actions, { role: "assistant", content: output }];
}

function passagesOf(entries: TranscriptEntry[]): Passage[] {
  const results = new Map(toolExchanges(entries).map(({ call, result }) => [call, result]));
  return entries.flatMap((entry): Passage[] => {
    const { kind, subject, content } = entry;
    if (kind === "USER_MESSAGE") return [{ role: "user", content }];
    if (kind === "MESSAGE") return [{ role: "assistant", content }];
    if (kind !== "TOOL_CALL") return [];
    return [{ role: "tool_call", content: `${subject} ${content}` }, resultPassage(results.get(entry))];
  });
}

function resultPassage(result: TranscriptEntry | null | undefined): Passage {
  if (!result) return UNKNOWN_RESULT;
  if (result.content === TOOLS_ARE_OFF) return { role: "not_run", content: result.content };
  // The judge is not shown blank text, and an empty result must not look like a missing one.
  return { role: result.isError ? "tool_error" : "tool_result", content: result.content.trim() || "(empty)" };
}

function tooLong(length: number): Fault {
  return new Fault(
    "CONTEXT_OVERFLOW",
    `The transcript has ${length} characters, and a judge is given at most ${LIMITS.judgedTranscript}. ` +
      "Shorten the tools' results, or split the conversation into several cases.",
  );
}
