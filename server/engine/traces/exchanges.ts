import { ancestry, type Span, type SpanMessage, withoutSystem } from "./span.ts";

/** All that was said between the app and a model, over any number of calls. */
export interface Exchange {
  /** The last of the calls. */
  span: Span;
  messages: SpanMessage[];
  /** The outermost step around it that says what the user asked or was answered. */
  request: Span | undefined;
  /** The error of the outermost step around it, or else its own. */
  error: string | undefined;
}

/**
 * A trace's exchanges, with the user's own first. Others come from guardrails, routers and the like. The user's is the
 * one that gave the request's answer, or else the longest, or else the latest.
 */
export function exchangesOf(spans: Span[]): Exchange[] {
  const ancestorsOf = ancestry(spans);
  const exchanges: Exchange[] = [];
  for (const span of speakers(spans, ancestorsOf)) {
    const asked = withoutSystem(span.input);
    // Where the model's server keeps the conversation, a call sends only the tools' results.
    const continued = asked[0]?.role === "tool" ? (exchanges.pop()?.messages ?? []) : [];
    const around = ancestorsOf(span);
    exchanges.push({
      span,
      messages: [...continued, ...asked, ...(span.output ?? [])],
      request: around.findLast(({ kind, input, output }) => kind === "AGENT" && (input?.length || output?.length)),
      error: around.findLast(({ convention }) => convention)?.error ?? span.error,
    });
  }
  return exchanges
    .reverse()
    .sort((a, b) => Number(gaveTheAnswer(b)) - Number(gaveTheAnswer(a)) || b.messages.length - a.messages.length);
}

function gaveTheAnswer({ messages, request }: Exchange): boolean {
  const answer = request?.output?.at(-1)?.content;
  return Boolean(answer) && messages.at(-1)?.content === answer;
}

/** The model calls that can be the user's. An app that traces none may still trace its agent. */
function speakers(spans: Span[], ancestorsOf: (span: Span) => Span[]): Span[] {
  const spoken = spans.filter(({ input }) => input?.some(({ role }) => role !== "system"));
  const calls = spoken.filter(({ kind }) => kind === "MODEL");
  // A tool may ask a model of its own, and two libraries may each trace the same call.
  const outer = calls.filter((call) =>
    ancestorsOf(call).every(({ kind, input }) => kind === "AGENT" || (kind === "MODEL" && !input)),
  );
  if (calls.length > 0) return outer.length > 0 ? outer : calls;
  return spoken.filter((span) => !ancestorsOf(span).some(({ input }) => input?.length));
}
