import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf } from "../../platform/core/errors.ts";
import { Fault } from "../../platform/core/fault.ts";
import { LIMITS } from "../../platform/core/limits.ts";
import { allowing, stopped } from "./allowed.ts";
import { type Answer, refusal } from "./answers.ts";
import { guardedEnvironment, keyRemover } from "./providers.ts";
import { isHarmless, type Route, routeOf } from "./routes.ts";
import { type Rules, serve } from "./serve.ts";
import { abortRequests, newSession, type Session, stop, trafficOf } from "./session.ts";
import type { OpenGuard } from "./types.ts";
import { openUpstream } from "./upstream.ts";

const NO_CASE = "Proofrun's guard refuses a request that is made outside the case that it belongs to.";

export const openGuard: OpenGuard = async (options) => {
  const withoutKeys = keyRemover(options.environment, options.swap);
  const upstream = openUpstream(options, withoutKeys);
  const rules: Rules = { allows: allowing(options.allowTools), upstream, swap: options.swap, prices: options.prices };
  // Any process on the machine can reach the port, but only the agent's is told this start of every path.
  const secret = `/${randomBytes(24).toString("hex")}`;
  let current: Session | null = null;
  let earlierInput: string | null = null;
  let hasLeftovers = false;

  function refuseLeftover(): Answer {
    hasLeftovers ||= earlierInput !== null;
    return refusal(NO_CASE);
  }

  /** A request belongs to the case during which it began, however long it takes. */
  async function answer(route: Route, incoming: IncomingMessage, response: ServerResponse): Promise<Answer> {
    // An agent may embed its documents as it loads.
    const isLoading = earlierInput === null && isHarmless(route);
    const session =
      current ?? (isLoading ? newSession({ input: "", history: [], variables: {}, toolResults: {} }) : null);
    if (!session) return refuseLeftover();

    const inFlight = new AbortController();
    const { signal } = inFlight;
    response.once("close", () => response.writableEnded || inFlight.abort());
    session.requests.add(inFlight);
    try {
      session.stopping.signal.throwIfAborted();
      const request = { ...route, headers: incoming.headers, text: withoutKeys(await textOf(incoming)) };
      signal.throwIfAborted();
      return (await serve(request, { session, earlierInput, signal }, rules)) ?? refuseLeftover();
    } catch (error) {
      // Whatever went wrong, nothing more is let through.
      if (!signal.aborted)
        stop(session, error instanceof Fault ? error : stopped(`The guard failed: ${withoutKeys(messageOf(error))}`));
      return refusal(session.stopping.signal.reason?.message ?? NO_CASE);
    } finally {
      session.requests.delete(inFlight);
    }
  }

  // An idle connection is never closed from this side, where that could cross a request on its way.
  const server = createServer({ keepAliveTimeout: 0 }, async (incoming, response) => {
    const { method = "", url = "" } = incoming;
    if (!startsWithSecret(url, secret)) return response.writeHead(404, { connection: "close" }).end();
    const { status, headers, text } = await answer(routeOf(method, url.slice(secret.length)), incoming, response);
    return response.writeHead(status, { ...headers, "content-length": Buffer.byteLength(text) }).end(text);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;

  return {
    environment: guardedEnvironment(options, `http://127.0.0.1:${port}${secret}`),
    begin(prompt) {
      const session = newSession(prompt);
      current = session;
      return {
        signal: session.stopping.signal,
        end() {
          current = null;
          earlierInput = prompt.input;
          hasLeftovers ||= session.requests.size > 0;
          abortRequests(session);
          return trafficOf(session);
        },
      };
    },
    hasLeftovers: () => hasLeftovers,
    async close() {
      server.close();
      server.closeAllConnections();
      await upstream.close();
    },
  };
};

function startsWithSecret(url: string, secret: string): boolean {
  const [given, expected] = [Buffer.from(url).subarray(0, secret.length), Buffer.from(secret)];
  return given.length === expected.length && timingSafeEqual(given, expected);
}

async function textOf(incoming: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > LIMITS.requestBytes) throw stopped(`The agent's request is over ${LIMITS.requestBytes >> 20} MiB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
