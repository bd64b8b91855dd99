import { createOutbound } from "../../server/platform/outbound/outbound.ts";
import { openGuard } from "../../server/runner/guard/guard.ts";
import { startHttpServer } from "../../test/support/http-server.ts";
import { WIRES } from "../../test/support/model-wires.ts";
import { atMost, type Figure, middle, timed } from "./workload.ts";

const PAIRS = 201;
const WARM_UP = 30;
const TOKENS = 500;
const PROMPT = { input: "", history: [], variables: {}, toolResults: {} };

/** The time that the guard adds to a model call: the same call with it and without, in turn. */
export async function guard(): Promise<Figure[]> {
  const model = await startHttpServer();
  const environment = { OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_API_KEY: "sk-stand-in-0123456789" };
  const proxy = await openGuard({ allowTools: [], environment, swap: null, prices: [] });
  const client = createOutbound({ allowPrivate: true });
  const { signal } = new AbortController();

  async function addedMs(path: string, stream: boolean): Promise<number> {
    const reply = replyAt(path, stream);
    model.script(() => reply);
    const body = JSON.stringify(requestAt(path, stream));
    const call = (origin: string) =>
      timed(async () => {
        const { text } = await client.request({ url: origin + path, method: "POST", headers: {}, body, signal });
        if (text !== reply) throw new Error(`The reply did not come through: ${text.slice(0, 200)}`);
      });
    const added: number[] = [];
    for (let pair = 0; pair < WARM_UP + PAIRS; pair++) {
      const session = proxy.begin(PROMPT);
      added.push((await call(proxy.environment.OPENAI_BASE_URL ?? "")) - (await call(model.url)));
      session.end();
      model.requests.length = 0;
    }
    return middle(added.slice(WARM_UP)) * 1000;
  }

  try {
    const figures: Figure[] = [];
    for (const path of Object.keys(WIRES)) {
      figures.push(atMost(10, `Guard: added to ${path}`, await addedMs(path, false), "ms"));
      figures.push(atMost(10, `Guard: added to ${path}, streamed`, await addedMs(path, true), "ms"));
    }
    return figures;
  } finally {
    await Promise.all([client.close(), proxy.close(), model.close()]);
  }
}

/** 20 tools and 20 messages, in about 30 KB. */
function requestAt(path: string, stream: boolean): object {
  const schema = { type: "object", properties: { order: { type: "string", description: "Its number. ".repeat(10) } } };
  const tools = Array.from({ length: 20 }, (_, index) => {
    const tool = { name: `tool_${index}`, description: "It does a thing. ".repeat(15) };
    if (path === "/v1/messages") return { ...tool, input_schema: schema };
    const whole = { ...tool, parameters: schema };
    return path === "/v1/responses" ? { type: "function", ...whole } : { type: "function", function: whole };
  });
  const messages = Array.from({ length: 20 }, () => ({ role: "user", content: "Some words. ".repeat(85) }));
  return { model: "stand-in", stream, tools, [path === "/v1/responses" ? "input" : "messages"]: messages };
}

/** Streamed, it has an event for each token, as a provider's has. */
function replyAt(path: string, stream: boolean): string {
  const content = "word ".repeat(TOKENS);
  const turn = { serial: 1, model: "stand-in", content, calls: [], usage: { inputTokens: 7000, outputTokens: TOKENS } };
  if (!stream) return JSON.stringify(WIRES[path]?.body(turn));
  const half = `"${content.slice(content.length / 2)}"`;
  const events = WIRES[path]?.stream(turn).split(/(?<=\n\n)/) ?? [];
  return events
    .map((event) => (event.includes(half) ? event.replace(half, '"word "').repeat(TOKENS / 2) : event))
    .join("");
}
