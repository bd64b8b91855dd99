import { execFileSync } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { PACKAGE_ROOT } from "../../server/platform/core/package.ts";

/** Inside the checkout, so that the compiled code finds its `node_modules`. */
const CACHE = path.join(PACKAGE_ROOT, ".cache", "compiled");
const USED_AS_THEY_ARE = ["prisma", "schema.graphql", "suite.schema.json", "dist/console", "server"];
const BUNDLE_CONFIG = "scripts/bundle.config.ts";
const KEPT_MS = 60 * 60_000;

/**
 * The path of the `proofrun` command as it is bundled for users, which starts much sooner than through tsx. It
 * lies in a folder named after the content of its sources, so it cannot be stale.
 */
export function compiledProofrun() {
  const folder = path.join(CACHE, digestOfSources());
  if (!fs.existsSync(folder)) compileInto(folder);
  fs.utimesSync(folder, new Date(), new Date());
  return path.join(folder, "dist/server/cli/main.js");
}

function digestOfSources() {
  const read = (file: string) => fs.readFileSync(path.join(PACKAGE_ROOT, file), "utf8");
  const sources = JSON.parse(read("tsconfig.json")).include.flatMap((folder: string) =>
    fs
      .readdirSync(path.join(PACKAGE_ROOT, folder), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => path.relative(PACKAGE_ROOT, path.join(entry.parentPath, entry.name))),
  );
  const hash = createHash("sha256");
  for (const file of ["package.json", "package-lock.json", BUNDLE_CONFIG, ...sources.sort()])
    hash.update(`${file}\0${read(file)}\0`);
  return hash.digest("hex").slice(0, 16);
}

/** It takes a few seconds. The folder gets its name once it is whole. */
function compileInto(folder: string) {
  removeUnused();
  const draft = path.join(CACHE, `draft-${randomUUID()}`);
  const flags = ["build", "--config", BUNDLE_CONFIG, "--outDir", path.join(draft, "dist/server")];
  execFileSync(path.join(PACKAGE_ROOT, "node_modules/.bin/vite"), flags, { cwd: PACKAGE_ROOT, stdio: "inherit" });
  // As a package of its own, it takes `proofrun/plugin` from itself and not from the checkout's last build.
  fs.copyFileSync(path.join(PACKAGE_ROOT, "package.json"), path.join(draft, "package.json"));
  for (const name of USED_AS_THEY_ARE) fs.symlinkSync(path.join(PACKAGE_ROOT, name), path.join(draft, name));
  try {
    fs.renameSync(draft, folder);
  } catch (error) {
    // Another test process may have compiled the same sources meanwhile.
    if (!fs.existsSync(folder)) throw error;
    fs.rmSync(draft, { recursive: true });
  }
}

function removeUnused() {
  fs.mkdirSync(CACHE, { recursive: true });
  for (const name of fs.readdirSync(CACHE)) {
    const folder = path.join(CACHE, name);
    const usedAt = fs.statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - usedAt > KEPT_MS) fs.rmSync(folder, { recursive: true, force: true });
  }
}
