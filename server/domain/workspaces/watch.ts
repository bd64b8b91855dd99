import { Wakeup } from "../../platform/core/wakeup.ts";
import type { Events, Topic } from "../../platform/db/events.ts";
import { retrying } from "../../platform/db/retry.ts";
import { requireUnchangedAccess } from "./authenticate.ts";
import type { Caller } from "./caller.ts";

export interface Watched<State> {
  /** Reads the state, with the caller's access. Watchers of one topic share the result. */
  load(): Promise<State>;
  topic(state: State): Topic;
  /** An event on this topic is passed on without the usual pause. */
  urgentTopic?(state: State): Topic;
  isFinal?(state: State): boolean;
}

/** All the watchers of one topic in this process. */
interface WatcherGroup {
  wakeups: Set<Wakeup>;
  state?: Promise<unknown>;
  /** When it was opened or last updated. It will yet be told of every change since. */
  quietSince: number;
  close(): void;
}

/** The pause between updates grows with the group, so that updating it takes a bounded share of the process. */
const LEAST_PAUSE_MS = 100;
const PAUSE_PER_WATCHER_MS = 6;

const groups = new WeakMap<Events, Map<Topic, WatcherGroup>>();

/**
 * The present state, then later ones. Nothing is queued: a watcher that falls behind gets the newest state when it
 * next asks. It ends with an error when the thing is deleted or the caller's access has ended or changed.
 */
export async function watch<State>(caller: Caller, watched: Watched<State>): Promise<AsyncIterableIterator<State>> {
  const { events } = caller.app;
  const firstReadAt = performance.now();
  const first = await watched.load();
  const wakeup = new Wakeup();
  const checkAccess = () => requireUnchangedAccess(caller);
  let closed = false;

  async function* states(): AsyncGenerator<State> {
    const [group, leave] = join(events, watched.topic(first), watched.urgentTopic?.(first), wakeup);
    let accessInDoubt = false;
    const stopListening = events.on(`author:${caller.authorId}`, () => {
      accessInDoubt = true;
      wakeup.notify();
    });
    try {
      const mayHaveMissedChange = group.quietSince >= firstReadAt;
      let state: State = mayHaveMissedChange ? await watched.load() : first;
      while (true) {
        yield state;
        if (watched.isFinal?.(state)) return;
        await wakeup.wait();
        if (closed) return;
        const expiresAt = caller.credential?.expiresAt;
        if (accessInDoubt || (expiresAt && expiresAt <= caller.app.now())) await retrying(checkAccess, () => !closed);
        accessInDoubt = false;
        group.state ??= retrying(watched.load, () => group.wakeups.size > 0);
        state = (await group.state) as State;
      }
    } finally {
      stopListening();
      leave();
    }
  }

  const generator = states();
  const finish = generator.return.bind(generator);
  // A generator cannot return while it awaits, so it is woken first.
  generator.return = (value) => {
    closed = true;
    wakeup.notify();
    return finish(value);
  };
  return generator;
}

function join(
  events: Events,
  topic: Topic,
  urgentTopic: Topic | undefined,
  wakeup: Wakeup,
): [WatcherGroup, () => void] {
  const byTopic = groups.get(events) ?? new Map<Topic, WatcherGroup>();
  const group = byTopic.get(topic) ?? openGroup(events, topic, urgentTopic);
  groups.set(events, byTopic.set(topic, group));
  group.wakeups.add(wakeup);
  const leave = () => {
    group.wakeups.delete(wakeup);
    if (group.wakeups.size > 0) return;
    group.close();
    byTopic.delete(topic);
  };
  return [group, leave];
}

function openGroup(events: Events, topic: Topic, urgentTopic: Topic | undefined): WatcherGroup {
  let timer: NodeJS.Timeout | undefined;
  const update = () => {
    clearTimeout(timer);
    timer = undefined;
    group.state = undefined;
    group.quietSince = performance.now();
    for (const wakeup of group.wakeups) wakeup.notify();
  };
  const updateSoon = () => {
    timer ??= setTimeout(update, LEAST_PAUSE_MS + PAUSE_PER_WATCHER_MS * group.wakeups.size);
  };
  const stops = [events.on(topic, updateSoon), ...(urgentTopic ? [events.on(urgentTopic, update)] : [])];
  const group: WatcherGroup = {
    wakeups: new Set(),
    quietSince: performance.now(),
    close() {
      clearTimeout(timer);
      for (const stop of stops) stop();
    },
  };
  return group;
}
