import type { App } from "../../domain/app.ts";
import { finishRun } from "../../domain/lifecycle/runs/finish.ts";
import { batched } from "../../platform/core/batch.ts";
import { LIMITS } from "../../platform/core/limits.ts";
import { isOutage, retrying } from "../../platform/db/retry.ts";
import { claimKey } from "./claim.ts";
import { type Change, type EncodedChange, encodeChange, recordChanges } from "./record.ts";

/** Resolves once the change is committed, with whether its claim was still good. */
export type Recorder = (change: Change) => Promise<boolean>;

/** Gathers the changes of all a worker's case runs into shared commits, and sits out an outage while `keepsRetrying`. */
export function createRecorder(app: App, keepsRetrying: () => boolean): Recorder {
  async function write(changes: EncodedChange[]): Promise<(boolean | Error)[]> {
    try {
      const { accepted, completeRunIds } = await retrying(
        () => recordChanges(app.pool, changes, app.now()),
        keepsRetrying,
      );
      // Upkeep finishes any run for which this fails.
      for (const id of completeRunIds)
        finishRun(app, id).catch((err) => app.log.warn({ err }, "Could not finish a run yet"));
      return changes.map((change) => accepted.has(claimKey(change)));
    } catch (error) {
      if (changes.length === 1 || isOutage(error)) return changes.map(() => error as Error);
      // One change that cannot be stored must not take the others with it.
      const outcomes = [];
      for (const change of changes) outcomes.push(...(await write([change])));
      return outcomes;
    }
  }

  const submit = batched(write, LIMITS.batchBytes, ({ json }) => json.length);
  return async (change) => {
    const outcome = await submit(encodeChange(change));
    if (typeof outcome !== "boolean") throw outcome;
    return outcome;
  };
}
