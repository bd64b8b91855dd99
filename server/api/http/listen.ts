import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { getRequestListener } from "@hono/node-server";
import { messageOf, SetupError } from "../../platform/core/errors.ts";
import type { Running } from "../../platform/core/running.ts";
import type { Settings } from "../../platform/core/settings.ts";

export interface Listener extends Running {
  server: Server;
  /** An address at which this machine reaches it. */
  url: string;
  /** Requests that arrive before this is called wait for it. */
  answerWith(routes: Routes): void;
  /** Stops, after giving the requests under way time to be answered. `beforeCutOff` is called when that is over. */
  drain(graceMs: number, beforeCutOff: () => void): Promise<void>;
}

interface Routes {
  fetch(request: Request, connection: object): Response | Promise<Response>;
}

/** Replies get this long to be sent. Event streams never would, and their clients reconnect. */
const CLOSING_MS = 1000;

/** Takes the port first, so that a taken one is reported before a database is started for nothing. */
export async function listen({ host, port }: Pick<Settings, "host" | "port">): Promise<Listener> {
  let answerWith: Listener["answerWith"] = () => {};
  const routes = new Promise<Routes>((resolve) => {
    answerWith = resolve;
  });
  const unanswered = new Set<Promise<Response>>();
  function answer(request: Request, connection: object): Promise<Response> {
    const answering = routes.then((each) => each.fetch(request, connection));
    unanswered.add(answering);
    return answering.finally(() => unanswered.delete(answering));
  }
  const respond = getRequestListener(answer, { overrideGlobalObjects: false });
  // Longer than a load balancer's usual minute, so that the balancer is the one to close an idle connection.
  const server = createServer({ keepAliveTimeout: 65_000 }, respond);
  await once(server.listen(port, host), "listening").catch((error) => {
    if (error.code === "EADDRINUSE") throw new SetupError(`Port ${port} on ${host} is taken. Set PORT to another.`);
    throw new SetupError(`Cannot listen on ${host}, port ${port} (${messageOf(error)}). Check HOST and PORT.`);
  });

  async function drain(graceMs: number, beforeCutOff: () => void): Promise<void> {
    if (!server.listening) return;
    const closed = promisify(server.close.bind(server))();
    await Promise.race([Promise.allSettled(unanswered), sleep(Math.max(graceMs, CLOSING_MS), null, { ref: false })]);
    beforeCutOff();
    const impatience = setTimeout(() => server.closeAllConnections(), CLOSING_MS);
    await closed.finally(() => clearTimeout(impatience));
  }

  const name = host === "0.0.0.0" || host === "::" ? "localhost" : isIPv6(host) ? `[${host}]` : host;
  return {
    server,
    answerWith,
    url: `http://${name}:${(server.address() as AddressInfo).port}`,
    drain,
    stop: () => drain(0, () => {}),
  };
}
