import { setTimeout as sleep } from "node:timers/promises";
import type { App } from "../../domain/app.ts";
import { canServe, inviteWorker, widthOf } from "../../domain/results/runs/lane.ts";
import { installedPlugins } from "../../domain/results/runs/plugins.ts";
import { Wakeup } from "../../platform/core/wakeup.ts";
import type { CaseRunner } from "../case-runs/case-runner.ts";
import { type Claim, claimCaseRuns } from "../case-runs/claim.ts";
import { type LaneLoad, roomFor } from "./fair-share.ts";

export interface Lanes {
  /** Works on a lane until it is empty or `close` is called, and until all that it started has been stored. */
  drain(name: string): Promise<void>;
  /** The lanes to leave to other workers: those that this one is on, and those that it lacks the plugins for. */
  declined(): string[];
  /** The claims that it is working on. */
  claims(): Claim[];
  close(): void;
}

interface Lane extends LaneLoad {
  name: string;
  wakeup: Wakeup;
  /** The claims whose results are not stored yet. */
  unstored: Map<Claim, Promise<void>>;
}

const PAUSE_AFTER_FAILURE_MS = 250;
/** Queued work that a claim missed, because it was locked or came back from another worker, is looked for this often. */
const RECHECK_MS = 1000;

export function createLanes(app: App, workerId: string, runner: CaseRunner): Lanes {
  const lanes = new Map<string, Lane>();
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
    const stored = runner
      .run(claim, free)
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

  return {
    async drain(name) {
      const isServable = await canServe(app.prisma, name, installedPlugins(app.metrics));
      if (isServable === false) {
        app.log.warn({ lane: name }, "Left a run to other workers: it needs other plugins, or other versions of them");
        unservable.add(name);
        await inviteWorker(app.prisma, name);
      }
      if (!isServable) return;
      const present = lanes.get(name);
      if (present) return notifyOfWork(present);
      const lane: Lane = {
        name,
        width: widthOf(name),
        inFlight: 0,
        mayHaveWork: true,
        wakeup: new Wakeup(),
        unstored: new Map(),
      };
      lanes.set(name, lane);
      const stopListening = app.events.on(`lane:${name}`, () => notifyOfWork(lane));
      const recheck = setInterval(notifyOfWork, RECHECK_MS, lane);
      try {
        await feed(lane);
      } finally {
        clearInterval(recheck);
        stopListening();
        lanes.delete(name);
        wakeAll();
      }
    },
    declined: () => [...lanes.keys(), ...unservable],
    claims: () => [...lanes.values()].flatMap(({ unstored }) => [...unstored.keys()]),
    close() {
      closed = true;
      wakeAll();
    },
  };
}

function notifyOfWork(lane: Lane): void {
  lane.mayHaveWork = true;
  lane.wakeup.notify();
}
