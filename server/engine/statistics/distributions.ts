import { createRequire } from "node:module";

/** The library that SciPy's distributions were built on. It throws on an argument outside a function's domain. */
interface Cephes {
  stdtri(degreesOfFreedom: number, share: number): number;
  bdtr(successes: number, tries: number, chance: number): number;
  ndtr(z: number): number;
  ndtri(share: number): number;
}

// Its CommonJS build is ready at once, and its ES module only later. Its `exports` hide its own types.
const { stdtri, bdtr, ndtr, ndtri }: Cephes = createRequire(import.meta.url)("cephes");

/** The value below which this share of Student's t distribution lies. */
export function tQuantile(share: number, degreesOfFreedom: number): number {
  return stdtri(degreesOfFreedom, share);
}

/** The value below which this share of the standard normal distribution lies. */
export function normalQuantile(share: number): number {
  return ndtri(share);
}

/** The chance of at most this many successes. */
export function binomialCdf(successes: number, tries: number, chance: number): number {
  return bdtr(successes, tries, chance);
}

/** The chance of a value of at most `value`. */
export function normalCdf(value: number, mean: number, deviation: number): number {
  return ndtr((value - mean) / deviation);
}
