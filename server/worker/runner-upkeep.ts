import type { App } from "../domain/app.ts";
import { abandonRun } from "../domain/lifecycle/runs/stop.ts";
import { announceWaiting, removeSpentCalls, takeBackCalls } from "../domain/results/runners/recover.ts";
import { awaitedAgents, unservedCalls } from "../domain/results/runs/awaited-runners.ts";

/** Ten seconds of upkeep. A runner asks for work at least every two. */
const MISSED_ROUNDS = 20;
/** A minute of upkeep. */
const ABANDONED_ROUNDS = 120;

/**
 * Gives the step of upkeep that looks after runners and their calls. As with workers, silence is counted in rounds and
 * not by the clock, so time in which no runner could have been heard is held against none.
 */
export function runnerUpkeep(app: App): () => Promise<void> {
  const { prisma } = app;
  const [silence, neglect] = [roundCounter(), roundCounter()];

  async function forgetSilentRunners(): Promise<void> {
    const runners = await prisma.runner.findMany();
    const silent = silence(runners, ({ id, heartbeatAt }) => `${id} ${heartbeatAt.getTime()}`, MISSED_ROUNDS);
    for (const { id, heartbeatAt, addresses } of silent) {
      await prisma.runner.deleteMany({ where: { id, heartbeatAt } });
      await announceWaiting(prisma, addresses);
    }
  }

  /** An agent that a file brought along has no runner but that file's command, so nothing else could end its run. */
  async function endAbandonedRuns(): Promise<void> {
    const waiting = new Set((await unservedCalls(prisma, null)).map(({ runId }) => runId));
    const ids = neglect([...waiting], String, ABANDONED_ROUNDS);
    if (ids.length === 0) return;
    for (const run of await prisma.run.findMany({ where: { id: { in: ids }, trigger: "FILE" } })) {
      const [agents = []] = await awaitedAgents(prisma, [run]);
      const stored = await prisma.target.count({ where: { id: { in: agents.map(({ id }) => id) } } });
      if (stored < agents.length) await abandonRun(app, run.id);
    }
  }

  return async () => {
    await forgetSilentRunners();
    // Most servers have no agent in code, and this runs twice a second.
    if (!(await prisma.agentCall.findFirst({ select: { id: true } }))) return;
    await takeBackCalls(app);
    await removeSpentCalls(app);
    await endAbandonedRuns();
  };
}

/** Gives a function that is shown some items each round, and picks those that it has now seen `rounds` times in a row. */
function roundCounter() {
  let counts = new Map<string, number>();
  return <Item>(items: Item[], keyOf: (item: Item) => string, rounds: number): Item[] => {
    counts = new Map(items.map(keyOf).map((key) => [key, ((counts.get(key) ?? 0) + 1) % rounds]));
    return items.filter((item) => counts.get(keyOf(item)) === 0);
  };
}
