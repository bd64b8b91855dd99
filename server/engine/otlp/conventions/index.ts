import type { Convention, Span, SpanContent } from "../../traces/span.ts";
import { readAiSdk } from "./ai-sdk.ts";
import { type Attributes, textAt } from "./attributes.ts";
import { readGenAi } from "./gen-ai.ts";
import { readOpenInference, requestSpan } from "./openinference.ts";

/** A span can follow several, and is read by the first. The AI SDK's have a few of GenAI's attributes, but no messages. */
const READERS: [Convention, (attributes: Attributes, spanName: string) => SpanContent | undefined][] = [
  ["AI_SDK", readAiSdk],
  ["OPENINFERENCE", readOpenInference],
  ["GEN_AI", readGenAi],
];

const THREAD_KEYS = [
  "session.id",
  "gen_ai.conversation.id",
  "ai.telemetry.metadata.sessionId",
  "ai.telemetry.metadata.threadId",
];
const USER_KEYS = ["user.id", "enduser.id", "ai.telemetry.metadata.userId"];

export function readContent(attributes: Attributes, spanName: string): SpanContent & Pick<Span, "convention"> {
  for (const [convention, read] of READERS) {
    const content = read(attributes, spanName);
    if (content) return { ...content, convention };
  }
  return requestSpan(attributes);
}

export function readIds(attributes: Attributes): Pick<Span, "threadId" | "userId"> {
  return { threadId: textAt(attributes, ...THREAD_KEYS), userId: textAt(attributes, ...USER_KEYS) };
}
