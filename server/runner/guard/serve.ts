import type { Prompt } from "../../engine/generation/types.ts";
import { textIn } from "../../engine/providers/formats/fields.ts";
import { isJsonObject, type JsonObject } from "../../platform/core/json.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";
import { type Allows, quoted, stopped } from "./allowed.ts";
import { type Answer, failed, success } from "./answers.ts";
import { contentIn } from "./dialects/parts.ts";
import { withEarlierCalls } from "./earlier-calls.ts";
import { entriesIn } from "./history.ts";
import { answerModelCall } from "./model-call.ts";
import { type AgentRequest, dialectAt, isHarmless } from "./routes.ts";
import type { Session } from "./session.ts";
import { swapped } from "./swap.ts";
import { continuesThread, threadLost, withoutThread } from "./threads.ts";
import type { GuardOptions } from "./types.ts";
import type { Upstream } from "./upstream.ts";

/** What stays the same from case to case. */
export interface Rules extends Pick<GuardOptions, "swap" | "prices"> {
  allows: Allows;
  upstream: Upstream;
}

const UNPRICED = { inputPrice: null, outputPrice: null, cachedInputPrice: null };

/**
 * Answers one request, or gives null for one that is about `earlierInput`, the prompt of the case before. Throws a
 * `Fault` to stop the case.
 */
export async function serve(
  request: AgentRequest,
  { session, earlierInput, signal }: { session: Session; earlierInput: string | null; signal: AbortSignal },
  { allows, upstream, swap, prices: priced }: Rules,
): Promise<Answer | null> {
  if (isHarmless(request)) return passThrough(request, session, upstream, signal);
  const dialect = dialectAt(request);
  if (!dialect) throw unknownRoute(request);
  const given = parseJson(request.text);
  if (!isJsonObject(given)) {
    throw stopped(
      `The agent's request to ${request.path} is not plain JSON, so it was not sent. Turn off compression.`,
    );
  }
  if (isLate(entriesIn(given, dialect), earlierInput, session.prompt)) return null;

  session.record.modelCalls++;
  if (continuesThread(given)) return threadLost(session);
  const body = withEarlierCalls(swapped(withoutThread(given), swap, dialect.format), dialect, session.prompt, allows);
  const prices = priced.find(({ model }) => model === body.model) ?? UNPRICED;
  return answerModelCall({ request, body, dialect, prices, allows, session, upstream, signal });
}

async function passThrough(
  request: AgentRequest,
  { unanswered }: Session,
  upstream: Upstream,
  signal: AbortSignal,
): Promise<Answer> {
  const { reply, failure } = await upstream.send(request, request.text, signal);
  const question = request.path + request.text;
  if (!failure) {
    unanswered.delete(question);
    return success(reply.text, false, reply.headers);
  }
  const given = parseJson(request.text);
  const fault = upstream.faultOf(failure, request, (isJsonObject(given) && textIn(given.model)) || request.path);
  // Clients try the other routes to learn what a server has, and do without them.
  if (request.path === "/embeddings" || request.path === "/moderations") unanswered.set(question, fault);
  return failed(failure, fault, reply);
}

function unknownRoute({ method, path, headers }: AgentRequest): Error {
  const what = /websocket/i.test(headers.upgrade ?? "") ? "a WebSocket" : `${method} ${quoted([path])}`;
  return stopped(
    `The agent asked its provider for ${what}, which the guard cannot check, so the request was not sent. The guard knows Chat Completions, Responses, Messages and embeddings, over HTTP.`,
  );
}

/** Work that an agent leaves running shares its address with the next case, so only its words can give it away. */
function isLate(entries: JsonObject[], earlierInput: string | null, { input, history }: Prompt): boolean {
  if (!earlierInput || input.includes(earlierInput) || history.some(({ content }) => content === earlierInput)) {
    return false;
  }
  const asked = entries.filter(({ role }) => role === "user").map(({ content }) => contentIn(content));
  return asked.findLast(Boolean) === earlierInput && !asked.includes(input);
}
