/** Joins sets of headers. Of two that differ only in case, the later wins. */
export function mergeHeaders(...sets: Record<string, string>[]): Record<string, string> {
  const merged: Record<string, string> = { "user-agent": "proofrun" };
  for (const set of sets) for (const [name, value] of Object.entries(set)) merged[name.toLowerCase()] = value;
  return merged;
}

/** How long a reply asks to wait: `retry-after-ms`, or `Retry-After` as seconds or as a date. */
export function retryAfterMs(header: (name: string) => unknown): number | undefined {
  const value = String(header("retry-after"));
  const readings = [
    Number.parseFloat(String(header("retry-after-ms"))),
    /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now(),
  ];
  return readings.find((ms) => ms >= 0);
}
