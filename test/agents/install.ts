import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { PACKAGE_ROOT } from "../../server/platform/core/package.ts";

export const EXAMPLES = path.join(PACKAGE_ROOT, "examples/agents");
export const VIRTUAL_ENV = path.join(PACKAGE_ROOT, ".cache/agents-python");

const run = promisify(execFile);

/** Installs the frameworks at their locked versions, apart from Proofrun's own packages. */
export default async function install() {
  await Promise.all([installTypeScript(), installPython()]);
}

export function installTypeScript() {
  const folder = path.join(EXAMPLES, "typescript");
  return unlessInstalled(path.join(folder, "package-lock.json"), path.join(folder, "node_modules"), () =>
    run("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: folder }),
  );
}

function installPython() {
  const lock = path.join(EXAMPLES, "python/requirements.txt");
  return unlessInstalled(lock, VIRTUAL_ENV, async () => {
    await run("python3", ["-m", "venv", "--clear", VIRTUAL_ENV]);
    await run(path.join(VIRTUAL_ENV, "bin/pip"), ["install", "--quiet", "--no-deps", "--requirement", lock]);
  });
}

/** A whole install ends with a copy of the lock file that it was made from. */
async function unlessInstalled(lock: string, folder: string, work: () => Promise<unknown>) {
  const copy = path.join(folder, ".installed-from");
  if (fs.existsSync(copy) && fs.readFileSync(copy).equals(fs.readFileSync(lock))) return;
  console.error(`Installing ${path.relative(PACKAGE_ROOT, lock)}`);
  await work();
  fs.copyFileSync(lock, copy);
}
