import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { createJiti } from "jiti";
import { isPython } from "./processes/process.ts";

const MODULE = /\.[cm]?[jt]s$/;
/** Helpers, hidden files, type declarations and tests. */
const NOT_A_PLUGIN = /^[_.]|\.(?:d|test|spec)\.[cm]?[jt]s$|^test_.*\.py$|_test\.py$/;
const IMPORTS_PROOFRUN = /^(?:from|import) proofrun\b/m;

/** The modules that a file, a folder or a package name stands for. Throws when there are none. */
export function pluginFiles(spec: string): string[] {
  return find(spec).map((file) => realpathSync(file));
}

function find(spec: string): string[] {
  const path = resolve(spec);
  if (!existsSync(path)) {
    // Beside the user's project first, then beside Proofrun, which is where a global install puts it.
    const entry = resolveFrom(resolve("package.json"), spec) ?? resolveFrom(import.meta.url, spec);
    if (!entry) throw new Error(`There is no such file, folder or installed package, looking from ${process.cwd()}.`);
    return [entry];
  }
  if (!statSync(path).isDirectory()) {
    if (!MODULE.test(path) && !isPython(path)) throw new Error("It is not a .ts or .js file, nor a .py one.");
    return [path];
  }
  const entry = packageEntry(join(path, "package.json"));
  if (entry) return [entry];
  const names = readdirSync(path).filter((name) => !NOT_A_PLUGIN.test(name) && mayHoldMetrics(join(path, name)));
  if (names.length === 0)
    throw new Error("The folder holds no .ts or .js file, and no .py file that imports proofrun.");
  return names.sort().map((name) => join(path, name));
}

/** Other Python files beside a plugin are scripts that it runs, or modules that it imports. */
function mayHoldMetrics(file: string): boolean {
  return MODULE.test(file) || (isPython(file) && IMPORTS_PROOFRUN.test(readFileSync(file, "utf8")));
}

function packageEntry(manifest: string): string | undefined {
  if (!existsSync(manifest)) return undefined;
  const { name, exports, main } = JSON.parse(readFileSync(manifest, "utf8"));
  if (!exports && !main) return undefined;
  return resolveFrom(manifest, exports ? String(name) : `./${main}`);
}

function resolveFrom(parent: string, specifier: string): string | undefined {
  const url = createJiti(parent).esmResolve(specifier, { try: true });
  return url?.startsWith("file:") ? fileURLToPath(url) : undefined;
}
