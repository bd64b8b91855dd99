import { lookup as systemLookup } from "node:dns";
import { isIP, type LookupFunction, type Socket } from "node:net";
import { buildConnector } from "undici";
import { Fault } from "../core/fault.ts";
import { addressFault } from "./addresses.ts";
import { goesThroughProxy, openTunnel, type ProxySettings } from "./proxy.ts";

export interface ConnectorOptions {
  allowPrivate: boolean;
  proxy: ProxySettings | null;
  /** In place of the system's resolver. */
  lookup?: LookupFunction;
  /** In place of the authorities that Node trusts. */
  ca?: string;
}

/** Checks the very addresses that the socket is about to use, so a name cannot resolve differently in between. */
export function guardedConnector({
  allowPrivate,
  proxy,
  lookup = systemLookup,
  ca,
}: ConnectorOptions): buildConnector.connector {
  const guardedLookup: LookupFunction = (host, options, done) =>
    lookup(host, options, (error, found, family) => {
      if (error) return done(error, found, family);
      const addresses = typeof found === "string" ? [found] : found.map(({ address }) => address);
      const fault = addresses.map((address) => addressFault(host, address, allowPrivate)).find(Boolean);
      done(fault ?? null, found, family);
    });
  const connect = buildConnector({ lookup: guardedLookup, ca });

  /**
   * The proxy is given the name, since its rules go by names, and looks it up again. Should it find another address,
   * the server there has no certificate for that name, and is sent no request.
   */
  async function checkedTunnel(proxy: ProxySettings, host: string, port: string): Promise<Socket> {
    const error = isIP(host) ? null : await new Promise((resolve) => guardedLookup(host, { all: true }, resolve));
    if (error instanceof Fault) throw error;
    // Behind a proxy it is common that only the proxy can look names up.
    if (error && !allowPrivate) throw uncheckable(host);
    return openTunnel(proxy, host, port);
  }

  return (options, done) => {
    const { hostname, protocol } = options;
    const port = options.port || "443";
    // A literal address is never looked up.
    const fault = isIP(hostname) ? addressFault(hostname, hostname, allowPrivate) : null;
    if (fault) return queueMicrotask(() => done(fault, null));
    if (protocol !== "https:" || !proxy || !goesThroughProxy(proxy, hostname, port)) return connect(options, done);
    checkedTunnel(proxy, hostname, port)
      .then((httpSocket) => connect({ ...options, httpSocket }, done))
      .catch((error) => done(error, null));
  };
}

function uncheckable(host: string): Fault {
  return new Fault(
    "ADDRESS_BLOCKED",
    `${host} cannot be looked up here, so it may be a private address behind the proxy, which this server is set not to call. Check the URL, or ask the operator to allow private addresses.`,
  );
}
