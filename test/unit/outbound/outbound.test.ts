import { brotliCompressSync, gzipSync } from "node:zlib";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { createOutbound } from "../../../server/platform/outbound/outbound.ts";
import { excerpt } from "../../../server/platform/outbound/secrets.ts";
import { drip, endless, type HttpScript, hang, reset, startHttpServer } from "../../support/http-server.ts";

const open = createOutbound({ allowPrivate: true });
const strict = createOutbound({ allowPrivate: false });
afterAll(() => Promise.all([open.close(), strict.close()]));

async function serve(script?: HttpScript) {
  const server = await startHttpServer(script);
  onTestFinished(server.close);
  return server;
}

const get = (url: string, signal = new AbortController().signal) => ({ url, method: "GET", headers: {}, signal });

test("a request gives the status, the headers and the text", async () => {
  const server = await serve(() => ({ status: 404, headers: { "X-Kind": "gone" }, body: "é ☃" }));
  const reply = await open.request({ ...get(`${server.url}/a?b=1`), method: "PUT", body: "ü" });
  expect(reply).toMatchObject({ status: 404, headers: { "x-kind": "gone" }, text: "é ☃" });
  expect(server.requests).toMatchObject([{ method: "PUT", path: "/a?b=1", text: "ü" }]);
});

test.each(["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "2130706433"])(
  "loopback written as %s is reached only when private addresses are allowed",
  async (host) => {
    const server = await serve();
    const url = server.url.replace("127.0.0.1", host);
    await expect(strict.request(get(url))).rejects.toMatchObject({ code: "ADDRESS_BLOCKED" });
    await expect(strict.fetch(url)).rejects.toMatchObject({ code: "ADDRESS_BLOCKED" });
    expect(server.requests).toEqual([]);
  },
);

test("a name that resolves to an allowed address is called", async () => {
  const server = await serve();
  expect(await open.request(get(server.url.replace("127.0.0.1", "localhost")))).toMatchObject({ text: "OK" });
});

test("redirects are not followed", async () => {
  const elsewhere = await serve();
  const server = await serve(() => ({ status: 307, headers: { location: elsewhere.url } }));
  expect((await open.request(get(server.url))).status).toBe(307);
  expect((await open.fetch(server.url, { redirect: "follow" })).status).toBe(307);
  expect(elsewhere.requests).toEqual([]);
});

test("an endless reply is cut off", async () => {
  const server = await serve(() => endless);
  await expect(open.request(get(server.url))).rejects.toMatchObject({
    code: "BAD_REPLY",
    message: expect.stringContaining("8 MiB"),
  });
  await expect((await open.fetch(server.url)).text()).rejects.toThrow();
});

function compressed(encoding: string, bytes: Buffer): HttpScript {
  return () => ({ raw: (response) => response.writeHead(200, { "content-encoding": encoding }).end(bytes) });
}

test.each([
  ["gzip", gzipSync],
  ["br", brotliCompressSync],
])("a reply in %s is unpacked", async (encoding, pack) => {
  const server = await serve(compressed(encoding, pack("é ☃")));
  expect((await open.request(get(server.url))).text).toBe("é ☃");
  expect(await (await open.fetch(server.url)).text()).toBe("é ☃");
});

test("a compressed reply cannot get round the cap", async () => {
  const server = await serve(compressed("gzip", gzipSync(Buffer.alloc(9 << 20))));
  await expect(open.request(get(server.url))).rejects.toMatchObject({ code: "BAD_REPLY" });
  await expect((await open.fetch(server.url)).text()).rejects.toMatchObject({ code: "BAD_REPLY" });
});

test("half of a compressed reply is no reply", async () => {
  const server = await serve(compressed("gzip", gzipSync("A whole answer.").subarray(0, 18)));
  await expect(open.request(get(server.url))).rejects.toMatchObject({ stage: "replying" });
});

test.each([hang, drip])("an abort rejects with its reason and drops the connection", async (reply) => {
  let closed = false;
  const controller = new AbortController();
  const server = await serve(() => ({ raw: (response) => reply.raw(response.on("close", () => (closed = true))) }));
  const outcome = open.request(get(server.url, controller.signal)).catch((error) => error);
  await expect.poll(() => server.requests.length).toBe(1);
  controller.abort("enough");
  expect(await outcome).toBe("enough");
  await expect.poll(() => closed).toBe(true);
});

test("a failure says whether the server can have seen the request", async () => {
  const server = await serve(() => reset);
  await expect(open.request(get(server.url))).rejects.toMatchObject({ stage: "sent" });
  server.script(() => ({ raw: (response) => response.write("half", () => response.destroy()) }));
  await expect(open.request(get(server.url))).rejects.toMatchObject({ stage: "replying" });
  expect(server.requests).toHaveLength(2);
  await server.close();
  await expect(open.request(get(server.url))).rejects.toMatchObject({
    stage: "unsent",
    message: "the connection was refused",
  });
});

test("an excerpt holds no secret, however it was escaped or wherever the text is cut", () => {
  const secrets = { apiKey: "sk-a/b+c", headers: { authorization: 'Basic to"ken' } };
  expect(excerpt('sk-a/b+c sk-a%2Fb%2Bc\n to"ken to\\"ken', secrets)).toBe("[redacted] ".repeat(4).trim());
  expect(excerpt(`${"x".repeat(495)}sk-a/b+c and more`, secrets)).not.toContain("sk-a");
});
