import {
  isJSONRPCRequest,
  type JSONRPCMessage,
  ProtocolErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  serializeMessage,
} from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { messageOf } from "../../platform/core/errors.ts";
import { LIMITS } from "../../platform/core/limits.ts";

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
  const client = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: LIMITS.requestBytes });
  const unanswered = new Set<Promise<void>>();

  // The transport closes with its input and would then drop the answers that are still due.
  const reply = (message: JSONRPCMessage) => void process.stdout.write(serializeMessage(message));

  async function pass(message: JSONRPCMessage): Promise<void> {
    try {
      await server.send(message);
    } catch (failure) {
      if (!isJSONRPCRequest(message)) return;
      const error = { code: ProtocolErrorCode.InternalError, message: explain(url, failure) };
      reply({ jsonrpc: "2.0", id: message.id, error });
    }
  }

  server.onmessage = reply;
  client.onmessage = (message) => {
    const passing = pass(message).finally(() => unanswered.delete(passing));
    unanswered.add(passing);
  };
  client.onerror = () => console.error("proofrun: Skipped a line of input that is not a JSON-RPC message.");
  // Nobody is left to answer once the client has closed its end of the output.
  const deserted = new Promise((resolve) => process.stdout.on("error", resolve));
  const inputEnded = new Promise<void>((resolve) => {
    client.onclose = resolve;
  });

  await server.start();
  await client.start();
  await Promise.race([stopped, deserted, inputEnded.then(() => Promise.all(unanswered))]);
  await server.close();
  await client.close();
}

function explain(url: string, failure: unknown): string {
  if (failure instanceof SdkHttpError) return `${url} refused the request. ${failure.message}`;
  const cause = messageOf(failure instanceof Error ? (failure.cause ?? failure) : failure);
  return `Cannot reach ${url} (${cause}). Check PROOFRUN_URL and the server.`;
}
