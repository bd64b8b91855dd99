import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { LIMITS } from "../core/limits.ts";
import { parseExact, stringifyExact } from "../core/long-integers.ts";
import { fileOf, type OwnProgram } from "../core/own-programs.ts";
import { PACKAGE_ROOT } from "../core/package.ts";
import { Wakeup } from "../core/wakeup.ts";
import { type Launch, startGroup } from "./group.ts";
import { keepLog } from "./log.ts";

/**
 * A process that runs someone else's code and exchanges messages about it. A message is one line of JSON on
 * descriptor 3, so nothing that the code prints can be taken for one.
 */
export interface Host {
  send(message: object): void;
  /** The next message, for one reader at a time. Rejects with a `HostEnded` once there can be no more. */
  receive(): Promise<unknown>;
  /** What it has printed since this was last called. */
  takeLog(): Promise<string>;
  isAlive(): boolean;
  /** The memory that it holds now. Null where the system does not say, as only Linux does. */
  residentBytes(): Promise<number | null>;
  /** Ends its whole process group at once. */
  stop(): Promise<void>;
}

/** The message ends a sentence about the process, such as "exited with code 3". */
export class HostEnded extends Error {}

const MOST = `${LIMITS.replyBytes / 1024 / 1024} MiB`;

export function startHost(launch: Launch): Host {
  const { leader, ended, kill } = startGroup(launch);
  const channel = leader.stdio[3] as Duplex;
  const messages: unknown[] = [];
  const wakeup = new Wakeup();
  let offence: string | undefined;
  let ending: string | undefined;
  let unfinished = "";

  function stopFor(reason: string): void {
    offence ??= reason;
    kill();
  }

  leader.stdin?.end();
  const log = keepLog([leader.stdout, leader.stderr], () => stopFor(`printed more than ${MOST}`));
  channel.setEncoding("utf8").on("data", (text: string) => {
    if (offence) return;
    const [first, ...others] = text.split("\n");
    const lines = [unfinished + first, ...others];
    if (lines.some(({ length }) => length > LIMITS.replyBytes)) return stopFor(`replied with more than ${MOST}`);
    unfinished = lines.pop() ?? "";
    try {
      for (const line of lines) messages.push(parseExact(line));
    } catch {
      stopFor("wrote to descriptor 3, which is Proofrun's");
    }
    wakeup.notify();
  });
  void ended.then(({ how }) => {
    ending = offence ?? how;
    wakeup.notify();
  });

  return {
    send: (message) => void channel.write(`${stringifyExact(message)}\n`),
    async receive() {
      while (messages.length === 0 || offence) {
        if (ending) throw new HostEnded(ending);
        await wakeup.wait();
      }
      return messages.shift();
    },
    async takeLog() {
      // What was printed before a message may still be in its pipe. It is read between two turns of the event loop.
      await nextTurn();
      await nextTurn();
      return log.take();
    },
    isAlive: () => !offence && !ending && leader.exitCode === null && leader.signalCode === null,
    async residentBytes() {
      const status = await readFile(`/proc/${leader.pid}/status`, "utf8").catch(() => "");
      const kibibytes = /^VmRSS:\s*(\d+)/m.exec(status)?.[1];
      return kibibytes ? Number(kibibytes) * 1024 : null;
    },
    async stop() {
      kill();
      await ended;
    },
  };
}

// Node 20 cannot start on TypeScript, so jiti loads the entry point, whichever kind it is.
const BOOTSTRAP = "const [jiti, entry] = process.argv.splice(1, 2); require(jiti).createJiti(entry).import(entry);";

/** The command that runs one of Proofrun's own modules in a process. */
export function ownCommand(program: OwnProgram, nodeFlags: string[] = []): string[] {
  const jiti = createRequire(import.meta.url).resolve("jiti");
  return [process.execPath, ...nodeFlags, "--eval", BOOTSTRAP, jiti, fileOf(program)];
}

/** The command that runs one of Proofrun's own Python files in the user's active environment. */
export function pythonCommand(file: string, { VIRTUAL_ENV }: NodeJS.ProcessEnv): string[] {
  const python = VIRTUAL_ENV ? join(VIRTUAL_ENV, "bin", "python") : "python3";
  // Unbuffered, so that what it printed before a crash is kept, and leaving no __pycache__ in the user's checkout.
  return [python, "-u", "-B", join(PACKAGE_ROOT, file)];
}
