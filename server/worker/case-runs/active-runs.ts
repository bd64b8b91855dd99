import { setMaxListeners } from "node:events";
import type { App } from "../../domain/app.ts";
import { openCredentials } from "../../domain/models/pin.ts";
import { accountOf } from "../../domain/results/runs/max-cost.ts";
import { type Plan, planOf } from "../../domain/results/runs/plan.ts";
import { topicsOfRun } from "../../domain/results/runs/runs.ts";
import type { Credentials } from "../../engine/providers/types.ts";
import { columnDecoder, type Run } from "../../platform/db/client.ts";
import { announce } from "../../platform/db/events.ts";
import { retrying } from "../../platform/db/retry.ts";
import { type PaidCalls, paidCalls } from "./paid-calls.ts";

/** What all the case runs of one run share in a worker. */
export interface ActiveRun {
  workspaceId: string;
  plan: Plan;
  usesCache: boolean;
  calls: PaidCalls;
  credentialsOf(id: string): Credentials;
  /** Aborts when the run is cancelled, expires or is deleted. */
  ended: AbortSignal;
}

/** Lends a run to `work`, loading it if nobody else has it. Skips `work` when the run is over. */
export type WithRun = (runId: string, work: (run: ActiveRun) => Promise<void>) => Promise<void>;

export function activeRuns(app: App, keepsRetrying: () => boolean): WithRun {
  const lent = new Map<string, { run: Promise<ActiveRun | null>; borrowers: number; stopListening(): void }>();

  function open(id: string) {
    const ending = new AbortController();
    setMaxListeners(0, ending.signal);
    const read = () => retrying(() => app.prisma.run.findFirst({ where: { id, status: "RUNNING" } }), keepsRetrying);
    // The event also comes after a gap in listening, when the run may well be going on.
    const stopListening = app.events.on(`run-ended:${id}`, () =>
      read().then(
        (run) => run ?? ending.abort(),
        () => {},
      ),
    );
    return { run: read().then((run) => run && activate(app, run, ending.signal)), borrowers: 0, stopListening };
  }

  return async (runId, work) => {
    const entry = lent.get(runId) ?? open(runId);
    lent.set(runId, entry);
    entry.borrowers++;
    try {
      const run = await entry.run;
      if (run && !run.ended.aborted) await work(run);
    } finally {
      if (--entry.borrowers === 0) {
        entry.stopListening();
        lent.delete(runId);
      }
    }
  };
}

const decodeSecrets = columnDecoder<Record<string, string> | null>();

function activate(app: App, run: Run, ended: AbortSignal): ActiveRun {
  const secrets = decodeSecrets(run.secrets);
  const opened = new Map<string, Credentials>();

  function credentialsOf(id: string): Credentials {
    const credentials = opened.get(id) ?? openCredentials(app.vault, secrets?.[id]);
    opened.set(id, credentials);
    return credentials;
  }

  const session = {
    credentialsOf,
    acceptedAt: run.createdAt.getTime(),
    onRateLimited: waitReporter(app, run, "rateLimitedUntil"),
    onUnavailable: waitReporter(app, run, "unavailableUntil"),
  };
  const { workspaceId } = run;
  const plan = planOf(run);
  const calls = paidCalls(app, session, { workspaceId, account: accountOf(run.id, plan) });
  return { workspaceId, plan, usesCache: run.cache, calls, credentialsOf, ended };
}

/** Notes on a run until when it waits for a model, at most once for each second of waiting. */
function waitReporter(app: App, run: Run, field: "rateLimitedUntil" | "unavailableUntil") {
  let reportedUntilMs = 0;
  return (_model: unknown, untilMs: number): void => {
    if (untilMs < reportedUntilMs) return;
    reportedUntilMs = untilMs + 1000;
    app.prisma.run
      .updateMany({ where: { id: run.id }, data: { [field]: new Date(reportedUntilMs) } })
      .then(() => announce(app.prisma, topicsOfRun(run)))
      .catch((err) => app.log.debug({ err }, "Could not note why a run waits"));
  };
}
