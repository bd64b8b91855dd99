import { setTimeout as sleep } from "node:timers/promises";
import type { App } from "../../domain/app.ts";
import { canServe, inviteWorker, widthOf } from "../../domain/results/runs/lane.ts";
import { installedPlugins } from "../../domain/results/runs/plugins.ts";
import type { Running } from "../../platform/core/running.ts";
import { Wakeup } from "../../platform/core/wakeup.ts";
import type { CaseRunner } from "../case-runs/case-runner.ts";
import { type Claim, claimCaseRuns } from "../case-runs/claim.ts";
import { type LaneLoad, roomFor } from "./fair-share.ts";

/** Stopping claims no more, and waits until all that was started has been stored. */
export interface Lanes extends Running {
  /**
   * Begins to work on a lane, and goes on until it is empty. No job need stay open meanwhile: should this worker die,
   * upkeep invites another to any lane that has work.
   */
  join(name: string): Promise<void>;
  /** The lanes to leave to other workers: those that this one is on, and those that it lacks the plugins for. */
  declined(): string[];
  /** The claims that it is working on. */
  claims(): Claim[];
}

interface Lane extends LaneLoad {
  name: string;
  away: number;
  wakeup: Wakeup;
  /** The claims whose results are not stored yet. */
  unstored: Map<Claim, Promise<void>>;
}

/** A few more case runs than there are slots, to fill those that stand empty while an answer is committed or a claim is made. */
const HEADROOM = 1.25;
const PAUSE_AFTER_FAILURE_MS = 250;
/** Queued work that a claim missed, because it was locked or came back from another worker, is looked for this often. */
const RECHECK_MS = 1000;

/** `onLeft` is called when a lane is no longer declined, so that an invitation to it need not wait for the next poll. */
export function createLanes(app: App, workerId: string, runner: CaseRunner, onLeft: () => void): Lanes {
  /** In the order in which they get the next free slot. */
  const lanes = new Map<string, Lane>();
  const draining = new Set<Promise<void>>();
  const unservable = new Set<string>();
  let closed = false;

  function wakeAll(): void {
    for (const { wakeup } of lanes.values()) wakeup.notify();
  }

  function start(lane: Lane, claim: Claim): void {
    let isFree = false;
    const free = () => {
      if (!isFree) lane.inFlight--;
      isFree = true;
      wakeAll();
    };
    let runnerCalls = 0;
    async function leaveDuring<T>(call: Promise<T>): Promise<T> {
      if (runnerCalls++ === 0) lane.away++;
      wakeAll();
      return call.finally(() => {
        if (--runnerCalls === 0) lane.away--;
      });
    }
    const stored = runner
      .run(claim, { free, leaveDuring })
      .catch((err) => app.log.error({ err, caseRunId: claim.id }, "A case run was left unfinished"))
      .finally(() => {
        lane.unstored.delete(claim);
        free();
      });
    lane.unstored.set(claim, stored);
  }

  async function claim(lane: Lane, most: number): Promise<Claim[]> {
    for (let failed = false; !closed; failed = true) {
      try {
        return await claimCaseRuns(app.pool, workerId, lane.name, most, app.now());
      } catch (err) {
        if (!failed) app.log.warn({ err }, "Cannot claim case runs, and will keep trying");
        await sleep(PAUSE_AFTER_FAILURE_MS);
      }
    }
    return [];
  }

  async function feed(lane: Lane): Promise<void> {
    let invited = false;
    while (!closed && (lane.mayHaveWork || lane.unstored.size > 0)) {
      const room = lane.mayHaveWork ? roomFor(lane, [...lanes.values()], app.settings.concurrency) : 0;
      if (room === 0) {
        await lane.wakeup.wait();
        continue;
      }
      // Both are set before the claim, so that no other lane takes the slots, and no news of work is overwritten.
      lane.inFlight += room;
      lane.mayHaveWork = false;
      lanes.delete(lane.name);
      lanes.set(lane.name, lane);
      const claims = await claim(lane, room);
      lane.inFlight -= room - claims.length;
      lane.mayHaveWork ||= claims.length === room;
      for (const each of claims) start(lane, each);
      wakeAll();
      // Upkeep invites one as well, should this fail.
      if (lane.mayHaveWork && !invited) inviteWorker(app.prisma, lane.name).catch(() => {});
      invited ||= lane.mayHaveWork;
    }
    await Promise.all(lane.unstored.values());
  }

  async function drain(lane: Lane): Promise<void> {
    lanes.set(lane.name, lane);
    const stopListening = app.events.on(`lane:${lane.name}`, () => notifyOfWork(lane));
    const recheck = setInterval(notifyOfWork, RECHECK_MS, lane);
    await feed(lane).catch((err) => app.log.error({ err, lane: lane.name }, "Left a lane unexpectedly"));
    clearInterval(recheck);
    stopListening();
    lanes.delete(lane.name);
    wakeAll();
    onLeft();
  }

  return {
    async join(name) {
      const isServable = await canServe(app.prisma, name, installedPlugins(app.metrics));
      if (isServable === false) {
        app.log.warn({ lane: name }, "Left a run to other workers: it needs other plugins, or other versions of them");
        unservable.add(name);
        await inviteWorker(app.prisma, name);
      }
      if (!isServable || closed) return;
      const present = lanes.get(name);
      if (present) return notifyOfWork(present);
      const load = {
        width: Math.min(Math.floor(widthOf(name) * HEADROOM), app.settings.concurrency),
        inFlight: 0,
        away: 0,
        mayHaveWork: true,
      };
      const drained = drain({ name, ...load, wakeup: new Wakeup(), unstored: new Map() });
      draining.add(drained);
      void drained.then(() => draining.delete(drained));
    },
    declined: () => [...lanes.keys(), ...unservable],
    claims: () => [...lanes.values()].flatMap(({ unstored }) => [...unstored.keys()]),
    async stop() {
      closed = true;
      wakeAll();
      await Promise.all(draining);
    },
  };
}

function notifyOfWork(lane: Lane): void {
  lane.mayHaveWork = true;
  lane.wakeup.notify();
}
