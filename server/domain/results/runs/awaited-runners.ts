import { addressOfAgent } from "../../../engine/generation/code-agent.ts";
import { codeAgentsOf } from "../../../engine/generation/inspect.ts";
import type { CodeAgent } from "../../../engine/generation/types.ts";
import type { Db, Run } from "../../../platform/db/client.ts";
import { planOf } from "./plan.ts";

/** The calls that no attached runner could take, by run and address. Null asks about every run. */
export function unservedCalls(db: Db, runIds: string[] | null): Promise<{ runId: string; address: string }[]> {
  return db.$queryRaw`
    select distinct run_id as "runId", address from agent_calls as call
    where runner_id is null and outcome is null and (${runIds === null} or run_id = any(${runIds ?? []}::uuid[]))
      and not exists (select from runners where address = any(addresses) and coalesce(run_id, call.run_id) = call.run_id)`;
}

/** For each run, the agents that it has a call for and that no runner serves at their revision. */
export async function awaitedAgents(db: Db, runs: readonly Run[]): Promise<CodeAgent[][]> {
  const running = runs.filter(({ status }) => status === "RUNNING").map(({ id }) => id);
  const unserved = running.length > 0 ? await unservedCalls(db, running) : [];
  return runs.map((run) => {
    const addresses = unserved.filter(({ runId }) => runId === run.id).map(({ address }) => address);
    if (addresses.length === 0) return [];
    return codeAgentsOf(planOf(run).target).filter((agent) => addresses.includes(addressOfAgent(agent)));
  });
}
