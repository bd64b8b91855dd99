import { LRUCache } from "lru-cache";
import type { TimeLimit } from "../../platform/core/time-limit.ts";
import type { Outbound } from "../../platform/outbound/outbound.ts";
import { createSlots } from "../../platform/outbound/slots.ts";
import type { ObserveAttempt } from "./attempt.ts";
import { type Call, callModel, type WaitListeners } from "./call.ts";
import { chatCall } from "./chat-call.ts";
import { embeddingsCall } from "./embeddings.ts";
import type { Meter } from "./meter.ts";
import { DEFAULT_RETRIES, type RetrySchedule, retrier } from "./retries.ts";
import { type ModelServer, unknownServer } from "./server.ts";
import type { Chat, Credentials, Embed, ModelSettings } from "./types.ts";

export interface ChatClientOptions {
  outbound: Outbound;
  observe?: ObserveAttempt;
  retries?: RetrySchedule;
}

export interface ChatSession extends WaitListeners {
  credentialsOf(modelId: string): Credentials;
  /** Replaces the client's schedule, such as for a connection test that someone is waiting on. */
  retries?: RetrySchedule;
  /** When the run that makes these calls was accepted, as `Date.now()` gives it. */
  acceptedAt?: number;
  meter?: Meter;
}

export interface ChatClient {
  chatWith(session: ChatSession): Chat;
  embedWith(session: ChatSession): Embed;
}

const REMEMBERED_SERVERS = 1000;

/** One per process, so that every call to a model shares its slots, its pauses and what was learned about it. */
export function createChatClient({ outbound, observe, retries = DEFAULT_RETRIES }: ChatClientOptions): ChatClient {
  const inSlot = createSlots();
  const servers = new LRUCache<string, ModelServer>({ max: REMEMBERED_SERVERS });
  const createdAt = Date.now();

  /** Pointing the model elsewhere, or changing its key, starts afresh. */
  function serverOf(model: ModelSettings, credentials: Credentials): ModelServer {
    const key = JSON.stringify([model.id, model.baseUrl, model.api, model.model, model.query, credentials]);
    let server = servers.get(key);
    if (!server) {
      server = unknownServer(credentials);
      servers.set(key, server);
    }
    return server;
  }

  async function send<T>(
    session: ChatSession,
    model: ModelSettings,
    limit: TimeLimit,
    callTo: (server: ModelServer) => Call<T>,
  ) {
    const server = serverOf(model, session.credentialsOf(model.id));
    // The model has answered since the run began, or may have done so to the process that this one replaces.
    const midRun = Math.max(server.health.workedAt, createdAt) > (session.acceptedAt ?? Number.POSITIVE_INFINITY);
    const delayAfter = retrier(session.retries ?? retries, server.health, midRun);
    return callModel(callTo(server), {
      outbound,
      observe,
      meter: session.meter,
      model,
      server,
      limit,
      inSlot,
      delayAfter,
      listeners: session,
    });
  }

  return {
    chatWith: (session) => (model, request, limit) =>
      send(session, model, limit, (server) => chatCall(model, request, server)),
    embedWith: (session) => (model, request, limit) =>
      send(session, model, limit, () => embeddingsCall(model, request)),
  };
}
