import type { AgentCall, CallOutcome } from "../../../engine/generation/agent-call.ts";
import { type AskRunner, addressOfAgent } from "../../../engine/generation/code-agent.ts";
import { fingerprint, storableJson } from "../../../platform/core/json.ts";
import { Wakeup } from "../../../platform/core/wakeup.ts";
import { columnDecoder } from "../../../platform/db/client.ts";
import { CHANNEL } from "../../../platform/db/events.ts";
import { retrying } from "../../../platform/db/retry.ts";
import type { App } from "../../app.ts";

export const decodeCall = columnDecoder<AgentCall>();
const decodeOutcome = columnDecoder<CallOutcome | null>();

/** A call that is already there is left as it is. */
const POST = `
  with posted as (
    insert into agent_calls (id, case_run_id, run_id, address, call, safe_to_repeat, timeout_ms)
    select $1, id, run_id, $3, $4, $5, $6 from case_runs where id = $2 and status = 'RUNNING'
    on conflict do nothing
    returning run_id
  )
  select pg_notify('${CHANNEL}', topic) from posted, unnest(array['calls:' || $3, 'run:' || run_id]) as topic`;

/** The worker's side: leaves each call in the database, where it outlives the worker, and waits for its outcome. */
export function runnerAsker({ pool, events }: Pick<App, "pool" | "events">): AskRunner {
  return async (agent, call, signal) => {
    const address = addressOfAgent(agent);
    // After a crash the prompt is made from stored turns, in which what Postgres cannot hold has been replaced.
    const id = fingerprint([call.threadId, address, call.place, JSON.parse(storableJson(call.prompt))]);
    const wakeup = new Wakeup();
    const wake = () => wakeup.notify();
    const stopListening = events.on(`call:${id}`, wake);
    const query = (text: string, values: unknown[]) =>
      retrying(
        () => pool.query(text, values),
        () => !signal.aborted,
      );
    signal.addEventListener("abort", wake);
    try {
      await query(POST, [id, call.threadId, address, storableJson(call), agent.code.safeToRepeat, call.timeoutMs]);
      while (true) {
        signal.throwIfAborted();
        const { rows } = await query("select outcome from agent_calls where id = $1", [id]);
        const outcome = decodeOutcome(rows[0]?.outcome ?? null);
        if (outcome) return outcome;
        await wakeup.wait();
      }
    } finally {
      stopListening();
      signal.removeEventListener("abort", wake);
    }
  };
}
