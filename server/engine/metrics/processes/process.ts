import { z } from "zod";
import { FAULT_CODES, type FaultCode } from "../../../platform/core/fault.ts";
import { type Host, HostEnded, ownCommand, pythonCommand, startHost } from "../../../platform/processes/host.ts";
import { type Description, readDescription } from "../../judging/metric.ts";
import type { FromHost, ToHost } from "../hosts/messages.ts";

const LOAD_SECONDS = 30;
const HEAP_MEBIBYTES = 512;

/** Told what a plugin's file has printed. */
export type OnPrinted = (file: string, text: string) => void;

/** A process that has loaded one plugin file. */
export interface PluginProcess extends Pick<Host, "isAlive" | "residentBytes" | "stop"> {
  metrics: Description[];
  send(message: ToHost): void;
  /** The next message. It never rejects: the end of the process, for any reason, is told as `crashed`. */
  receive(): Promise<FromHost>;
}

const fault = z.object({ code: z.enum(Object.keys(FAULT_CODES) as FaultCode[]), message: z.string() });
const fromHost: z.ZodType<FromHost> = z.discriminatedUnion("type", [
  z.object({ type: z.literal("loaded"), metrics: z.array(z.unknown()) }),
  z.object({ type: z.literal("ask"), id: z.int(), method: z.string(), question: z.unknown().default(null) }),
  z.object({ type: z.literal("scored"), result: z.unknown(), memory: z.number() }),
  z.object({ type: z.literal("failed"), fault, memory: z.number() }),
  z.object({ type: z.literal("crashed"), why: z.string().transform((why) => oneLine(why).slice(0, 2000)) }),
]);

export function isPython(file: string): boolean {
  return file.endsWith(".py");
}

/** Rejects with the reason when the file cannot be loaded. */
export async function startPluginProcess(file: string, onPrinted: OnPrinted): Promise<PluginProcess> {
  const program = isPython(file)
    ? pythonCommand("server/engine/metrics/hosts/host.py", process.env)
    : ownCommand("engine/metrics/hosts/node", [`--max-old-space-size=${HEAP_MEBIBYTES}`]);
  const host = startHost({ command: [...program, file], folder: process.cwd(), environment: process.env });

  async function receive(): Promise<FromHost> {
    const message = await host.receive().catch(crashOf);
    const printed = await host.takeLog();
    if (printed) onPrinted(file, printed);
    return fromHost.safeParse(message).data ?? crashed("It wrote to descriptor 3, which is Proofrun's.");
  }

  let timer: NodeJS.Timeout | undefined;
  const tooSlow = new Promise<FromHost>((resolve) => {
    timer = setTimeout(resolve, LOAD_SECONDS * 1000, crashed(`It did not finish loading in ${LOAD_SECONDS} seconds.`));
  });
  try {
    const first = await Promise.race([receive(), tooSlow]);
    if (first.type !== "loaded") throw new Error(first.type === "crashed" ? first.why : "It gave no metrics.");
    return { ...host, metrics: first.metrics.map(readDescription), receive };
  } catch (error) {
    await host.stop();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

function crashOf(error: unknown): FromHost {
  if (!(error instanceof HostEnded)) throw error;
  const hint = error.message.includes("SIGABRT") ? `, as Node is when it fills its ${HEAP_MEBIBYTES} MiB of heap` : "";
  return crashed(`It ${error.message}${hint}.`);
}

function crashed(why: string): FromHost {
  return { type: "crashed", why };
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
