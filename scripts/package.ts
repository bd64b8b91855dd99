// Installs Proofrun outside the checkout and uses it as someone who is not root. It packs the checkout and installs
// that. With --tarball FILE it installs one that is packed already, and with --git, the last commit by its git URL.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { parseArgs, promisify } from "node:util";
import { startSupportAgent } from "../examples/support-agent/agent.ts";
import { PACKAGE_ROOT, VERSION } from "../server/platform/core/package.ts";

const MAX_MEBIBYTES = 250;
const MAX_PACKAGES = 450;

const { values: flags } = parseArgs({ options: { git: { type: "boolean" }, tarball: { type: "string" } } });
const home = fs.mkdtempSync(path.join(os.tmpdir(), "proofrun-package-"));
const npm = (cwd: string, ...args: string[]) =>
  execFileSync("npm", [...args, "--loglevel=error"], { cwd, stdio: "inherit" });
const nobody = (flag: string) => Number(execFileSync("id", [flag, "nobody"]));
const user = process.getuid?.() === 0 ? { uid: nobody("-u"), gid: nobody("-g") } : undefined;
const proofrun = path.join(home, "node_modules/.bin/proofrun");
const asUser = {
  ...user,
  cwd: home,
  env: { PATH: process.env.PATH, HOME: home, PORT: "0", PROOFRUN_PLUGINS: "./max-words.ts" },
};

function source(): string {
  if (flags.git) return `git+file://${PACKAGE_ROOT}`;
  if (flags.tarball) return path.resolve(flags.tarball);
  npm(PACKAGE_ROOT, "pack", "--pack-destination", home);
  return `./proofrun-${VERSION}.tgz`;
}

function install(): void {
  fs.writeFileSync(path.join(home, "package.json"), "{}");
  npm(home, "install", source());
  fs.copyFileSync(path.join(PACKAGE_ROOT, "examples/plugins/max-words.ts"), path.join(home, "max-words.ts"));
  if (user) fs.chownSync(home, user.uid, user.gid);
}

/** The size is the space taken on disk, which is more than the files' lengths add up to. */
function checkSize(): void {
  const kibibytes = Number.parseInt(execFileSync("du", ["-sk", "node_modules"], { cwd: home, encoding: "utf8" }), 10);
  const mebibytes = Math.ceil(kibibytes / 1024);
  const installed = JSON.parse(fs.readFileSync(path.join(home, "node_modules/.package-lock.json"), "utf8"));
  const packages = Object.keys(installed.packages).length;
  console.log(`The install takes ${mebibytes} MiB, in ${packages} packages.`);
  assert.ok(mebibytes <= MAX_MEBIBYTES, `The install may take at most ${MAX_MEBIBYTES} MiB.`);
  assert.ok(packages <= MAX_PACKAGES, `The install may have at most ${MAX_PACKAGES} packages.`);
}

async function checkServe(): Promise<void> {
  const server = spawn(proofrun, ["serve"], { ...asUser, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(server, "exit");
  try {
    const { value: line } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    const url = /http\S+/.exec(line)?.[0];
    const page = await (await fetch(`${url}/`)).text();
    const script = await fetch(`${url}${/src="(\/assets\/[^"]+)"/.exec(page)?.[1]}`);
    assert.match(`${script.headers.get("content-type")}`, /javascript/);
    assert.ok((await (await fetch(`${url}/openapi.json`)).text()).includes("/tests/coverage"));
    const graphiql = await fetch(`${url}/graphql`, { headers: { accept: "text/html" } });
    assert.ok((await graphiql.text()).includes("Proofrun GraphiQL"));
  } finally {
    server.kill();
  }
  assert.deepEqual(await exited, [0, null]);
}

async function checkEval(): Promise<void> {
  const agent = await startSupportAgent({ port: 0 });
  const target = { url: agent.url, outputPath: "answer" };
  fs.writeFileSync(path.join(home, "cases.csv"), "input\nI want a refund.\n");
  fs.writeFileSync(
    path.join(home, "suite.json"),
    JSON.stringify({ name: "Installed", target, metrics: ["MaxWords"], cases: "cases.csv" }),
  );
  const { stdout } = await promisify(execFile)(proofrun, ["eval", "suite.json"], asUser).finally(agent.close);
  assert.match(stdout, /MaxWords +1\.00[\s\S]*PASSED/);
}

try {
  install();
  checkSize();
  await checkServe();
  await checkEval();
  console.log("The installed package serves its console, runs a suite file and loads a plugin.");
} finally {
  fs.rmSync(home, { recursive: true, force: true });
}
