import { LRUCache } from "lru-cache";
import { Fault, type FaultCode } from "../../platform/core/fault.ts";
import type { JsonObject } from "../../platform/core/json.ts";
import type { TimeLimit } from "../../platform/core/time-limit.ts";
import { pause } from "../../platform/core/time-limit.ts";
import type { Outbound } from "../../platform/outbound/outbound.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";
import { createSlots } from "../../platform/outbound/slots.ts";
import { type Connection, connect } from "./connection.ts";
import { faultOf } from "./failure.ts";
import { type Quirk, quirkBehind, requestBody } from "./quirks.ts";
import { splitReasoning } from "./reasoning.ts";
import type { Attempt } from "./reply.ts";
import { DEFAULT_RETRIES, type Health, noteSuccess, type RetrySchedule, retrier, unknownHealth } from "./retries.ts";
import type { Chat, ChatReply, Credentials, ModelSettings } from "./types.ts";

export interface ChatClientOptions {
  outbound: Outbound;
  /** Told of every HTTP attempt. */
  observe?(attempt: { model: ModelSettings; seconds: number; fault: FaultCode | null }): void;
  retries?: RetrySchedule;
}

export interface ChatSession {
  credentialsOf(modelId: string): Credentials;
  /** Told when a call has to wait for a rate limit. `untilMs` is a time as `Date.now()` gives it. */
  onRateLimited?(model: ModelSettings, untilMs: number): void;
  /** Told when a call has to wait, until `untilMs`, to try a failing server again. */
  onUnavailable?(model: ModelSettings, untilMs: number): void;
  /** Replaces the client's schedule, such as for a connection test that someone is waiting on. */
  retries?: RetrySchedule;
  /** When the run that makes these calls was accepted, as `Date.now()` gives it. */
  acceptedAt?: number;
}

export interface ChatClient {
  chatWith(session: ChatSession): Chat;
}

/** What is known about one model. Pointing the model elsewhere, or changing its key, starts afresh. */
interface Server {
  connection: Connection;
  quirks: Set<Quirk>;
  health: Health;
  pausedUntil: number;
}

const REMEMBERED_SERVERS = 1000;

/** One per process, so that every call to a model shares its slots, its pauses and what was learned about it. */
export function createChatClient({ outbound, observe, retries = DEFAULT_RETRIES }: ChatClientOptions): ChatClient {
  const inSlot = createSlots();
  const servers = new LRUCache<string, Server>({ max: REMEMBERED_SERVERS });
  const createdAt = Date.now();

  function serverOf(model: ModelSettings, credentials: Credentials): Server {
    const key = JSON.stringify([model.id, model.baseUrl, model.model, model.query, credentials]);
    let server = servers.get(key);
    if (!server) {
      const connection = connect(outbound, model, credentials);
      server = { connection, quirks: new Set(), health: unknownHealth(), pausedUntil: 0 };
      servers.set(key, server);
    }
    return server;
  }

  async function attempt(server: Server, model: ModelSettings, body: JsonObject, limit: TimeLimit): Promise<Attempt> {
    const startedAt = performance.now();
    const report = (fault: FaultCode | null) =>
      observe?.({ model, seconds: (performance.now() - startedAt) / 1000, fault });
    try {
      const outcome = await limit.working(server.connection(model, body, limit.signal));
      report(outcome.failure?.code ?? null);
      return outcome;
    } catch (error) {
      report(error instanceof Fault ? error.code : limit.signal.aborted ? "CANCELLED" : "INTERNAL");
      throw error;
    }
  }

  return {
    chatWith: (session) => async (model, request, limit) => {
      const credentials = session.credentialsOf(model.id);
      const server = serverOf(model, credentials);
      // The model has answered since the run began, or may have done so to the process that this one replaces.
      const midRun = Math.max(server.health.workedAt, createdAt) > (session.acceptedAt ?? Number.POSITIVE_INFINITY);
      const delayAfter = retrier(session.retries ?? retries, server.health, midRun);
      // A guess is shared with other calls only once a request that acts on it has succeeded.
      const guesses = new Set<Quirk>();
      const has = (quirk: Quirk) => guesses.has(quirk) || server.quirks.has(quirk);
      if (request.stepDown && has("ignores json_schema")) guesses.add("no json_schema");

      /** Gives the reply, or how long to wait. It settles what follows before the next in line gets the slot. */
      async function turn(attempts: number): Promise<ChatReply | number> {
        while (server.pausedUntil > Date.now()) {
          session.onRateLimited?.(model, server.pausedUntil);
          await pause(server.pausedUntil - Date.now(), limit);
        }
        // Other calls may learn more while this one is in flight.
        const assumed = new Set([...server.quirks, ...guesses]);
        const body = requestBody(model, request, has);
        const outcome = await attempt(server, model, body, limit);
        if (!outcome.failure) {
          noteSuccess(server.health, Date.now());
          const isInVain = request.stepDown && parseJson(outcome.reply.content) === undefined;
          if (!isInVain) for (const quirk of guesses) server.quirks.add(quirk);
          if (request.schema && !has("ignores json_schema") && isNotJson(outcome.reply)) {
            server.quirks.add("ignores json_schema");
          }
          return outcome.reply;
        }

        const { failure } = outcome;
        const quirk = quirkBehind(failure, request, body, (known) => assumed.has(known));
        if (quirk && !assumed.has(quirk)) {
          guesses.add(quirk);
          return 0;
        }
        const delayMs = delayAfter(failure, Date.now());
        if (delayMs === null) throw faultOf(failure, model, credentials, attempts);
        if (failure.code === "MODEL_RATE_LIMITED" || failure.retryAfterMs !== undefined) {
          server.pausedUntil = Math.max(server.pausedUntil, Date.now() + Math.ceil(failure.retryAfterMs ?? delayMs));
          session.onRateLimited?.(model, server.pausedUntil);
        } else {
          session.onUnavailable?.(model, Date.now() + delayMs);
        }
        return delayMs;
      }

      for (let attempts = 1; ; attempts++) {
        const next = await inSlot(model, limit, () => turn(attempts));
        if (typeof next !== "number") return next;
        if (next > 0) await pause(next, limit);
      }
    },
  };
}

/** Whether a whole reply shows that the server did not hold the model to a schema. */
function isNotJson({ content, truncated, refusal }: ChatReply): boolean {
  if (!content || truncated || refusal !== null || parseJson(content) !== undefined) return false;
  return parseJson(splitReasoning(content).answer) === undefined;
}
