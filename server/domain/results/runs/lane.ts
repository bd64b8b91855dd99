import { addressOfAgent } from "../../../engine/generation/code-agent.ts";
import { codeAgentsOf, endpointsOf, modelsOf } from "../../../engine/generation/inspect.ts";
import { fingerprint } from "../../../platform/core/json.ts";
import type { Db } from "../../../platform/db/client.ts";
import { announce } from "../../../platform/db/events.ts";
import { enqueue } from "../../../platform/db/queue.ts";
import { type Plan, plannedJudge } from "./plan.ts";
import type { PluginVersions } from "./plugins.ts";

/**
 * A lane is the queue of all case runs, of any run, that call the same models and URLs. A worker takes from a lane little
 * more than those can serve at once, its width, so a slow model holds up its own lane and no other.
 */
export function laneOf(plan: Plan, judgeModelId: string | null, userModelIds: string[] = []): string {
  const answering = plan.rescoring ? [] : [...modelsOf(plan.target), ...endpointsOf(plan.target), ...runnersOf(plan)];
  const judge = plannedJudge(plan, judgeModelId);
  const users = userModelIds.flatMap((id) => plan.userModels[id] ?? []);
  const slots = new Map(
    [...answering, ...users, ...(judge ? [judge] : [])].map(({ id, concurrency }) => [id, concurrency]),
  );
  const width = [...slots.values()].reduce((sum, concurrency) => sum + concurrency, 0) || WIDTH_WITH_NOTHING_TO_CALL;
  return `${width}:${fingerprint([...slots.keys()].sort())}`;
}

/**
 * Each revision has a lane of its own, so one whose runner is away holds up no other. Runners keep to the concurrency
 * themselves, and the lane is twice as wide so that they find the next call waiting.
 */
function runnersOf({ target }: Plan): { id: string; concurrency: number }[] {
  return codeAgentsOf(target).map((agent) => ({ id: addressOfAgent(agent), concurrency: 2 * agent.code.concurrency }));
}

/** Runs that need plugins have lanes of their own, which only a worker with those very versions takes from. */
export function withPlugins(lane: string, plugins: PluginVersions | null): string {
  return plugins ? `${lane}${NEEDS_PLUGINS}${fingerprint(Object.entries(plugins).sort())}` : lane;
}

/** Whether a worker with these plugins can take a lane's work. Null if there is no work left to tell by. */
export async function canServe(db: Db, lane: string, installed: PluginVersions): Promise<boolean | null> {
  if (!lane.includes(NEEDS_PLUGINS)) return true;
  const [run] = await db.$queryRaw<{ canServe: boolean }[]>`
    select ${JSON.stringify(installed)}::jsonb @> plugins as "canServe" from runs
    where id = (select run_id from case_runs where lane = ${lane} and status = 'QUEUED' limit 1)`;
  return run?.canServe ?? null;
}

const NEEDS_PLUGINS = ":plugins-";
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
