import { EventEmitter, once } from "node:events";
import { LRUCache } from "lru-cache";

export interface Pooled {
  isAlive(): boolean;
  stop(): Promise<void>;
}

/** Work with the same key goes to the same member for as long as that lives, and waits for it unless `signal` aborts. */
export interface Affinity {
  key: string;
  signal: AbortSignal;
}

export interface Pool<Member> {
  /** Lends `work` a member that nothing else is using. One that `work` stops, or that dies, is never lent again. */
  use<T>(work: (member: Member) => Promise<T>, affinity?: Affinity): Promise<T>;
  /** Stops every member, also those that are in use. */
  close(): Promise<void>;
}

const IDLE_MS = 5 * 60_000;
const KEYS_REMEMBERED = 10_000;

/** Starts members as they are needed and keeps them warm. Its callers decide how many may be in use at once. */
export function createPool<Member extends Pooled>(start: () => Promise<Member>): Pool<Member> {
  const members = new Set<Member>();
  const idle = new Map<Member, NodeJS.Timeout>();
  const homes = new LRUCache<string, Member>({ max: KEYS_REMEMBERED });
  const returns = new EventEmitter().setMaxListeners(0);
  let closed = false;

  function wake(member: Member): void {
    clearTimeout(idle.get(member));
    idle.delete(member);
  }

  async function retire(member: Member): Promise<void> {
    wake(member);
    if (members.delete(member)) await member.stop();
  }

  async function take(affinity: Affinity | undefined): Promise<Member> {
    const home = affinity && homes.get(affinity.key);
    while (home && members.has(home) && !idle.has(home)) await once(returns, "returned", { signal: affinity.signal });
    for (const member of idle.keys()) if (!member.isAlive()) void retire(member);
    // The most recently used, so that spare ones stay idle and are let go.
    const member = home && idle.has(home) ? home : ([...idle.keys()].at(-1) ?? (await start()));
    if (affinity) homes.set(affinity.key, member);
    wake(member);
    members.add(member);
    if (!closed) return member;
    await retire(member);
    throw new Error("The pool has been closed.");
  }

  return {
    async use(work, affinity) {
      const member = await take(affinity);
      try {
        return await work(member);
      } finally {
        if (member.isAlive() && !closed) idle.set(member, setTimeout(retire, IDLE_MS, member).unref());
        else await retire(member);
        returns.emit("returned");
      }
    },
    async close() {
      closed = true;
      await Promise.all([...members].map(retire));
    },
  };
}
