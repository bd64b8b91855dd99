import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Fault } from "../../platform/core/fault.ts";
import { LIMITS } from "../../platform/core/limits.ts";
import { stringifyExact } from "../../platform/core/long-integers.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";
import { type ProcessGroup, startGroup } from "../../platform/processes/group.ts";
import { keepLog, type ProcessLog } from "../../platform/processes/log.ts";
import type { Program, Returned } from "./types.ts";

/** Starts the command afresh for each call. Its standard output is the answer, and its standard error the log. */
export function startCommand(command: string[], folder: string, environment: NodeJS.ProcessEnv): Program {
  let group: ProcessGroup | undefined;
  let log: ProcessLog | undefined;
  let stopped = false;

  async function run(input: string, contextFile: string): Promise<Returned> {
    group = startGroup({ command, folder, environment: { ...environment, PROOFRUN_CONTEXT: contextFile } });
    const { leader, ended, kill } = group;
    let output = "";
    let flooded = false;
    function stopFlood(): void {
      flooded = true;
      kill();
    }
    log = keepLog([leader.stderr], stopFlood);
    leader.stdout?.setEncoding("utf8").on("data", (text: string) => {
      if (output.length + text.length > LIMITS.replyBytes) stopFlood();
      else output += text;
    });
    leader.stdin?.end(input);

    const { code, how } = await ended;
    if (flooded) throw new Fault("AGENT_FAILED", `The command printed more than ${LIMITS.replyBytes / 2 ** 20} MiB.`);
    if (code !== 0) throw new Fault("AGENT_FAILED", `The command ${how}.`);
    const text = output.replace(/\r?\n$/, "");
    return parseJson(text) === undefined ? { text } : { json: text };
  }

  return {
    ready: Promise.resolve(),
    ask(input, context) {
      // A file, since a long history would not fit in the environment.
      const temporary = mkdtempSync(join(tmpdir(), "proofrun-"));
      const contextFile = join(temporary, "context.json");
      writeFileSync(contextFile, stringifyExact(context));
      return run(input, contextFile).finally(() => rmSync(temporary, { recursive: true, force: true }));
    },
    takeLog: async () => log?.take() ?? "",
    isAlive: () => !stopped,
    async stop() {
      stopped = true;
      group?.kill();
      await group?.ended;
    },
  };
}
