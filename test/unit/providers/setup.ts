import { onTestFinished } from "vitest";
import { type ChatSession, createChatClient } from "../../../server/engine/providers/client.ts";
import { scaledRetries } from "../../../server/engine/providers/retries.ts";
import type { ChatRequest, ModelSettings } from "../../../server/engine/providers/types.ts";
import type { FaultCode } from "../../../server/platform/core/fault.ts";
import { TimeLimit } from "../../../server/platform/core/time-limit.ts";
import type { Usage } from "../../../server/platform/core/usage.ts";
import { createOutbound } from "../../../server/platform/outbound/outbound.ts";
import { type ModelScript, modelOn, startModelServer } from "../../support/model-server.ts";

export function limitOf(seconds = 30, within?: AbortSignal) {
  const limit = new TimeLimit({ seconds, message: "Too slow.", within });
  onTestFinished(() => limit.end());
  return limit;
}

/** A client and a scripted model, both stopped when the test ends. */
export async function setUp(
  script?: ModelScript,
  settings: Partial<ModelSettings> = {},
  session: Partial<ChatSession> = {},
) {
  const server = await startModelServer(script);
  const outbound = createOutbound({ allowPrivate: true });
  onTestFinished(async () => void (await Promise.all([outbound.close(), server.close()])));
  const observed: (FaultCode | null)[] = [];
  const spent: (Usage | null)[] = [];
  const client = createChatClient({
    outbound,
    retries: scaledRetries(0.002),
    observe({ fault, usage }) {
      observed.push(fault);
      spent.push(usage);
    },
  });
  const chat = client.chatWith({ credentialsOf: () => ({ apiKey: null, headers: {} }), ...session });
  const model = modelOn(server, settings);
  const ask = (request: Partial<ChatRequest> = {}, limit = limitOf()) =>
    chat(model, { messages: [{ role: "user", content: "Hi" }], ...request }, limit);
  const bodies = () => server.requests.map(({ body }) => body);
  return { server, outbound, chat, model, ask, bodies, observed, spent };
}

/** A promise that the test settles. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}
