import { setTimeout as sleep } from "node:timers/promises";
import type { App } from "../domain/app.ts";
import { abandonRun } from "../domain/lifecycle/runs/stop.ts";
import type { Running } from "../platform/core/running.ts";
import { holdSession } from "../platform/db/session.ts";

/** Long enough for a command that only lost its connection to take its lock again. */
const SECOND_LOOK_MS = 2000;

/** Shows that a command is alive, by a lock that Postgres frees however the process ends. */
export function holdCommandLock({ databaseUrl }: App, commandId: string): Promise<Running> {
  return holdSession(databaseUrl, {
    async setUp(client) {
      await client.query("select pg_advisory_lock(hashtextextended($1, 0))", [commandId]);
    },
  });
}

/** Cancels the runs of commands that were killed, which would otherwise go on spending under the next process. */
export async function cancelRunsOfDeadCommands(app: App): Promise<void> {
  const suspects = await runsOfAbsentCommands(app);
  if (suspects.length === 0) return;
  await sleep(SECOND_LOOK_MS);
  for (const id of await runsOfAbsentCommands(app)) if (suspects.includes(id)) await abandonRun(app, id);
}

async function runsOfAbsentCommands({ prisma, commandId }: App): Promise<string[]> {
  const runs = await prisma.$queryRaw<{ id: string }[]>`
    select id from runs where status = 'RUNNING' and command_id is not null
      and command_id is distinct from ${commandId}::uuid
      and pg_try_advisory_xact_lock_shared(hashtextextended(command_id::text, 0))`;
  return runs.map(({ id }) => id);
}
