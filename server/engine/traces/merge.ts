import { type Span, type SpanMessage, withoutSystem } from "./span.ts";

/**
 * A trace's spans in the order of their start, each once, whatever order they came in and however often. Every model
 * call repeats the conversation so far, so a call keeps its messages only until a later one holds them all.
 */
export function mergeSpans(known: Span[], arrived: Span[]): Span[] {
  const distinct = new Map([...arrived, ...known].map((span) => [span.id, span]));
  const latestFirst = [...distinct.values()].sort((a, b) => b.startMs - a.startMs || (a.id < b.id ? 1 : -1));
  const laterInputs: SpanMessage[][] = [];
  const merged = latestFirst.map((span) => {
    const { input, output = [], tools, ...rest } = span;
    const asked = withoutSystem(input);
    if (span.kind !== "MODEL" || asked.length === 0) return span;
    const said = [...asked, ...output];
    if (laterInputs.some((later) => beginsWith(later, said))) return rest;
    laterInputs.push(asked);
    return span;
  });
  return merged.reverse();
}

function beginsWith(messages: SpanMessage[], start: SpanMessage[]): boolean {
  return start.length <= messages.length && start.every((message, index) => isSame(message, messages[index]));
}

/** Frameworks rewrite a call's arguments and drop its id when they send it back to the model. */
function isSame(a: SpanMessage, b: SpanMessage | undefined): boolean {
  const called = ({ toolCalls = [] }: SpanMessage) => toolCalls.map(({ name }) => name).join();
  return a.role === b?.role && a.content === b.content && called(a) === called(b);
}
