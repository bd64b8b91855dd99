export type Convention = "GEN_AI" | "OPENINFERENCE" | "AI_SDK";

export interface SpanCall {
  id?: string;
  name: string;
  /** As the model wrote them. */
  arguments: string;
}

export interface SpanMessage {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  toolCalls?: SpanCall[];
  toolCallId?: string;
  isError?: boolean;
}

/** What a span tells of a conversation, in any convention. */
export interface SpanContent {
  /** `AGENT` is any step that is made of others, such as a chain or a request. */
  kind: "MODEL" | "TOOL" | "RETRIEVAL" | "AGENT";
  input?: SpanMessage[];
  output?: SpanMessage[];
  model?: string;
  inputTokens?: number;
  outputTokens?: number;
  /** The tools that a model was offered, as JSON: each text is one definition or a list of them. */
  tools?: string[];
  /** Of a tool. */
  call?: SpanCall;
  result?: string;
  passages?: string[];
  /** Whether a limit of the app's SDK cut some of its messages off. */
  isCut?: boolean;
}

/** All that is kept of a span. */
export interface Span extends SpanContent {
  id: string;
  parentId?: string;
  /** Left out for a span that follows none, and only holds the others together. */
  convention?: Convention;
  startMs: number;
  endMs: number;
  service: string;
  threadId?: string;
  userId?: string;
  error?: string;
}

/** Bounds the walk up from a span, whose parents may go round in a circle. */
const DEEPEST = 100;

/** Makes a function that gives a span's parent, that one's parent and so on, as far as they have arrived. */
export function ancestry(spans: Span[]): (span: Span) => Span[] {
  const byId = new Map<string | undefined, Span>(spans.map((span) => [span.id, span]));
  return ({ parentId }) => {
    const ancestors: Span[] = [];
    for (let next = byId.get(parentId); next && ancestors.length < DEEPEST; next = byId.get(next.parentId)) {
      ancestors.push(next);
    }
    return ancestors;
  };
}

export function withoutSystem(messages: SpanMessage[] = []): SpanMessage[] {
  return messages.filter(({ role }) => role !== "system");
}
