import { resolve } from "node:path";
import { z } from "zod";
import { Fault } from "../../platform/core/fault.ts";
import { withDigitStrings } from "../../platform/core/long-integers.ts";
import { HostEnded, ownCommand, pythonCommand, startHost } from "../../platform/processes/host.ts";
import type { Program } from "./types.ts";

const failed = z.object({ error: z.string() });
const loading = z.union([z.object({ ready: z.literal(true) }), failed]);
const answering = z.union([z.object({ text: z.string() }), z.object({ json: z.string() }), failed]);

/** Loads a module into a process, which stays warm and answers one call after another. */
export function startModule(module: string, folder: string, environment: NodeJS.ProcessEnv): Program {
  const [file = "", exported = ""] = module.split(/#(?=[^#/]*$)/);
  const command = [...hostCommand(file, environment), resolve(folder, file), exported];
  const host = startHost({ command, folder, environment });

  async function receive<T extends object>(schema: z.ZodType<T | { error: string }>, doing: string): Promise<T> {
    const message = await host.receive().catch((error) => {
      throw error instanceof HostEnded ? new Fault("AGENT_FAILED", `${module} ${doing}: it ${error.message}.`) : error;
    });
    const reply = schema.safeParse(message).data ?? { error: "it wrote to descriptor 3, which is Proofrun's." };
    if ("error" in reply) throw new Fault("AGENT_FAILED", `${module} ${doing}: ${reply.error}`);
    return reply;
  }

  return {
    ready: receive(loading, "could not be loaded").then(() => {}),
    ask(input, context) {
      // JavaScript would round a long integer, so it gets the digits as text.
      host.send({ input, context: file.endsWith(".py") ? context : withDigitStrings(context) });
      return receive<{ text: string } | { json: string }>(answering, "failed");
    },
    takeLog: host.takeLog,
    isAlive: host.isAlive,
    stop: host.stop,
  };
}

function hostCommand(file: string, environment: NodeJS.ProcessEnv): string[] {
  if (file.endsWith(".py")) return pythonCommand("server/runner/hosts/host.py", environment);
  return ownCommand("runner/hosts/node");
}
