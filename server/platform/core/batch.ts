/**
 * Turns a function of many items into a function of one. A call made while a batch is under way joins the next batch,
 * so batches grow with the load and an idle caller waits for nobody. `flush` answers in the order it was asked.
 * Unless `sizeOf` says otherwise, `maxSize` counts items.
 */
export function batched<Item, Result>(
  flush: (items: Item[]) => Promise<Result[]>,
  maxSize: number,
  sizeOf: (item: Item) => number = () => 1,
): (item: Item) => Promise<Result> {
  const waiting: { item: Item; resolve(result: Result): void; reject(error: unknown): void }[] = [];
  let draining = false;

  async function drain(): Promise<void> {
    while (waiting.length > 0) {
      const [batch = []] = bySize(waiting, ({ item }) => sizeOf(item), maxSize);
      waiting.splice(0, batch.length);
      try {
        const results = await flush(batch.map(({ item }) => item));
        for (const [index, { resolve }] of batch.entries()) resolve(results[index] as Result);
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    }
    draining = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (!draining) setImmediate(drain);
      draining = true;
    });
}

export function* chunks<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** Chunks whose items' sizes add up to `most` at most. An item that is larger than that gets a chunk to itself. */
export function* bySize<T>(items: Iterable<T>, sizeOf: (item: T) => number, most: number): Generator<T[]> {
  let chunk: T[] = [];
  let total = 0;
  for (const item of items) {
    const size = sizeOf(item);
    if (chunk.length > 0 && total + size > most) {
      yield chunk;
      [chunk, total] = [[], 0];
    }
    chunk.push(item);
    total += size;
  }
  if (chunk.length > 0) yield chunk;
}
