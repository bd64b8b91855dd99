import type { App } from "../../domain/app.ts";
import { runnerAsker } from "../../domain/results/runners/calls.ts";
import { createGenerator } from "../../engine/generation/generate.ts";
import type { Answer } from "../../engine/generation/types.ts";
import { sum } from "../../engine/statistics/estimate.ts";
import { FAULT_CODES } from "../../platform/core/fault.ts";
import type { Json } from "../../platform/core/json.ts";
import { isOutage, retrying } from "../../platform/db/retry.ts";
import { reserve, type Share } from "../../platform/outbound/room.ts";
import { type ActiveRun, activeRuns } from "./active-runs.ts";
import { type Claim, openClaim } from "./claim.ts";
import { type Ending, executeCaseRun } from "./execute.ts";
import type { Change, Progress } from "./record.ts";
import { createRecorder } from "./recorder.ts";
import { type NewVerdict, verdictReader } from "./verdict-cache.ts";

/** A case run's place in its worker. */
export interface Slot {
  /** Called once it makes no more calls. */
  free(): void;
  /** Lends the slot to others while a runner has the work, which may take for ever if none is there. */
  leaveDuring<T>(call: Promise<T>): Promise<T>;
}

export interface CaseRunner {
  /** Sees a claim through to a stored result, or back to the queue. */
  run(claim: Claim, slot: Slot): Promise<void>;
  /**
   * Aborts what is in flight and returns it to the queue, for another worker. A call that is not safe to repeat is
   * first left to finish and have its answer stored.
   */
  handOver(): void;
}

const INTERNAL: Ending = { status: "ERRORED", error: { code: "INTERNAL", message: FAULT_CODES.INTERNAL } };

export function createCaseRunner(app: App): CaseRunner {
  let handingOver = false;
  const keepsRetrying = () => !handingOver;
  const record = createRecorder(app, keepsRetrying);
  const withRun = activeRuns(app, keepsRetrying);
  const readVerdict = verdictReader(app.pool);
  const slots = new Map<string, Slot>();
  const ask = runnerAsker(app);
  const generate = createGenerator({
    outbound: app.outbound,
    askRunner(agent, call, signal) {
      const asking = ask(agent, call, signal);
      return slots.get(call.threadId)?.leaveDuring(asking) ?? asking;
    },
  });
  const interruptible = new Set<AbortController>();

  async function carryOut(claim: Claim, run: ActiveRun, verdicts: NewVerdict[], share: Share): Promise<Progress> {
    const { id, runId, attempt } = claim;
    const { workspaceId, plan, calls, credentialsOf } = run;
    const controller = new AbortController();
    const { signal } = controller;
    const abort = () => controller.abort();
    const allowInterruption = () => (handingOver ? abort() : interruptible.add(controller));
    let callMarked: Promise<boolean> | undefined;

    /** The mark is stored once in each turn, however many calls follow it. */
    function markCall(change: Change): Promise<boolean> {
      callMarked ??= record(change);
      return callMarked;
    }

    async function save(progress: Progress): Promise<void> {
      signal.throwIfAborted();
      interruptible.delete(controller);
      if ("answer" in progress && progress.answer) share.hold(roughSize(progress.answer));
      const change = { id, runId, attempt, ...progress };
      const isClaimGood = "callStarted" in progress ? await markCall(change) : await record(change);
      if (!isClaimGood) abort();
      if ("answer" in progress) {
        callMarked = undefined;
        allowInterruption();
      }
      signal.throwIfAborted();
    }

    const cache = run.usesCache
      ? {
          get: (key: string) => readVerdict({ workspaceId, key }),
          set: (key: string, reply: Json) => verdicts.push({ key, reply }),
        }
      : null;
    run.ended.addEventListener("abort", abort);
    allowInterruption();
    try {
      const makeRoom = (bytes: number) => reserve(share, bytes, signal);
      const opened = await retrying(() => openClaim({ db: app.prisma, workspaceId }, claim, makeRoom), keepsRetrying);
      if (!opened) return { status: "QUEUED" };
      const ending = await executeCaseRun(opened, {
        app,
        workspaceId,
        plan,
        generate,
        calls,
        credentialsOf,
        cache,
        signal,
        save,
      });
      return signal.aborted ? { status: "QUEUED" } : ending;
    } catch (err) {
      if (signal.aborted) return { status: "QUEUED" };
      // An outage gets this far only during a shutdown. Upkeep will take the claim back.
      if (isOutage(err)) throw err;
      app.log.error({ err, caseRunId: id }, "A case run failed unexpectedly");
      return INTERNAL;
    } finally {
      run.ended.removeEventListener("abort", abort);
      interruptible.delete(controller);
    }
  }

  return {
    run(claim, slot) {
      const share = app.outbound.room.share();
      return withRun(claim.runId, async (run) => {
        const { id, runId, attempt } = claim;
        const verdicts: NewVerdict[] = [];
        slots.set(id, slot);
        const progress = await carryOut(claim, run, verdicts, share).finally(() => slots.delete(id));
        if ("answer" in progress && progress.answer) share.hold(roughSize(progress.answer));
        slot.free();
        const accepted = await record({ id, runId, attempt, ...progress, verdicts }).catch((err) => {
          if (isOutage(err)) throw err;
          app.log.error({ err, caseRunId: id }, "A result could not be stored");
          return record({ id, runId, attempt, ...INTERNAL });
        });
        if (accepted && progress.status !== "QUEUED") {
          app.telemetry.observeOutcome(progress.status, ("error" in progress && progress.error?.code) || null);
        }
      }).finally(share.release);
    },
    handOver() {
      handingOver = true;
      for (const controller of interruptible) controller.abort();
    },
  };
}

/** The transcript holds the output, and the tools' calls and results. */
function roughSize({ transcript, retrievedContext }: Answer): number {
  return sum([...transcript.map(({ content }) => content), ...(retrievedContext ?? [])], ({ length }) => length);
}
