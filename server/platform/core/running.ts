/** Something that goes on until it is stopped. */
export interface Running {
  stop(): Promise<void>;
}

/** Starts something made of parts, which stop in the reverse order: when it is stopped, or when a later part fails. */
export async function startInOrder<T extends object>(
  start: (atStop: (stopPart: () => Promise<unknown>) => void) => Promise<T>,
): Promise<T & Running> {
  const stops: (() => Promise<unknown>)[] = [];
  async function stop(): Promise<void> {
    const stopPart = stops.pop();
    await stopPart?.().finally(stop);
  }
  try {
    return { ...(await start((stopPart) => stops.push(stopPart))), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
