// Runs in a process of its own: loads an agent's module, and calls its function for each message on descriptor 3.

import { Socket } from "node:net";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { createJiti } from "jiti";

type Agent = (input: string, context: object) => unknown;
/** host.py sends the same messages. */
type Reply = { ready: true } | { text: string } | { json: string } | { error: string };

const channel = new Socket({ fd: 3 });
// A module that compares itself with the program's path, or reads its arguments, finds that it is only imported.
const [file = "", exported = ""] = process.argv.splice(1, 2, fileURLToPath(import.meta.url));

async function load(): Promise<Agent> {
  const loaded: Record<string, unknown> = await createJiti(file, { tsconfigPaths: true }).import(file);
  const agent = exported ? loaded[exported] : (loaded.default ?? loaded);
  if (typeof agent === "function") return agent as Agent;
  const functions = Object.keys(loaded).filter((name) => typeof loaded[name] === "function");
  const hint = functions.length > 0 ? `Name one after a #: it exports ${functions.join(", ")}.` : "Export one.";
  throw new Error(`It has no function as its ${exported ? `export "${exported}"` : "default export"}. ${hint}`);
}

async function answerOf(returned: unknown): Promise<Reply> {
  if (typeof returned === "string") return { text: returned };
  if (returned === undefined || returned === null) return { text: "" };
  if (typeof returned !== "object") return { json: JSON.stringify(returned) };
  if (Symbol.asyncIterator in returned) return { text: await joined(returned as AsyncIterable<unknown>) };
  // A framework's result holds the prompt and every step too, so a metric could find in it what was never answered.
  const kind = returned.constructor?.name ?? "Object";
  if (kind === "Object" || kind === "Array") return { json: JSON.stringify(returned) };
  throw new Error(`It returned a ${kind}. Return the answer itself, as text or as plain JSON data.`);
}

async function joined(pieces: AsyncIterable<unknown>): Promise<string> {
  let text = "";
  for await (const piece of pieces) {
    if (typeof piece !== "string") throw new Error("It returned a stream of something other than text.");
    text += piece;
  }
  return text;
}

function failure(error: unknown): Reply {
  console.error(error);
  return { error: String(error) };
}

async function send(reply: Reply): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) await new Promise((flushed) => stream.write("", flushed));
  channel.write(`${JSON.stringify(reply)}\n`);
}

async function serve(agent: Agent): Promise<void> {
  await send({ ready: true });
  for await (const line of createInterface({ input: channel })) {
    const { input, context } = JSON.parse(line);
    await send(
      await Promise.resolve()
        .then(() => agent(input, context))
        .then(answerOf)
        .catch(failure),
    );
  }
}

await load().then(serve, (error) => send(failure(error)));
