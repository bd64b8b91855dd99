import type { StandIn } from "./stand-in.ts";

export const CONCURRENCY = 64;
export const CALLS_PER_CASE = 2;
export const RUBRIC = "The answer names the capital.";
export const EXPECTED = "Paris";

export interface Figure {
  name: string;
  value: string;
  goal?: { text: string; met: boolean };
}

export type Workload = (standIn: StandIn) => Promise<Figure[]>;

export function questions(count: number): string[] {
  return Array.from({ length: count }, (_, index) => `Question ${index}: what is the capital of France?`);
}

export function plain(name: string, value: number, unit: string): Figure {
  return { name, value: `${value.toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}` };
}

export function atLeast(least: number, name: string, value: number, unit = "x"): Figure {
  return { ...plain(name, value, unit), goal: { text: `at least ${least}`, met: value >= least } };
}

export function atMost(most: number, name: string, value: number, unit = "x"): Figure {
  return { ...plain(name, value, unit), goal: { text: `at most ${most}`, met: value <= most } };
}

/** How many seconds `work` takes. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return (performance.now() - startedAt) / 1000;
}

/** The median of several measurements, taken one after another. */
export async function median(times: number, measure: () => Promise<number>): Promise<number> {
  const values = [];
  for (let turn = 0; turn < times; turn++) values.push(await measure());
  return middle(values);
}

export function middle(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
