import type { Json } from "../../platform/core/json.ts";
import { asText } from "../../platform/core/json-path.ts";
import { addUsage, NO_USAGE } from "../../platform/core/usage.ts";
import { distinctWarnings, type WarningCode } from "../../platform/core/warning.ts";
import type { CannedResult } from "./canned-result.ts";
import type { Frame, Trail } from "./frame.ts";
import type { TranscriptEntry } from "./types.ts";

export function newTrail(): Trail {
  return {
    toolCalls: [],
    offeredTools: null,
    retrievedContext: null,
    statusCode: null,
    transcript: [],
    steps: [],
    stepScores: [],
    traceId: null,
    usage: NO_USAGE,
    warnings: [],
    tools: null,
    logs: [],
    conversation: null,
  };
}

/** Blank messages and reasoning are left out. */
export function record(
  frame: Frame,
  kind: TranscriptEntry["kind"],
  content: string,
  subject: string | null = null,
): void {
  if (subject !== null || content.trim())
    frame.trail.transcript.push({ kind, speaker: frame.speaker, subject, content });
}

export function recordToolCall(frame: Frame, name: string, given: Json): void {
  record(frame, "TOOL_CALL", asText(given), name);
  frame.trail.toolCalls?.push({ name, arguments: given, ...(frame.place.length > 0 && { agent: frame.speaker }) });
}

export function recordToolResult({ trail, speaker }: Frame, name: string, result: CannedResult): void {
  trail.transcript.push({ kind: "TOOL_RESULT", speaker, subject: name, ...result });
}

export function warn({ trail }: Frame, code: WarningCode, message: string): void {
  trail.warnings = distinctWarnings([...trail.warnings, { code, message }]);
}

/** Adds what a member or a step did. If its tool calls are unknown, then so are those of the whole. */
export function appendTrail(trail: Trail, part: Trail): void {
  trail.toolCalls = trail.toolCalls && part.toolCalls && trail.toolCalls.concat(part.toolCalls);
  if (part.offeredTools) trail.offeredTools = [...new Set([...(trail.offeredTools ?? []), ...part.offeredTools])];
  if (part.retrievedContext) trail.retrievedContext = (trail.retrievedContext ?? []).concat(part.retrievedContext);
  trail.statusCode = part.statusCode ?? trail.statusCode;
  trail.transcript = trail.transcript.concat(part.transcript);
  const newTools = part.tools?.filter(({ name }) => !trail.tools?.some((tool) => tool.name === name));
  if (newTools) trail.tools = (trail.tools ?? []).concat(newTools);
  trail.logs = trail.logs.concat(part.logs);
  trail.traceId ??= part.traceId;
  trail.usage = addUsage(trail.usage, part.usage);
  trail.warnings = distinctWarnings([...trail.warnings, ...part.warnings]);
}
