// `npm run chaos [-- --quick] [--seed SEED] [SCENARIO...]`. docs/failures.md explains it.

import { Argument, program } from "commander";
import { killPostgres, restartPostgres } from "./faults/database.ts";
import { largeReplies, sweptBlobs } from "./faults/large.ts";
import { killLimitHolder } from "./faults/limits.ts";
import { failingModels, modelOutage, slowModel, stalledModels } from "./faults/models.ts";
import { deploy, freezeWorker, killServer, killWorker } from "./faults/processes.ts";
import { killRunner } from "./faults/runners.ts";
import { deafSubscribers } from "./faults/subscribers.ts";
import type { Options, Scenario } from "./scenario.ts";

const QUICK: Record<string, Scenario> = {
  "kill-worker": killWorker,
  "kill-server": killServer,
  "kill-runner": killRunner,
  "restart-postgres": restartPostgres,
  deploy,
  "failing-models": failingModels,
};

const ALL: Record<string, Scenario> = {
  ...QUICK,
  "kill-postgres": killPostgres,
  "kill-limit-holder": killLimitHolder,
  "freeze-worker": freezeWorker,
  "stalled-models": stalledModels,
  "slow-model": slowModel,
  "model-outage": modelOutage,
  "deaf-subscribers": deafSubscribers,
  "large-replies": largeReplies,
  "swept-blobs": sweptBlobs,
};

program
  .name("npm run chaos --")
  .addArgument(new Argument("[scenarios...]", "which to run").choices(Object.keys(ALL)))
  .option("--quick", "fewer faults, and without the scenarios that are mostly waiting", false)
  .option("--seed <seed>", "decides when each fault strikes", "1")
  .parse();

const options = program.opts<Options>();
const named = Object.entries(ALL).filter(([name]) => program.args.includes(name));

console.log(`Seed ${options.seed}`);
for (const [name, scenario] of named.length > 0 ? named : Object.entries(options.quick ? QUICK : ALL)) {
  const startedAt = performance.now();
  const report = (verdict: string, lines: string[]) => {
    const seconds = ((performance.now() - startedAt) / 1000).toFixed(0);
    console.log([`${verdict} ${name} (${seconds} s)`, ...lines].join("\n     "));
  };
  try {
    report("ok  ", await scenario(options));
  } catch (error) {
    report("FAIL", String(Object(error).stack ?? error).split("\n"));
    process.exitCode = 1;
  }
}
// A scenario that failed may have left subscribers trying to reconnect.
process.exit();
