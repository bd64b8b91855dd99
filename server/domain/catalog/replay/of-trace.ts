import type { TestCaseFields } from "../content/input.ts";
import type { Replay } from "./replay.ts";

/** How many of its thread's earlier traces a case draws on. */
export const EARLIER_TRACES = 30;

const NAME_LENGTH = 80;

/** The same whether the trace was received or read from a file, so that it never becomes two cases. */
export function keyOfTraceCase(traceId: string): string {
  return `trace-${traceId}`;
}

export function namesOfTraceCase(
  traceId: string,
  input: string,
  { metadata }: Replay,
): Pick<TestCaseFields, "name" | "key" | "tags" | "metadata"> {
  const line = input.replace(/\s+/g, " ").trim();
  const name = line.length > NAME_LENGTH ? `${line.slice(0, NAME_LENGTH - 1).toWellFormed()}…` : line;
  return { name, key: keyOfTraceCase(traceId), tags: ["production"], metadata: { ...metadata, traceId } };
}
