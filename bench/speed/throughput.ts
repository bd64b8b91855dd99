import { inTemporaryFolder } from "./process.ts";
import { addAgent, runAll, withNewServer, withProcess } from "./proofrun.ts";
import { atLeast, atMost, CALLS_PER_CASE, CONCURRENCY, median, timed, type Workload } from "./workload.ts";

const SLOW_MS = 200;

export const latency: Workload = async (standIn) => {
  const cases = 1000;
  const idealS = (cases * CALLS_PER_CASE * SLOW_MS) / 1000 / CONCURRENCY;
  const seconds = await withNewServer(async ({ api }) => {
    const targetId = await addAgent(api, standIn.url(SLOW_MS), cases);
    return median(3, () => timed(() => runAll(api, targetId)));
  });
  return [atMost(1.15, "Latency-bound, against the ideal", seconds / idealS)];
};

export const scale: Workload = async (standIn) => {
  const measure = (cases: number) =>
    withNewServer(async ({ api, peakMib }) => {
      const targetId = await addAgent(api, standIn.url(0), cases);
      return { perCase: (await timed(() => runAll(api, targetId))) / cases, peakMib: peakMib() };
    });
  const small = await measure(10_000);
  const large = await measure(100_000);
  return [
    atMost(1.3, "100,000 cases against 10,000, time per case", large.perCase / small.perCase),
    atMost(1.3, "100,000 cases against 10,000, peak memory", large.peakMib / small.peakMib),
  ];
};

export const workers: Workload = (standIn) =>
  inTemporaryFolder((dataDir) =>
    withProcess(["serve", "--no-worker"], dataDir, async ({ api }) => {
      const targetId = await addAgent(api, standIn.url(SLOW_MS), 1000);
      const measure = () => median(3, () => timed(() => runAll(api, targetId)));
      return withProcess(["worker"], dataDir, async () => {
        const withOne = await measure();
        const withTwo = await withProcess(["worker"], dataDir, measure);
        return [atLeast(1.8, "Two workers against one, latency-bound", withOne / withTwo)];
      });
    }),
  );
