import type { Task, TaskList } from "graphile-worker";
import type { JobPoolOptions } from "./job-pool.ts";

/**
 * Keeps jobs with the same flag to a share of a pool. `most` says how many may run at once for each kind of flag, which
 * is the part before its colon. The rest stay in the queue, where they hold up nobody.
 */
export function inShares(tasks: TaskList, most: Record<string, number>): Omit<JobPoolOptions, "concurrency"> {
  const running = new Map<string, number>();
  const isFull = (flag: string) =>
    (running.get(flag) ?? 0) >= (most[flag.replace(/:.*/, "")] ?? Number.POSITIVE_INFINITY);

  function count(flags: string[], change: number): void {
    for (const flag of flags) {
      running.set(flag, (running.get(flag) ?? 0) + change);
      if (running.get(flag) === 0) running.delete(flag);
    }
  }

  const shared =
    (task: Task | undefined): Task =>
    async (payload, helpers) => {
      const { task_identifier: name, priority, run_at: runAt, max_attempts: maxAttempts } = helpers.job;
      const flags = Object.keys(helpers.job.flags ?? {});
      // Several jobs can be fetched at once, before the first of them has had its flags declined.
      if (flags.some(isFull))
        return void (await helpers.addJob(name, payload, { flags, priority, runAt, maxAttempts }));
      count(flags, 1);
      try {
        await task?.(payload, helpers);
      } finally {
        count(flags, -1);
      }
    };

  return {
    tasks: Object.fromEntries(Object.entries(tasks).map(([name, task]) => [name, shared(task)])),
    declinedFlags: () => [...running.keys()].filter(isFull),
  };
}
