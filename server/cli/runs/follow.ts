import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../client/client.ts";
import { persist } from "../client/persist.ts";
import { subscribe } from "../client/subscribe.ts";
import type { ProgressFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { createProgress } from "./progress.ts";

graphql(`
  fragment Progress on Run {
    status waitingReason awaitedAgents { name revision } counts { total pending passed failed errored cancelled }
  }
`);
const RUN_PROGRESS = graphql(`query FollowedRun($id: ID!) { run(id: $id) { ...Progress } }`);
const RUN_UPDATED = graphql(`subscription FollowRun($id: ID!) { runUpdated(id: $id) { ...Progress } }`);

const RECONNECT_MS = 250;

/**
 * Shows a run's progress on standard error until it has ended, through restarts of the server. Aborting `signal` stops
 * the following, with a rejection, and not the run.
 */
export async function followRun(client: Client, id: string, signal?: AbortSignal): Promise<ProgressFragment> {
  const progress = createProgress(process.stderr);
  try {
    while (true) {
      for await (const { runUpdated } of subscribe(client, RUN_UPDATED, { id }, signal)) {
        progress.show(runUpdated);
        if (runUpdated.status !== "RUNNING") return runUpdated;
      }
      // The stream broke off. A query tells a restart from a refusal, and keeps things moving where streams do not pass.
      const { run } = await persist(() => client.request(RUN_PROGRESS, { id }), {
        signal,
        onOutage: progress.showOutage,
      });
      progress.show(run);
      if (run.status !== "RUNNING") return run;
      await sleep(RECONNECT_MS, null, { signal });
    }
  } finally {
    progress.close();
  }
}
