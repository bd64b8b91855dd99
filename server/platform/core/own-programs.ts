import path from "node:path";
import { PACKAGE_ROOT } from "./package.ts";

/** Proofrun's modules that other threads and processes load, by their paths in `server`. The build keeps each a file. */
export const OWN_PROGRAMS = [
  "domain/files/case-files/worker",
  "domain/traces/intake/worker",
  "engine/metrics/hosts/built-ins",
  "engine/metrics/hosts/node",
  "runner/hosts/node",
] as const;

export type OwnProgram = (typeof OWN_PROGRAMS)[number];

export function fileOf(program: OwnProgram): string {
  const isBuilt = import.meta.url.endsWith(".js");
  return path.join(PACKAGE_ROOT, isBuilt ? `dist/server/${program}.js` : `server/${program}.ts`);
}
