import { finished } from "node:stream/promises";
import { StreamableHTTPClientTransport, StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { ErrorCode, isJSONRPCRequest, type JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../../platform/core/errors.ts";

/**
 * Carries messages between standard input and output and a server's `/mcp`, so both transports have the same tools and
 * the same rules. It ends when `stopped` resolves, or when the input has ended and every request has its answer.
 */
export async function relayStdio(
  { url, token }: { url: string; token: string },
  stopped: Promise<unknown>,
): Promise<void> {
  const headers = { authorization: `Bearer ${token}` };
  const server = new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit: { headers } });
  const client = new StdioServerTransport();
  const unanswered = new Set<Promise<void>>();

  async function pass(message: JSONRPCMessage): Promise<void> {
    try {
      await server.send(message);
    } catch (failure) {
      if (!isJSONRPCRequest(message)) return;
      const error = { code: ErrorCode.InternalError, message: explain(url, failure) };
      await client.send({ jsonrpc: "2.0", id: message.id, error });
    }
  }

  server.onmessage = (message) => client.send(message);
  client.onmessage = (message) => {
    const passing = pass(message).finally(() => unanswered.delete(passing));
    unanswered.add(passing);
  };
  client.onerror = () => console.error("proofrun: Skipped a line of input that is not a JSON-RPC message.");
  // Nobody is left to answer once the client has closed its end of the output.
  const deserted = new Promise((resolve) => process.stdout.on("error", resolve));

  await server.start();
  await client.start();
  await Promise.race([stopped, deserted, finished(process.stdin).then(() => Promise.all(unanswered))]);
  await server.close();
  await client.close();
}

function explain(url: string, failure: unknown): string {
  if (failure instanceof StreamableHTTPError) return `${url} refused the request. ${failure.message}`;
  const cause = messageOf(failure instanceof Error ? (failure.cause ?? failure) : failure);
  return `Cannot reach ${url} (${cause}). Check PROOFRUN_URL and the server.`;
}
