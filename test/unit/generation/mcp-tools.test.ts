import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { ListToolsRequestSchema, type ListToolsResult } from "@modelcontextprotocol/sdk/types.js";
import { Server as CurrentServer, createMcpHandler } from "@modelcontextprotocol/server";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { listMcpTools } from "../../../server/engine/generation/mcp-tools.ts";
import { createOutbound } from "../../../server/platform/outbound/outbound.ts";
import { endless, type HttpReply, type HttpScript, hang, startHttpServer } from "../../support/http-server.ts";

const outbound = createOutbound({ allowPrivate: true });
afterAll(outbound.close);

const inputSchema = { type: "object" as const, properties: { id: { type: "string" } } };
const headers = { Authorization: "Bearer hush-hush" };
const list = (url: string, signal = new AbortController().signal) => listMcpTools(outbound, { url, headers }, signal);

async function serve(script: HttpScript<{ method?: string } | undefined>) {
  const server = await startHttpServer(script);
  onTestFinished(server.close);
  return server;
}

async function serveMcp(page: (cursor?: string) => ListToolsResult, enableJsonResponse = false) {
  const mcp = new Server({ name: "shop", version: "1" }, { capabilities: { tools: {} } });
  mcp.setRequestHandler(ListToolsRequestSchema, ({ params }) => page(params?.cursor));
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => "session", enableJsonResponse });
  await mcp.connect(transport);
  onTestFinished(() => mcp.close());
  return serve(({ body }) => ({ raw: (response) => transport.handleRequest(response.req, response, body) }));
}

test.each([false, true])("every page of tools is read, and no tool is called (JSON replies: %s)", async (json) => {
  const server = await serveMcp(
    (cursor) =>
      cursor
        ? { tools: [{ name: "refund", inputSchema }] }
        : { tools: [{ name: "find", description: "Finds.", inputSchema }], nextCursor: "2" },
    json,
  );
  expect(await list(server.url)).toEqual([
    { name: "find", description: "Finds.", parameters: inputSchema },
    { name: "refund", description: null, parameters: inputSchema },
  ]);
  expect(server.requests.flatMap(({ body }) => body?.method ?? [])).toEqual([
    "initialize",
    "notifications/initialized",
    "tools/list",
    "tools/list",
  ]);
  expect(server.requests.every((request) => request.headers.authorization === headers.Authorization)).toBe(true);
});

test("a server that has no handshake, as of the revision 2026-07-28, is read too", async () => {
  const mcp = new CurrentServer({ name: "shop", version: "1" }, { capabilities: { tools: {} } });
  mcp.setRequestHandler("tools/list", () => ({ tools: [{ name: "find", inputSchema }] }));
  const handler = createMcpHandler(() => mcp, { legacy: "reject" });
  const server = await serve(async ({ headers, text }) => {
    const reply = await handler.fetch(new Request(server.url, { method: "POST", headers, body: text }));
    return { status: reply.status, headers: Object.fromEntries(reply.headers), body: await reply.text() };
  });
  expect(await list(server.url)).toMatchObject([{ name: "find" }]);
});

test.each([0, 600])("a list that never ends is refused (%i tools a page)", async (count) => {
  const server = await serveMcp(
    () => ({ tools: Array(count).fill({ name: "t", inputSchema }), nextCursor: "more" }),
    true,
  );
  await expect(list(server.url)).rejects.toMatchObject({
    code: "BAD_REPLY",
    message: expect.stringContaining("lists more"),
  });
});

test.each<[string, string, HttpReply]>([
  ["a refusal", "ENDPOINT_STATUS", { status: 401, body: "Bad token hush-hush" }],
  ["a redirect", "ENDPOINT_STATUS", { status: 307, headers: { location: "/moved" } }],
  ["a web page", "BAD_REPLY", "Welcome"],
  ["an endless body", "BAD_REPLY", endless],
])("%s is %s", async (_, code, reply) => {
  const server = await serve(() => reply);
  await expect(list(server.url)).rejects.toMatchObject({ code, message: expect.not.stringContaining("hush") });
  expect(server.requests).toHaveLength(1);
});

test("a server that hangs or is not there is a fault", async () => {
  const server = await serve(() => hang);
  await expect(list(server.url, AbortSignal.timeout(50))).rejects.toMatchObject({ code: "TIMEOUT" });
  server.script(({ body }) => (body?.method === "initialize" ? { status: 400 } : hang));
  await expect(list(server.url, AbortSignal.timeout(200))).rejects.toMatchObject({ code: "TIMEOUT" });
  await server.close();
  await expect(list(server.url)).rejects.toMatchObject({ code: "ENDPOINT_UNREACHABLE" });
});

test("the address guard applies", async () => {
  const server = await serve(() => "OK");
  const strict = createOutbound({ allowPrivate: false });
  onTestFinished(strict.close);
  await expect(listMcpTools(strict, { url: server.url, headers }, new AbortController().signal)).rejects.toMatchObject({
    code: "ADDRESS_BLOCKED",
  });
});
