/** One reply's, or one case run's, part of the room. */
export interface Share {
  /** Asks for more. False means that it must wait, and `onGranted` is then called when its turn has come. */
  ask(bytes: number, onGranted: () => void): boolean;
  /** Raises it to this size without asking, for what is in memory already. */
  hold(bytes: number): void;
  /** Gives everything back, and leaves the line. Whatever it asks for after that is not counted. */
  release(): void;
}

/** Bounds the memory that large replies and answers take at once, by making them wait their turn. */
export interface Room {
  share(): Share;
}

export interface RoomOptions {
  /** What all the shares may have together, beyond what each has free. */
  bytes: number;
  /** A share of this size never waits, so ordinary replies are not held up by large ones. */
  freeBytes: number;
  patienceMs: number;
}

interface Holder {
  bytes: number;
  asked: number;
  onGranted(): void;
}

/**
 * When the room is full, the first in line may overdraw it until it is done, since replies that were all half read
 * would wait for each other. Those that hold the room may also hang, or wait for a slot that one in line has, so a line
 * that has not moved for `patienceMs` lets its first through as well.
 */
export function createRoom({ bytes: size, freeBytes, patienceMs }: RoomOptions): Room {
  const line = new Set<Holder>();
  const overdrawing = new Set<Holder>();
  let taken = 0;
  let patience: NodeJS.Timeout | undefined;

  const counted = (bytes: number) => Math.max(0, bytes - freeBytes);

  function resize(holder: Holder, bytes: number): void {
    taken += counted(bytes) - counted(holder.bytes);
    holder.bytes = bytes;
  }

  /** Gives a holder what it has asked for, if it can have it now. */
  function grant(holder: Holder): boolean {
    const more = counted(holder.bytes + holder.asked) - counted(holder.bytes);
    if (more > 0 && taken + more > size && !overdrawing.has(holder)) {
      if (overdrawing.size > 0 || taken > 2 * size) return false;
      overdraw(holder);
    }
    resize(holder, holder.bytes + holder.asked);
    holder.asked = 0;
    return true;
  }

  function overdraw(holder: Holder): void {
    overdrawing.add(holder);
    clearTimeout(patience);
    patience = undefined;
  }

  function watchLine(): void {
    if (line.size === 0) return;
    patience ??= setTimeout(() => {
      patience = undefined;
      const [first] = line;
      if (first) overdraw(first);
      moveLine();
    }, patienceMs).unref();
  }

  function moveLine(): void {
    for (const holder of line) {
      if (!grant(holder)) continue;
      line.delete(holder);
      queueMicrotask(holder.onGranted);
    }
    watchLine();
  }

  function share(): Share {
    const holder: Holder = { bytes: 0, asked: 0, onGranted() {} };
    let isReleased = false;
    return {
      ask(bytes, onGranted) {
        if (isReleased) return true;
        holder.asked += bytes;
        holder.onGranted = onGranted;
        if (!line.has(holder) && grant(holder)) return true;
        line.add(holder);
        watchLine();
        return false;
      },
      hold: (bytes) => resize(holder, Math.max(holder.bytes, bytes)),
      release() {
        isReleased = true;
        line.delete(holder);
        overdrawing.delete(holder);
        resize(holder, 0);
        // By then, whoever asked for a reply has been given it, and holds what it keeps of it.
        if (line.size > 0) setImmediate(moveLine);
      },
    };
  }

  return { share };
}

/** Resolves once the share has so many bytes more, and rejects as soon as `signal` aborts. */
export function reserve(share: Share, bytes: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    if (share.ask(bytes, resolve)) resolve();
    else signal.addEventListener("abort", () => reject(signal.reason), { once: true });
  });
}
