import { Client, SdkErrorCode, SdkHttpError, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { errors } from "undici";
import { messageOf } from "../../platform/core/errors.ts";
import { Fault } from "../../platform/core/fault.ts";
import type { JsonObject } from "../../platform/core/json.ts";
import { LIMITS } from "../../platform/core/limits.ts";
import { VERSION } from "../../platform/core/package.ts";
import type { Outbound } from "../../platform/outbound/outbound.ts";
import { excerpt, shownUrl } from "../../platform/outbound/secrets.ts";
import type { ToolDefinition } from "../providers/types.ts";

export interface McpServerAddress {
  url: string;
  headers: Record<string, string>;
}

const MOST_PAGES = 100;

/** Reads an MCP server's tool definitions over Streamable HTTP. It calls none of them. Rejects with a `Fault`. */
export async function listMcpTools(
  outbound: Outbound,
  server: McpServerAddress,
  signal: AbortSignal,
): Promise<ToolDefinition[]> {
  try {
    // The handshake goes first, since some older servers fail outright on any other first request.
    return await listTools(outbound, server, signal, "legacy").catch((error) => {
      // That is how a server of the revision 2026-07-28 refuses a handshake.
      if (error instanceof SdkHttpError && error.status === 400) return listTools(outbound, server, signal, "auto");
      throw error;
    });
  } catch (error) {
    throw faultOf(signal.aborted ? signal.reason : error, server, signal.aborted);
  }
}

async function listTools(
  outbound: Outbound,
  server: McpServerAddress,
  signal: AbortSignal,
  mode: "legacy" | "auto",
): Promise<ToolDefinition[]> {
  const transport = new StreamableHTTPClientTransport(new URL(server.url), {
    async fetch(url, init) {
      const response = await outbound.fetch(url, init);
      if (response.status < 300 || response.status >= 400) return response;
      // Given this reply, the SDK would follow it within the origin.
      await response.body?.cancel();
      const { status } = response;
      throw new SdkHttpError(SdkErrorCode.ClientHttpNotImplemented, "a redirect, which Proofrun does not follow", {
        status,
      });
    },
    requestInit: { headers: server.headers },
  });
  const client = new Client({ name: "proofrun", version: VERSION }, { versionNegotiation: { mode } });
  // Closing aborts whatever is in flight, including the steps of the handshake that take no signal.
  const close = () => Promise.all([client.close(), transport.close()]);
  signal.addEventListener("abort", close);
  try {
    signal.throwIfAborted();
    await client.connect(transport);
    const tools = client.getServerCapabilities()?.tools ? await allTools(client, shownUrl(server.url)) : [];
    // A courtesy to the server, which may not support it.
    await transport.terminateSession().catch(() => {});
    return tools;
  } finally {
    signal.removeEventListener("abort", close);
    await close();
  }
}

async function allTools(client: Client, url: string): Promise<ToolDefinition[]> {
  const tools: ToolDefinition[] = [];
  let cursor: string | undefined;
  let size = 0;
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    // `listTools` would also compile each tool's output schema, which is work that the server gets to choose.
    const page = await client.request({ method: "tools/list", params: { cursor } });
    size += JSON.stringify(page.tools).length;
    if (tools.length + page.tools.length > LIMITS.listLength || size > LIMITS.replyBytes) break;
    for (const { name, description, inputSchema } of page.tools) {
      tools.push({ name, description: description || null, parameters: inputSchema as JsonObject });
    }
    cursor = page.nextCursor;
    if (!cursor) return tools;
  }
  throw tooMuch(url);
}

function tooMuch(url: string): Fault {
  return new Fault(
    "BAD_REPLY",
    `The MCP server at ${url} lists more than Proofrun reads: ${LIMITS.listLength} tools, ${MOST_PAGES} pages or ${LIMITS.replyBytes >> 20} MiB. Give the agent its tools directly.`,
  );
}

function faultOf(error: unknown, server: McpServerAddress, aborted: boolean): Fault {
  if (error instanceof Fault) return error;
  const subject = `The MCP server at ${shownUrl(server.url)}`;
  if (aborted) return new Fault("TIMEOUT", `${subject} did not list its tools in time. Check that it is responding.`);

  const advice = "Check the URL and the headers, and that the server speaks Streamable HTTP.";
  // `fetch` reports trouble with the network as a TypeError with a cause.
  if (error instanceof TypeError && error.cause instanceof errors.ResponseExceededMaxSizeError) {
    return tooMuch(shownUrl(server.url));
  }
  if (error instanceof TypeError && error.cause) {
    const cause = excerpt(messageOf(error.cause) || error.message, server);
    return new Fault("ENDPOINT_UNREACHABLE", `${subject} could not be reached (${cause}). ${advice}`);
  }
  const said = excerpt(messageOf(error), server);
  if (error instanceof SdkHttpError && error.status >= 300) {
    return new Fault("ENDPOINT_STATUS", `${subject} answered HTTP ${error.status} (${said}). ${advice}`);
  }
  return new Fault("BAD_REPLY", `${subject} did not list its tools (${said}). ${advice}`);
}
