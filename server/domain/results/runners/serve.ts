import { z } from "zod";
import { type AgentCall, callOutcomeInput } from "../../../engine/generation/agent-call.ts";
import { Refusal } from "../../../platform/core/errors.ts";
import { name, parse } from "../../../platform/core/input.ts";
import { storableJson } from "../../../platform/core/json.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { Wakeup } from "../../../platform/core/wakeup.ts";
import type { Prisma } from "../../../platform/db/client.ts";
import { announce, CHANNEL, type Topic } from "../../../platform/db/events.ts";
import { type Caller, transaction } from "../../workspaces/caller.ts";
import { decodeCall } from "./calls.ts";
import { addressesFor, type Offer, offerInput, requireRunnerScope, runnerIdOf } from "./offer.ts";
import { announceWaiting, takeBackCalls } from "./recover.ts";

export interface ClaimedCall {
  key: string;
  /** The agent's place in the offer. */
  agent: number;
  call: AgentCall;
}

export interface Assignment {
  calls: ClaimedCall[];
  /** Those that it is holding whose outcomes are no longer wanted. */
  withdrawn: string[];
}

/** Each request is also a heartbeat, so it must return well before a runner would be given up on. */
const LONGEST_WAIT_MS = 2000;

/**
 * Gives a runner the calls that it has room for, waiting a little if there are none. Calls that it was given and is
 * not holding are given again, so a reply that is lost on the way loses nothing.
 */
export async function claimCalls(caller: Caller, input: unknown): Promise<Assignment> {
  requireRunnerScope(caller);
  const offer = parse(offerInput, input);
  const addresses = await addressesFor(caller, offer);
  const runnerId = runnerIdOf(caller, offer.runner);

  const wakeup = new Wakeup();
  const topics: Topic[] = [`runner:${runnerId}`, ...addresses.flat().map((address) => `calls:${address}` as const)];
  const stops = topics.map((topic) => caller.app.events.on(topic, () => wakeup.notify()));
  let isLast = false;
  const timer = setTimeout(() => {
    isLast = true;
    wakeup.notify();
  }, LONGEST_WAIT_MS);
  try {
    // A runner's first request is answered at once, so that it can tell that it is attached.
    if (await signIn(caller, runnerId, offer, addresses.flat())) isLast = true;
    while (true) {
      const assignment = await assign(caller, runnerId, offer, addresses);
      if (isLast || assignment.calls.length + assignment.withdrawn.length > 0) return assignment;
      await wakeup.wait();
      if (!(await caller.db.runner.count({ where: { id: runnerId } }))) isLast = true;
    }
  } finally {
    clearTimeout(timer);
    for (const stop of stops) stop();
  }
}

/** Whether the runner is new, or had been given up on. */
async function signIn({ db, app }: Caller, id: string, { runId }: Offer, addresses: string[]): Promise<boolean> {
  const data = { runId, addresses, heartbeatAt: app.now() };
  if ((await db.runner.updateMany({ where: { id }, data })).count > 0) return false;
  await db.runner.createMany({ data: { id, ...data }, skipDuplicates: true });
  await announceWaiting(db, addresses);
  return true;
}

async function assign({ db, app }: Caller, runnerId: string, offer: Offer, addresses: string[][]): Promise<Assignment> {
  for (const [index, { concurrency }] of offer.agents.entries()) {
    await db.$executeRaw`
      update agent_calls set runner_id = ${runnerId}::uuid, attempts = attempts + 1, claimed_at = ${app.now()}::timestamptz
      where exists (select from runners where id = ${runnerId}::uuid) and id = any(array(
        select id from agent_calls
        where address = any(${addresses[index]}::text[]) and runner_id is null and outcome is null
          and run_id = coalesce(${offer.runId}::uuid, run_id)
        order by created_at
        limit greatest(0, ${concurrency}::int - (
          select count(*) from agent_calls
          where runner_id = ${runnerId}::uuid and outcome is null and address = any(${addresses[index]}::text[])))
        for update skip locked))`;
  }
  const own = await db.$queryRaw<{ id: string; address: string; call: Prisma.JsonValue }[]>`
    select id, address, case when outcome is null and id <> all(${offer.holding}::text[]) then call end as call
    from agent_calls where runner_id = ${runnerId}::uuid order by created_at`;
  const ownIds = new Set(own.map(({ id }) => id));
  return {
    calls: own.flatMap(({ id, address, call }) => {
      const agent = addresses.findIndex((each) => each.includes(address));
      return call && agent >= 0 ? { key: id, agent, call: decodeCall(call) } : [];
    }),
    withdrawn: offer.holding.filter((key) => !ownIds.has(key)),
  };
}

const answerInput = z.strictObject({ runner: name, key: name, outcome: callOutcomeInput });

/** Stores the outcome of a call. False if the call is not this runner's any more, or already has one. */
export async function answerCall(caller: Caller, input: unknown): Promise<boolean> {
  requireRunnerScope(caller);
  const { runner, key, outcome } = parse(answerInput, input);
  const stored = storableJson({ ...outcome, log: outcome.log.slice(-2 * LIMITS.logLength) });
  if (stored.length > LIMITS.outcomeLength) {
    throw new Refusal("TOO_LARGE", `An answer with its transcript can take ${LIMITS.outcomeLength / 2 ** 20} MiB.`);
  }
  const runnerId = runnerIdOf(caller, runner);
  const notified = await caller.db.$executeRaw`
    with answered as (
      update agent_calls set outcome = ${stored}::json
      where id = ${key} and runner_id = ${runnerId}::uuid and outcome is null returning id, runner_id
    )
    select pg_notify(${CHANNEL}, topic) from answered, unnest(array['call:' || id, 'runner:' || runner_id]) as topic`;
  return notified > 0;
}

/** A runner that stops gives its calls back at once. Those that it is not holding were never begun. */
export async function detachRunner(caller: Caller, input: unknown): Promise<boolean> {
  requireRunnerScope(caller);
  const { runner, holding } = parse(offerInput.pick({ runner: true, holding: true }), input);
  const id = runnerIdOf(caller, runner);
  const attached = await caller.db.runner.findUnique({ where: { id } });
  if (!attached) return false;
  // In one transaction, or upkeep could take the calls that were never begun for lost ones.
  await transaction(caller, async ({ db }) => {
    await db.runner.deleteMany({ where: { id } });
    await db.agentCall.updateMany({
      where: { runnerId: id, id: { notIn: holding } },
      data: { runnerId: null, attempts: { decrement: 1 } },
    });
  });
  await takeBackCalls(caller.app);
  await announce(caller.db, [`runner:${id}`, ...attached.addresses.map((address) => `calls:${address}` as const)]);
  await announceWaiting(caller.db, attached.addresses);
  return true;
}
