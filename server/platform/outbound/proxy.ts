import { isIP, type Socket } from "node:net";
import ipaddr from "ipaddr.js";
import { Client } from "undici";
import { ConnectionError, connectionErrorOf } from "./connection-error.ts";

/** The proxy for `https` URLs. A plain `http` URL is never given to one, since its address could not be checked. */
export interface ProxySettings {
  url: string;
  /** The entries of `NO_PROXY`, in lower case. */
  exceptions: string[];
}

const TUNNEL_TIMEOUT_MS = 10_000;

/** As in curl, the names in lower case win. */
export function proxySettingsIn(variables: NodeJS.ProcessEnv): ProxySettings | null {
  const url = (variables.https_proxy || variables.HTTPS_PROXY)?.trim();
  if (!url) return null;
  const exceptions = (variables.no_proxy || variables.NO_PROXY || "").toLowerCase().split(/[,\s]+/);
  return { url: url.includes("://") ? url : `http://${url}`, exceptions: exceptions.filter(Boolean) };
}

/** An exception is `*`, a domain with its subdomains, an address or a range. A domain or an address may have a port. */
export function goesThroughProxy({ exceptions }: ProxySettings, host: string, port: string): boolean {
  const address = isIP(host) ? ipaddr.process(host) : null;
  if (host === "localhost" || address?.range() === "loopback") return false;
  return !exceptions.some((exception) => {
    if (exception === "*") return true;
    if (ipaddr.isValidCIDR(exception)) {
      const range = ipaddr.parseCIDR(exception);
      return address?.kind() === range[0].kind() && address.match(range);
    }
    const onThisPort = isIP(exception) ? exception : exception.replace(new RegExp(`:${port}$`), "");
    const name = onThisPort.replace(/^\*?\.|[[\]]/g, "");
    return host === name || (!address && host.endsWith(`.${name}`));
  });
}

/** Asks the proxy for a connection to `host`. It rejects with a `ConnectionError` that names the proxy. */
export async function openTunnel(proxy: ProxySettings, host: string, port: string): Promise<Socket> {
  const url = URL.parse(proxy.url);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new ConnectionError("HTTPS_PROXY is not an http or https URL", "unsent", "Correct it or unset it.");
  }
  const target = `${isIP(host) === 6 ? `[${host}]` : host}:${port}`;
  const client = new Client(url.origin, { headersTimeout: TUNNEL_TIMEOUT_MS });
  try {
    const { socket, statusCode } = await client.connect({ path: target, headers: { host: target, ...signIn(url) } });
    if (statusCode === 200) return socket as Socket;
    socket.destroy();
    const remedy = statusCode < 500 ? "Check HTTPS_PROXY and the proxy's rules, or list the host in NO_PROXY." : null;
    throw new ConnectionError(`it answered ${statusCode}`, "unsent", remedy);
  } catch (error) {
    const { message, remedy } = connectionErrorOf(error as Error, "unsent");
    throw new ConnectionError(`the proxy at ${url.host} gave no connection, as ${message}`, "unsent", remedy);
  } finally {
    void client.destroy();
  }
}

function signIn({ username, password }: URL): Record<string, string> {
  if (!username) return {};
  return {
    "proxy-authorization": `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64")}`,
  };
}
