import { SetupError } from "../../platform/core/errors.ts";
import type { Client } from "../client/client.ts";
import { graphql } from "../generated/index.ts";
import { judgeNote } from "../reports/experiment-words.ts";
import type { ExperimentReport } from "../reports/outcome.ts";
import type { OpenedAgent } from "../runner/open.ts";
import { attachRunner, type Runner } from "../runner/serve.ts";
import { readExperiment } from "../runs/experiment.ts";
import { followRun } from "../runs/follow.ts";
import { readGate } from "../runs/gate.ts";
import { readResults } from "../runs/results.ts";
import type { EvalFlags } from "./command.ts";
import type { LoadedSuite } from "./load.ts";
import { type StartedExperiment, startSuite } from "./start.ts";
import { tell } from "./tell.ts";

const CANCEL = graphql(`mutation CancelFollowedExperiment($id: ID!) { cancelExperiment(id: $id) { id } }`);
const INTERRUPTED = { verdict: "CANCELLED", reason: "The experiment was cancelled." } as const;

export function requireExperimentFlags(flags: EvalFlags): void {
  const flag = (["baseline", "threshold", "publish"] as const).find((name) => flags[name] !== undefined);
  if (flag) throw new SetupError(`--${flag} needs a file with one target, and this file is an experiment.`);
}

export async function runExperiment(
  client: Client,
  suite: LoadedSuite,
  agents: OpenedAgent[],
  flags: EvalFlags,
  signal: AbortSignal,
): Promise<ExperimentReport> {
  if (signal.aborted) throw new SetupError("Stopped before the experiment began.");
  const { experiment: started, lines } = await startSuite(client, suite, flags);
  if (!started) throw new Error("The server started no experiment.");
  const { id } = started;
  [...lines, ...judgeNote(started, String)].forEach(tell);
  await serveVariants(client, started, agents, flags, signal).catch(async (error) => {
    if (signal.aborted || agents.length > 0) await cancel(client, id);
    if (!signal.aborted) throw error;
  });

  const { strict } = flags;
  const { experiment, standings, outcome } = await readExperiment(client, id, strict);
  const reading = { all: Boolean(flags.junit || flags.json), secrets: suite.secrets };
  const variants: ExperimentReport["variants"] = [];
  for (const standing of standings) {
    const runId = standing.variant.run.id;
    const results = await readResults(client, runId, reading);
    variants.push({ ...results, ...(await readGate(client, runId, { strict })), standing });
  }
  return { experiment, variants, outcome: signal.aborted ? INTERRUPTED : outcome };
}

/** The runs go on side by side, so each has its runner from the start. Their progress is shown in turn. */
async function serveVariants(
  client: Client,
  { variants }: StartedExperiment,
  opened: OpenedAgent[],
  { revision }: EvalFlags,
  signal: AbortSignal,
): Promise<void> {
  const runners: Runner[] = [];
  const over = new AbortController();
  async function follow(): Promise<void> {
    for (const { letter, name, run } of variants) {
      tell(`Variant ${letter}: ${name}`);
      await followRun(client, run.id, AbortSignal.any([signal, over.signal]));
    }
  }
  try {
    for (const [place, { run }] of variants.entries()) {
      const agents = opened.filter(({ variant }) => variant === place);
      if (agents.length === 0) continue;
      const runner = await attachRunner(client, { agents, runId: run.id, revision: revision ?? null });
      // It may fail while the next is being attached. The race below still sees that.
      runner.ended.catch(() => {});
      runners.push(runner);
    }
    await Promise.race([follow(), ...runners.map(({ ended }) => ended)]);
  } finally {
    over.abort();
    await Promise.all(runners.map((runner) => runner.stop(0)));
  }
}

async function cancel(client: Client, id: string): Promise<void> {
  tell("Cancelling the experiment.");
  await client.request(CANCEL, { id }).catch((error) => {
    throw new SetupError(`The experiment ${id} was not cancelled, and will go on. ${error.message}`);
  });
}
