/** One thing that was said or done. Runs, the guard and metrics all use this one format. */
export interface TranscriptEntry {
  /** `MESSAGE` is the target's. A result belongs to the speaker's earliest call of that tool that has none yet. */
  kind: "USER_MESSAGE" | "MESSAGE" | "REASONING" | "TOOL_CALL" | "TOOL_RESULT" | "DELEGATION";
  /** The agent, team or step that said it, or "user". */
  speaker: string;
  /** The tool of a call or result; the member of a delegation. */
  subject: string | null;
  content: string;
  /** Counts a conversation's turns from 1. In a sample, what comes from the case's history has 0. */
  turn?: number;
  /** True on the result of a call that failed. */
  isError?: boolean;
  /** On a result that one of the case's tool mocks gave, that mock's index. */
  mock?: number;
}

/** The result of a blocked call for which the case has none. */
export const TOOLS_ARE_OFF =
  "Tools are off during tests, so this call was not run. Answer as well as you can without it.";

export interface ToolExchange {
  call: TranscriptEntry;
  /** Null when it is unknown, as it often is for an agent behind a URL. */
  result: TranscriptEntry | null;
}

/** Each tool call of a transcript with its result, in the order of the calls. */
export function toolExchanges(transcript: TranscriptEntry[]): ToolExchange[] {
  const exchanges: ToolExchange[] = [];
  const unanswered = new Map<string, ToolExchange[]>();
  for (const entry of transcript) {
    if (entry.kind !== "TOOL_CALL" && entry.kind !== "TOOL_RESULT") continue;
    const key = JSON.stringify([entry.turn, entry.speaker, entry.subject]);
    const waiting = unanswered.get(key) ?? [];
    unanswered.set(key, waiting);
    if (entry.kind === "TOOL_CALL") {
      const exchange = { call: entry, result: null };
      exchanges.push(exchange);
      waiting.push(exchange);
    } else {
      const exchange = waiting.shift();
      if (exchange) exchange.result = entry;
    }
  }
  return exchanges;
}

export function userEntry(content: string, turn: number): TranscriptEntry {
  return { kind: "USER_MESSAGE", speaker: "user", subject: null, content, turn };
}
