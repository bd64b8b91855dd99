import { dirname } from "node:path";
import { SetupError } from "../../platform/core/errors.ts";
import type { Client } from "../client/client.ts";
import { withServer } from "../client/connect.ts";
import type { GateInput } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { printExperiment } from "../reports/experiment.ts";
import { EXIT_CODES, type ExperimentReport, type Report } from "../reports/outcome.ts";
import { printReport } from "../reports/terminal.ts";
import { environmentWith } from "../runner/environment.ts";
import { type OpenedAgent, withAgents } from "../runner/open.ts";
import { gitRevision } from "../runner/revision.ts";
import { attachRunner, type Serving } from "../runner/serve.ts";
import { followRun } from "../runs/follow.ts";
import { readGate, readSnapshotOf } from "../runs/gate.ts";
import { readResults, redacted } from "../runs/results.ts";
import { signalled } from "../terminal/signals.ts";
import { gateInputOf, noBaseline } from "./baseline.ts";
import type { EvalFlags } from "./command.ts";
import { dryRun } from "./dry-run.ts";
import { requireExperimentFlags, runExperiment } from "./experiment.ts";
import { type LoadedSuite, loadSuite } from "./load.ts";
import { openReports } from "./report-files.ts";
import { startSuite } from "./start.ts";
import { tell } from "./tell.ts";

const CANCEL_RUN = graphql(`mutation CancelFollowedRun($id: ID!) { cancelRun(id: $id) { id } }`);

export async function evaluate(path: string, flags: EvalFlags): Promise<void> {
  // Until there is a verdict, no way out of the process may look like one.
  process.exitCode = EXIT_CODES.INCONCLUSIVE;
  const gateInput = gateInputOf(flags);
  const suite = await loadSuite(path, environmentWith(flags.envFile));
  if (suite.isExperiment) requireExperimentFlags(flags);
  for (const note of suite.notes) tell(`Note: ${note}`);
  const withoutSecrets = (error: unknown) =>
    Promise.reject(error instanceof SetupError ? new SetupError(redacted(error.message, suite.secrets)) : error);
  if (flags.dryRun) {
    await dryRun(suite, flags).catch(withoutSecrets);
    process.exitCode = 0;
    return;
  }
  const writeReports = openReports(flags, suite.paths);

  const interruption = new AbortController();
  void signalled().then(() => interruption.abort());
  const { signal } = interruption;
  const revision = flags.revision ?? (suite.agents.length > 0 ? await gitRevision(dirname(path)) : null) ?? undefined;
  const report = await withAgents(suite.agents, signal, (agents) =>
    withServer<Report | ExperimentReport>({ worker: true, plugins: flags.plugin, ownsRuns: true }, (client) =>
      suite.isExperiment
        ? runExperiment(client, suite, agents, { ...flags, revision }, signal)
        : run(client, suite, agents, { ...flags, revision, gateInput }, signal),
    ),
  ).catch(withoutSecrets);
  if ("experiment" in report) printExperiment(report);
  else printReport(report);
  writeReports(report);
  process.exitCode = EXIT_CODES[report.outcome.verdict];
}

async function run(
  client: Client,
  suite: LoadedSuite,
  agents: OpenedAgent[],
  flags: EvalFlags & { gateInput: GateInput },
  signal: AbortSignal,
): Promise<Report> {
  if (signal.aborted) throw new SetupError("Stopped before the run began.");

  const { id, lines } = await startSuite(client, suite, flags);
  lines.forEach(tell);
  await serveRun(client, { agents, runId: id, revision: flags.revision ?? null }, signal).catch(async (error) => {
    // A run of the file's own agents cannot go on without this command.
    if (signal.aborted || agents.length > 0) await cancel(client, id);
    if (!signal.aborted) throw error;
  });

  const results = await readResults(client, id, {
    all: Boolean(flags.junit || flags.json || flags.baseline),
    secrets: suite.secrets,
  });
  const gate = await readGate(client, id, flags.gateInput);
  const isBaselineMissing = !gate.comparison && gate.outcome.verdict !== "CANCELLED";
  if (typeof flags.baseline === "object" && isBaselineMissing) tell(noBaseline(suite.name, flags.baseline));
  return { ...results, ...gate, snapshot: flags.json ? await readSnapshotOf(client, id) : undefined };
}

/** Follows a run to its end, and meanwhile answers the calls of the file's own agents. */
async function serveRun(client: Client, serving: Serving & { runId: string }, signal: AbortSignal): Promise<void> {
  const runner = serving.agents.length > 0 ? await attachRunner(client, serving) : null;
  const over = new AbortController();
  try {
    const following = followRun(client, serving.runId, AbortSignal.any([signal, over.signal]));
    await Promise.race(runner ? [following, runner.ended] : [following]);
  } finally {
    over.abort();
    await runner?.stop(0);
  }
}

async function cancel(client: Client, id: string): Promise<void> {
  tell("Cancelling the run.");
  await client.request(CANCEL_RUN, { id }).catch((error) => {
    throw new SetupError(`The run ${id} was not cancelled, and will go on. ${error.message}`);
  });
}
