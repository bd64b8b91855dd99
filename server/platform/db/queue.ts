import type { Db } from "./client.ts";

/** The payload of each job. `server/worker` holds what they do. Any of them may run more than once. */
export interface Jobs {
  /** Work through a lane's queued case runs. */
  drain_lane: { lane: string };
  /** Start a suite's scheduled run, if it is still due. */
  run_due_suite: { workspaceId: string; suiteId: string };
  /** Give verdicts to a target's canaries whose runs have ended. */
  decide_canaries: { workspaceId: string; targetId: string };
  /** Delete the blobs that no run of a workspace uses any more. */
  sweep_blobs: { workspaceId: string };
  /** Make a delivery's next attempt, unless that has been made. */
  deliver_webhook: { workspaceId: string; deliveryId: string; attemptsMade: number };
}

export interface JobOptions {
  /** A worker can decline jobs by their flags. One with a `workspaceId` also gets the flag `TASK:WORKSPACE`. */
  flags?: string[];
  maxAttempts?: number;
  /** A job takes the place of a waiting one with the same key. */
  key?: string;
  delayS?: number;
  /** Jobs with a lower number go first. */
  priority?: number;
}

/** Adds a graphile-worker job. Inside a transaction, the job exists only if that commits. */
export async function enqueue<Task extends keyof Jobs>(
  db: Db,
  task: Task,
  payload: Jobs[Task],
  { flags = [], maxAttempts = 25, key, delayS = 0, priority = 0 }: JobOptions = {},
): Promise<void> {
  const allFlags = "workspaceId" in payload ? [...flags, `${task}:${payload.workspaceId}`] : flags;
  await db.$executeRaw`
    select graphile_worker.add_job(
      ${task}, ${JSON.stringify(payload)}::json, max_attempts => ${maxAttempts}::int, flags => ${allFlags}::text[],
      job_key => ${key ?? null}::text, run_at => now() + make_interval(secs => ${delayS}::int),
      priority => ${priority}::int)`;
}
