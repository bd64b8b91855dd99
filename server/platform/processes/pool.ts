export interface Pooled {
  isAlive(): boolean;
  stop(): Promise<void>;
}

export interface Pool<Member> {
  /** Lends `work` a member that nothing else is using. One that `work` stops, or that dies, is never lent again. */
  use<T>(work: (member: Member) => Promise<T>): Promise<T>;
  /** Stops every member, also those that are in use. */
  close(): Promise<void>;
}

const IDLE_MS = 5 * 60_000;

/** Starts members as they are needed and keeps them warm. Its callers decide how many may be in use at once. */
export function createPool<Member extends Pooled>(start: () => Promise<Member>): Pool<Member> {
  const members = new Set<Member>();
  const idle = new Map<Member, NodeJS.Timeout>();
  let closed = false;

  function wake(member: Member): void {
    clearTimeout(idle.get(member));
    idle.delete(member);
  }

  async function retire(member: Member): Promise<void> {
    wake(member);
    if (members.delete(member)) await member.stop();
  }

  async function take(): Promise<Member> {
    for (const member of idle.keys()) if (!member.isAlive()) void retire(member);
    // The most recently used, so that spare ones stay idle and are let go.
    const member = [...idle.keys()].at(-1) ?? (await start());
    wake(member);
    members.add(member);
    if (!closed) return member;
    await retire(member);
    throw new Error("The pool has been closed.");
  }

  return {
    async use(work) {
      const member = await take();
      try {
        return await work(member);
      } finally {
        if (member.isAlive() && !closed) idle.set(member, setTimeout(retire, IDLE_MS, member).unref());
        else await retire(member);
      }
    },
    async close() {
      closed = true;
      await Promise.all([...members].map(retire));
    },
  };
}
