import { type Failure, failureOfProblem } from "../../engine/providers/failure.ts";
import { textIn } from "../../engine/providers/formats/fields.ts";
import type { ChatMessage, Prices } from "../../engine/providers/formats/types.ts";
import { refusesNativeTurns } from "../../engine/providers/quirks.ts";
import { Fault } from "../../platform/core/fault.ts";
import { fingerprint, type JsonObject } from "../../platform/core/json.ts";
import { stringifyExact } from "../../platform/core/long-integers.ts";
import { addUsage } from "../../platform/core/usage.ts";
import type { OutboundReply } from "../../platform/outbound/outbound.ts";
import { type Allows, quoted, requireGuardable } from "./allowed.ts";
import { type Answer, failed, success } from "./answers.ts";
import { contentIn } from "./dialects/parts.ts";
import type { Dialect } from "./dialects/types.ts";
import { entriesIn, restored } from "./history.ts";
import { recordResults, recordTools } from "./record.ts";
import { hold } from "./reply.ts";
import type { AgentRequest } from "./routes.ts";
import type { Session } from "./session.ts";
import { cutOff, takeTurn } from "./turn.ts";
import type { Upstream } from "./upstream.ts";

/** One request of the agent's for a reply, which may take the guard several of its own. */
export interface ModelCall {
  request: AgentRequest;
  /** With the model already swapped. */
  body: JsonObject;
  dialect: Dialect;
  prices: Prices;
  allows: Allows;
  session: Session;
  upstream: Upstream;
  signal: AbortSignal;
}

/** How often the model is asked for one reply. The agent's own step limit never sees these turns. */
const MOST_ASKS = 20;

/** Asks the model until it gives a reply that the agent may have. Throws a `Fault` to stop the case. */
export async function answerModelCall(call: ModelCall): Promise<Answer> {
  const { request, body, dialect, prices, allows, session, upstream, signal } = call;
  const { record } = session;
  const offer = dialect.offerIn(body);
  const entries = entriesIn(body, dialect);
  const after = { length: entries.length, text: contentIn(entries.at(-1)?.content) };
  recordTools(record, offer.functions);
  recordResults(record, entries.flatMap(dialect.resultsIn));
  requireGuardable(offer, allows);

  // The same for a retry and for a fallback to another model, but not for a side call that has other tools.
  const question = fingerprint([after.text || entries.at(-1), offer.functions.map(({ name }) => name)]);
  const turns = session.unfinished.get(request.text) ?? [];
  session.unfinished.delete(request.text);
  const keepForRetry = () => turns.length > 0 && session.unfinished.set(request.text, turns);
  signal.addEventListener("abort", keepForRetry);

  function fail(failure: Failure, reply?: OutboundReply): Answer {
    const fault = upstream.faultOf(failure, request, textIn(body.model));
    // An agent gets past an overflow by asking something shorter.
    if (fault.code === "CONTEXT_OVERFLOW") session.untilNextReply = fault;
    else session.unanswered.set(question, fault);
    keepForRetry();
    return failed(failure, fault, reply);
  }

  while (turns.filter(({ role }) => role === "assistant").length < MOST_ASKS) {
    const sent = await upstream.send(request, stringifyExact(restored(body, dialect, session.withheld, turns)), signal);
    signal.throwIfAborted();
    if (sent.failure && refusesNativeTurns(sent.failure, dialect.format.api) && dropNative(session, turns)) continue;
    if (sent.failure) return fail(sent.failure, sent.reply);
    const held = hold(sent.reply.text, dialect, prices);
    if (held.usage) record.usage = addUsage(record.usage, held.usage);
    if (held.problem) return fail(failureOfProblem(held.problem), sent.reply);

    const { reply } = held;
    const { text, turn, results } = takeTurn(reply, dialect, allows, session);
    if (text === null) {
      turns.push(turn, ...results);
      continue;
    }
    if (turns.length > 0 || results.length > 0) {
      session.withheld.push({ dialect, after, turns, reply: turn, replyId: textIn(reply.body.id), results });
    }
    signal.removeEventListener("abort", keepForRetry);
    session.unanswered.delete(question);
    // A limit of one token is how a classifier asks for a label.
    session.untilNextReply = reply.truncated && reply.usage.outputTokens !== 1 ? cutOff("before its end") : null;
    return success(text, reply.isStream, sent.reply.headers);
  }
  throw stillCalling(turns);
}

/** Leaves only the text and the calls in every turn that the guard sends back. False if that changes nothing. */
function dropNative({ withheld }: Session, turns: ChatMessage[]): boolean {
  const messages = [...turns, ...withheld.flatMap((each) => [...each.turns, each.reply])];
  const native = messages.filter((each) => each.role === "assistant").filter((each) => each.native?.api === "chat");
  for (const message of native) message.native = undefined;
  return native.length > 0;
}

function stillCalling(turns: ChatMessage[]): Fault {
  const names = turns.flatMap((turn) => (turn.role === "assistant" && turn.toolCalls) || []).map(({ name }) => name);
  return new Fault(
    "STEP_LIMIT",
    `The agent's model was still calling ${quoted(names.reverse())} after ${MOST_ASKS} replies. Give the case canned results for those tools, or add those that may really run to \`allowTools\`.`,
  );
}
