import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

export interface Launch {
  /** The program and its arguments. No shell reads them. */
  command: string[];
  folder: string;
  environment: NodeJS.ProcessEnv;
}

/** A process and all that it starts, which live and end together. */
export interface ProcessGroup {
  /** Its standard streams and descriptor 3 are pipes. */
  leader: ChildProcess;
  /** Resolves once the whole group has ended and its output has been read. It never rejects. */
  ended: Promise<Exit>;
  kill(): void;
}

export interface Exit {
  code: number | null;
  /** Ends a sentence about the process, such as "exited with code 3". */
  how: string;
}

/** Windows has none. There only the leader is ended, and Node itself ends it with this process. */
const HAS_GROUPS = process.platform !== "win32";
/** Its input closes when this process ends, even by SIGKILL, and it then ends the group that it was given. */
const WATCHDOG = 'read _; kill -s KILL -- "-$0"';
/** A descendant that has left the group can hold the pipes open for ever. */
const LAST_OUTPUT_MS = 500;

export function startGroup({ command: [program = "", ...args], folder, environment }: Launch): ProcessGroup {
  const leader = spawn(program, args, {
    cwd: folder,
    env: environment,
    detached: HAS_GROUPS,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  // A write to a process that has ended fails, and `ended` says why.
  for (const stream of leader.stdio) stream?.on("error", () => {});
  const { pid } = leader;
  if (pid === undefined) {
    const ended = once(leader, "error").then(([{ code }]) => ({ code: null, how: notStarted(program, code) }));
    return { leader, ended, kill: () => {} };
  }

  const watchdog = HAS_GROUPS
    ? spawn("/bin/sh", ["-c", WATCHDOG, String(pid)], { detached: true, stdio: ["pipe", "ignore", "ignore"] })
    : undefined;
  let isOver = false;
  function kill(): void {
    try {
      // Once the group is gone, its number may become another's.
      if (!isOver) process.kill(HAS_GROUPS ? -Number(pid) : Number(pid), "SIGKILL");
    } catch {
      // Its last member has already ended.
    }
  }
  watchdog?.on("error", kill);

  const closed = once(leader, "close");
  const ended = once(leader, "exit").then(async ([code, signal]) => {
    kill();
    isOver = true;
    watchdog?.kill("SIGKILL");
    await Promise.race([closed, sleep(LAST_OUTPUT_MS, null, { ref: false })]);
    for (const stream of leader.stdio) stream?.destroy();
    return { code, how: signal ? `was ended by ${signal}` : `exited with code ${code}` };
  });
  return { leader, ended, kill };
}

function notStarted(program: string, code: string): string {
  return `could not be started: ${code === "ENOENT" ? `there is no program "${program}"` : `"${program}" gave ${code}`}`;
}
