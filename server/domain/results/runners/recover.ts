import { faultOutcome } from "../../../engine/generation/agent-call.ts";
import type { Db } from "../../../platform/db/client.ts";
import { announce } from "../../../platform/db/events.ts";
import type { App } from "../../app.ts";

/** A call that takes its runner down with it must not do so for ever. */
const MOST_ATTEMPTS = 5;
/** Beyond a call's own limit, which its runner enforces, for loading the agent and sending the outcome. */
const SPARE_MS = 180_000;

const IN_DOUBT = faultOutcome(
  "OUTCOME_UNKNOWN",
  "The runner stopped during this call, which was not repeated because it may have taken effect. Run the case again, and set safeToRepeat if repeats do no harm.",
);
const FATAL = faultOutcome(
  "AGENT_FAILED",
  `Its runner stopped ${MOST_ATTEMPTS} times while running this case. Check the runner's machine and its memory.`,
);
const OVERDUE = faultOutcome("TIMEOUT", "The runner took this call and never answered it. Check the runner's output.");

/** Offers the calls of runners that are gone to others, where that is safe, and ends the rest. */
export async function takeBackCalls({ prisma, now }: App): Promise<void> {
  const taken = await prisma.$queryRaw<{ id: string; address: string; runId: string }[]>`
    update agent_calls set runner_id = null, outcome = case
        when runner_id in (select id from runners) then ${JSON.stringify(OVERDUE)}::json
        when not safe_to_repeat then ${JSON.stringify(IN_DOUBT)}::json
        when attempts >= ${MOST_ATTEMPTS} then ${JSON.stringify(FATAL)}::json
      end
    where runner_id is not null and outcome is null and (runner_id not in (select id from runners)
      or claimed_at + (timeout_ms + ${SPARE_MS}) * interval '1 millisecond' < ${now()}::timestamptz)
    returning id, address, run_id as "runId"`;
  if (taken.length === 0) return;
  await announce(
    prisma,
    taken.flatMap(({ id, address, runId }) => [`call:${id}`, `calls:${address}`, `run:${runId}`] as const),
  );
}

/** A call is kept until its case run is over, so that a worker that takes the case run over finds its outcome. */
export async function removeSpentCalls({ prisma }: App): Promise<void> {
  await prisma.$executeRaw`
    delete from agent_calls where id = any(array(
      select id from agent_calls
      where (select status from case_runs where id = case_run_id) not in ('QUEUED', 'RUNNING') for update skip locked))`;
}

/** Tells those who follow the runs with calls at these addresses that what they wait for has changed. */
export async function announceWaiting(db: Db, addresses: string[]): Promise<void> {
  const calls = await db.agentCall.groupBy({ by: ["runId"], where: { address: { in: addresses } } });
  await announce(
    db,
    calls.map(({ runId }) => `run:${runId}` as const),
  );
}
