import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { type AddressInfo, connect, type LookupFunction } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { createChatClient } from "../../../server/engine/providers/client.ts";
import { createOutbound } from "../../../server/platform/outbound/outbound.ts";
import { goesThroughProxy, proxySettingsIn } from "../../../server/platform/outbound/proxy.ts";
import { certificateFor } from "../../support/certificate.ts";
import { modelOn } from "../../support/model-server.ts";
import { limitOf } from "../providers/setup.ts";

const HOST = "model.test";

async function listening(server: Server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
}

/** Every name is this machine's, or unknown. Nothing here asks a real resolver. */
function resolver(knowsNames: boolean): LookupFunction {
  return (_, { all }, done) => {
    if (!knowsNames) return done(Object.assign(new Error("Unknown"), { code: "ENOTFOUND" }), []);
    return all ? done(null, [{ address: "127.0.0.1", family: 4 }]) : done(null, "127.0.0.1", 4);
  };
}

/** A server that speaks TLS, and a proxy that leads to it whatever it is asked for. */
async function setUp({
  allowPrivate = true,
  knowsNames = true,
  noProxy = "",
  status = 200,
  certificate = certificateFor(HOST),
  trusted = true,
} = {}) {
  const served: unknown[] = [];
  const port = await listening(
    createTlsServer(certificate, ({ headers }, response) => response.end(`OK ${served.push(headers)}`)),
  );
  const tunnels: unknown[] = [];
  const proxy = createServer().on("connect", ({ url, headers }, socket) => {
    tunnels.push([url, headers["proxy-authorization"]]);
    socket.on("error", () => {});
    if (status !== 200) return void socket.end(`HTTP/1.1 ${status} No\r\n\r\n`);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(port, "127.0.0.1").on("error", () => {})).pipe(socket);
  });
  vi.stubEnv("https_proxy", `ann:p%40ss@127.0.0.1:${await listening(proxy)}`);
  vi.stubEnv("no_proxy", noProxy || "other.test");
  onTestFinished(() => void vi.unstubAllEnvs());
  const outbound = createOutbound({
    allowPrivate,
    lookup: resolver(knowsNames),
    ca: trusted ? certificate.cert : undefined,
  });
  onTestFinished(outbound.close);
  const url = `https://${HOST}:${port}`;
  const get = () => outbound.request({ url, method: "GET", headers: {}, signal: new AbortController().signal });
  return { get, url, port, outbound, tunnels, served };
}

test("a call goes through the proxy by name, even one that only the proxy knows", async () => {
  const { get, port, tunnels, served, outbound, url } = await setUp({ knowsNames: false });
  expect((await get()).text).toBe("OK 1");
  expect(tunnels).toEqual([[`${HOST}:${port}`, `Basic ${btoa("ann:p@ss")}`]]);
  expect(await (await outbound.fetch(url)).text()).toBe("OK 2");
  expect(JSON.stringify(served)).not.toContain("proxy-authorization");
});

test("a host in NO_PROXY is called directly", async () => {
  const { get, tunnels } = await setUp({ noProxy: ".test" });
  expect((await get()).text).toBe("OK 1");
  expect(tunnels).toEqual([]);
});

test.each([
  ["a private address", true],
  ["a name that cannot be checked", false],
])("the proxy is no way to %s", async (_, knowsNames) => {
  const { get, tunnels } = await setUp({ allowPrivate: false, knowsNames });
  await expect(get()).rejects.toMatchObject({ code: "ADDRESS_BLOCKED" });
  expect(tunnels).toEqual([]);
});

test.each([
  ["an unknown authority", { trusted: false, noProxy: "*" }, /not one that this machine trusts.*NODE_EXTRA_CA_CERTS/],
  ["an expired certificate", { certificate: certificateFor(HOST, 2001) }, /out of date/],
  ["a proxy that leads to another host", { certificate: certificateFor("other.test") }, /for another host/],
  ["a proxy that refuses", { status: 407 }, /the proxy at 127\.0\.0\.1:\d+ .*407.*HTTPS_PROXY/],
])("%s is named at once, and the server gets no request", async (_, options, message) => {
  const { url, outbound, served } = await setUp(options);
  const observe = vi.fn();
  const chat = createChatClient({ outbound, observe }).chatWith({
    credentialsOf: () => ({ apiKey: "sk", headers: {} }),
  });
  const fault = await chat(modelOn({ url }), { messages: [] }, limitOf()).catch((error) => error);
  expect(fault.message).toMatch(message);
  expect(fault.message).not.toMatch(/is unavailable|p%40ss|p@ss/);
  expect(observe).toHaveBeenCalledOnce();
  expect(served).toEqual([]);
});

test.each([
  ["", "api.example.com", true],
  ["*", "api.example.com", false],
  ["EXAMPLE.com", "api.example.com", false],
  ["a.org, .example.com", "example.com", false],
  ["*.example.com", "api.example.com", false],
  ["example.com", "badexample.com", true],
  ["example.com:443", "example.com", false],
  ["example.com:8443", "example.com", true],
  ["10.0.0.0/8,fd00::/8", "10.1.2.3", false],
  ["10.0.0.0/8", "example.com", true],
  ["2.3", "10.1.2.3", true],
  ["[fd00::1]:443", "fd00::1", false],
  ["", "localhost", false],
  ["", "127.0.0.1", false],
])("with NO_PROXY=%s, whether %s goes through the proxy is %s", (NO_PROXY, host, expected) => {
  const proxy = proxySettingsIn({ HTTPS_PROXY: "http://proxy.test", NO_PROXY });
  expect(proxy && goesThroughProxy(proxy, host, "443")).toBe(expected);
});
