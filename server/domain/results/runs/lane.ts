import { addressOfAgent } from "../../../engine/generation/code-agent.ts";
import { codeAgentsOf, endpointsOf, modelsOf } from "../../../engine/generation/inspect.ts";
import { fingerprint } from "../../../platform/core/json.ts";
import type { Db } from "../../../platform/db/client.ts";
import { announce } from "../../../platform/db/events.ts";
import { enqueue } from "../../../platform/db/queue.ts";
import { type Plan, plannedJudge } from "./plan.ts";

/**
 * A lane is the queue of all case runs, of any run, that call the same models and URLs. A worker takes from a lane no
 * more than those can serve at once, its width, so a slow model holds up its own lane and no other.
 */
export function laneOf(plan: Plan, judgeModelId: string | null): string {
  const answering = plan.rescoring ? [] : [...modelsOf(plan.target), ...endpointsOf(plan.target), ...runnersOf(plan)];
  const judge = plannedJudge(plan, judgeModelId);
  const slots = new Map([...answering, ...(judge ? [judge] : [])].map(({ id, concurrency }) => [id, concurrency]));
  const width = [...slots.values()].reduce((sum, concurrency) => sum + concurrency, 0) || WIDTH_WITH_NOTHING_TO_CALL;
  return `${width}:${fingerprint([...slots.keys()].sort())}`;
}

/** Each revision has a lane of its own, so one whose runner is away holds up no other. */
function runnersOf({ target }: Plan): { id: string; concurrency: number }[] {
  return codeAgentsOf(target).map((agent) => ({ id: addressOfAgent(agent), concurrency: agent.code.concurrency }));
}

const WIDTH_WITH_NOTHING_TO_CALL = 64;

export function widthOf(lane: string): number {
  return Number.parseInt(lane, 10);
}

/** Asks for one more worker on a lane. The job carries the lane as a flag, which workers already on it decline. */
export function inviteWorker(db: Db, lane: string): Promise<void> {
  return enqueue(db, "drain_lane", { lane }, { flags: [lane] });
}

/** Tells the workers on these lanes, and one that is not, that there is new work. */
export async function openLanes(db: Db, lanes: string[]): Promise<void> {
  for (const lane of lanes) await inviteWorker(db, lane);
  await announce(
    db,
    lanes.map((lane) => `lane:${lane}` as const),
  );
}
