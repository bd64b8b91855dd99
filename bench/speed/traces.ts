import { setTimeout as sleep } from "node:timers/promises";
import type { Api } from "../../test/support/api.ts";
import { inTemporaryFolder } from "./process.ts";
import { addAgent, runAll, withNewServer, withProcess } from "./proofrun.ts";
import { batchOf, startTraffic, tracesIn } from "./traffic.ts";
import { atLeast, atMost, type Figure, middle, plain, timed, type Workload } from "./workload.ts";

const SPANS_PER_SECOND = 2000;
const FLOOD_MS = 10_000;

/** Floods a server with spans, kills it in the middle of that, and looks for each span that it had acknowledged. */
export const traces: Workload = () =>
  inTemporaryFolder(async (dataDir) => {
    const { rate, acknowledged, mib } = await withProcess(["serve"], dataDir, async ({ api, peakMib, kill }) => {
      await prepare(api);
      const traffic = startTraffic(api);
      await sleep(FLOOD_MS);
      const mib = peakMib();
      kill();
      return { rate: await traffic.stop(), acknowledged: traffic.acknowledged, mib };
    });
    const lost = await withProcess(["serve"], dataDir, ({ api }) => lostParts(api, acknowledged));
    return [
      atLeast(SPANS_PER_SECOND, "Spans taken in", rate, "a second"),
      plain("Peak memory meanwhile", mib, "MiB"),
      atMost(0, "Acknowledged parts of traces lost to kill -9", lost, `of ${2 * tracesIn(acknowledged.size)}`),
    ];
  });

export const runsBesideTraces: Workload = (standIn) =>
  withNewServer(async ({ api }) => {
    await prepare(api);
    return [
      ...(await slowdown(api, "A latency-bound run", await addAgent(api, standIn.url(200), 1000))),
      ...(await slowdown(api, "A run with no model latency", await addAgent(api, standIn.url(0), 5000))),
    ];
  });

async function slowdown(api: Api, what: string, targetId: string): Promise<Figure[]> {
  await runAll(api, targetId);
  const [slowdowns, rates]: [number[], number[]] = [[], []];
  for (let turn = 0; turn < 5; turn++) {
    const alone = await timed(() => runAll(api, targetId));
    const traffic = startTraffic(api, SPANS_PER_SECOND);
    slowdowns.push((await timed(() => runAll(api, targetId))) / alone);
    rates.push(await traffic.stop());
  }
  return [
    atMost(1.2, `${what} beside ${SPANS_PER_SECOND} spans a second, against alone`, middle(slowdowns)),
    plain("Spans taken in meanwhile", middle(rates), "a second"),
  ];
}

/** Turns redaction on, and lets the server load its code for traces. */
async function prepare(api: Api): Promise<void> {
  await api.graphql(
    "mutation ($input: UpdateTraceSettingsInput!) { updateTraceSettings(input: $input) { retentionDays } }",
    {
      input: { redactionPatterns: ["[\\w.+-]{1,64}@[\\w.-]+", "\\b\\d{16}\\b"] },
    },
  );
  const traffic = startTraffic(api);
  while (traffic.acknowledged.size < 8) await sleep(100);
  await traffic.stop();
}

const PAGE =
  "query ($after: String) { traces(first: 1000, after: $after) { nodes { traceId usage { calls } } pageInfo { hasNextPage endCursor } } }";

/** A trace's first part has two model calls and its second has one, so the count tells which of them are stored. */
async function lostParts(api: Api, acknowledged: Set<number>): Promise<number> {
  let found = 0;
  let after: string | null = null;
  do {
    const { traces: page } = await api.graphql(PAGE, { after });
    for (const { traceId, usage } of page.nodes) {
      if (acknowledged.has(batchOf(traceId) - 1) && usage.calls >= 2) found++;
      if (acknowledged.has(batchOf(traceId)) && usage.calls % 2 === 1) found++;
    }
    after = page.pageInfo.hasNextPage ? page.pageInfo.endCursor : null;
  } while (after);
  return 2 * tracesIn(acknowledged.size) - found;
}
