// `npm run bench [-- WORKLOAD...]`. docs/benchmarks.md has the method and the figures.

import os from "node:os";
import { table } from "../../server/cli/terminal/print.ts";
import { overhead, shortRun } from "./command.ts";
import { crowd, queueJump } from "./contention.ts";
import { guard } from "./guard.ts";
import { history } from "./history.ts";
import { disk } from "./large/disk.ts";
import { leakingPlugin } from "./large/leak.ts";
import { agentMemory, ragMemory } from "./large/memory.ts";
import { outsized } from "./large/outsized.ts";
import { reports } from "./large/reports.ts";
import { startStandIn } from "./stand-in.ts";
import { latency, scale, workers } from "./throughput.ts";
import { runsBesideTraces, traces } from "./traces.ts";
import type { Figure, Workload } from "./workload.ts";

const WORKLOADS: Record<string, Workload> = {
  shortRun,
  overhead,
  latency,
  scale,
  workers,
  queueJump,
  crowd,
  history,
  guard,
  traces,
  runsBesideTraces,
  disk,
  agentMemory,
  ragMemory,
  outsized,
  leakingPlugin,
  reports,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WORKLOADS);
const workloads = chosen.map((name) => {
  const workload = WORKLOADS[name];
  if (!workload) throw new Error(`No workload is named ${name}. There are: ${Object.keys(WORKLOADS).join(", ")}.`);
  return { name, workload };
});

console.log(`${os.availableParallelism()} x ${os.cpus()[0]?.model}, Node ${process.version}\n`);
const standIn = await startStandIn();
const figures: Figure[] = [];
try {
  for (const { name, workload } of workloads) {
    console.error(`Measuring ${name}`);
    figures.push(...(await workload(standIn)));
  }
} finally {
  standIn.stop();
}

const verdict = ({ goal }: Figure) => (goal ? `${goal.met ? "meets" : "MISSES"} ${goal.text}` : "");
console.log(table(figures.map((figure) => [figure.name, figure.value, verdict(figure)])).join("\n"));
if (figures.some(({ goal }) => goal?.met === false)) process.exitCode = 1;
