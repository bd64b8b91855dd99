import type { Run, Target } from "../../../platform/db/client.ts";
import { getTarget } from "../../catalog/targets/targets.ts";
import type { Caller } from "../../workspaces/caller.ts";
import { watch } from "../../workspaces/watch.ts";
import { getRun } from "./runs.ts";

/** A run as it is now, then as it changes, until it has ended. */
export function followRun(caller: Caller, id: string): Promise<AsyncIterableIterator<Run>> {
  return watch(caller, {
    topic: (run) => `run:${run.id}`,
    urgentTopic: (run) => `run-ended:${run.id}`,
    load: () => getRun(caller, id),
    isFinal: (run) => run.status !== "RUNNING",
  });
}

/** A target as it is now, then whenever it, its cases or any of its runs change. */
export function followTarget(caller: Caller, id: string): Promise<AsyncIterableIterator<Target>> {
  return watch(caller, { topic: (target) => `target:${target.id}`, load: () => getTarget(caller, id) });
}

/** The run once it has ended, or as it stands when the time is up or `signal` aborts. */
export async function waitForRun(caller: Caller, id: string, seconds: number, signal: AbortSignal): Promise<Run> {
  const states = await followRun(caller, id);
  const giveUp = () => states.return?.();
  const timer = setTimeout(giveUp, signal.aborted ? 0 : seconds * 1000);
  signal.addEventListener("abort", giveUp);
  try {
    for await (const run of states) if (run.status !== "RUNNING") return run;
    return await getRun(caller, id);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", giveUp);
  }
}
