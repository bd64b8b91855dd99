import { Hono } from "hono";
import type { Admitted } from "../access/admission.ts";

const ONLY_POST = {
  jsonrpc: "2.0",
  id: null,
  error: { code: -32000, message: "Send messages with POST. There are no sessions, and no stream to listen to." },
};

/** MCP over streamable HTTP. The SDK is loaded by the first request, so that it does not slow every start. */
export function mcpRoutes(): Hono<Admitted> {
  return new Hono<Admitted>()
    .post("/mcp", async (c) => (await import("./server.ts")).answerMcp(c.req.raw, c.var.caller))
    .all("/mcp", (c) => c.json(ONLY_POST, 405, { allow: "POST" }));
}
