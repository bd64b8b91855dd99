import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { apiAt } from "../support/api.ts";
import { addCases, addHttpAgent, finished, readRun, runToEnd, startRun } from "../support/arrange.ts";
import { hang, startHttpServer } from "../support/http-server.ts";
import { runProofrun, spawnProofrun, temporaryFolder } from "../support/process.ts";

const pidFileIn = (dataDir: string) => path.join(dataDir, "postgres/data/postmaster.pid");
const postgresPid = (dataDir: string) => Number.parseInt(fs.readFileSync(pidFileIn(dataDir), "utf8"), 10);
const settingsFor = (dataDir: string) => ({ PORT: "0", PROOFRUN_DATA_DIR: dataDir, PROOFRUN_SHUTDOWN_GRACE_S: "0" });

async function serve(dataDir: string, ...flags: string[]) {
  const server = spawnProofrun(["serve", ...flags], settingsFor(dataDir));
  const [, url, token] = await server.prints(/running at (\S+)[\s\S]*Token +(\S+)\n/);
  const end = (signal: NodeJS.Signals) => server.child.kill(signal) && server.ended;
  return { ...server, api: apiAt(url, token), end };
}

/** A run whose two calls are in flight. They get no answer, and any later call gets one. */
async function runInFlight(api) {
  const agent = await addHttpAgent(api, () => hang, { safeToRepeat: true });
  await addCases(api, { targetId: agent.id }, [{}, {}]);
  const id = await startRun(api, { targetId: agent.id });
  await expect.poll(() => agent.requests.length).toBe(2);
  agent.script(() => "OK");
  return id;
}

describe("on the embedded Postgres", { timeout: 240_000 }, () => {
  it("a server stops cleanly on SIGTERM, and the next one has its token, its data and its unfinished work", async () => {
    const dataDir = path.join(temporaryFolder(), "a new folder");
    fs.chmodSync(path.dirname(dataDir), 0o711);
    const first = await serve(dataDir);
    const id = await runInFlight(first.api);

    expect(await first.end("SIGTERM")).toMatchObject({ code: 0, stderr: expect.not.stringMatching(/"(error|warn)"/) });
    expect(fs.existsSync(pidFileIn(dataDir))).toBe(false);

    const second = await serve(dataDir);
    expect(second.api.token).toBe(first.api.token);
    expect(await finished(second.api, id)).toMatchObject({ status: "PASSED", counts: { passed: 2 } });
  });

  it("a server comes back after kill -9 of itself, of itself and Postgres, and with a stale pid file", async () => {
    const dataDir = temporaryFolder();
    let server = await serve(dataDir);
    // A killed process loses nothing that it has written, so each recovery need not wait for the disk.
    fs.appendFileSync(path.join(dataDir, "postgres/data/postgresql.auto.conf"), "fsync = off\n");
    const leftBehind = {
      "a running Postgres": () => {},
      "a killed Postgres": () => process.kill(postgresPid(dataDir), "SIGKILL"),
      "a pid that another program now has": () => {
        const { uid, gid } = fs.statSync(pidFileIn(dataDir));
        const { pid } = idleProgram(uid, gid);
        process.kill(postgresPid(dataDir), "SIGKILL");
        fs.writeFileSync(pidFileIn(dataDir), fs.readFileSync(pidFileIn(dataDir), "utf8").replace(/^\d+/, String(pid)));
      },
      "an empty pid file": () => {
        process.kill(postgresPid(dataDir), "SIGKILL");
        fs.truncateSync(pidFileIn(dataDir));
        fs.utimesSync(pidFileIn(dataDir), 0, 0);
      },
    };
    const ids = [];
    for (const leave of Object.values(leftBehind)) {
      ids.push(await runInFlight(server.api));
      await server.end("SIGKILL");
      leave();
      server = await serve(dataDir);
    }

    for (const id of ids) expect(await finished(server.api, id)).toMatchObject({ counts: { total: 2, passed: 2 } });
    expect(await server.end("SIGINT")).toMatchObject({ code: 0 });
    expect(fs.existsSync(pidFileIn(dataDir))).toBe(false);
  });

  it("a live server starts Postgres again when that is killed, and loses no call and no subscriber", async () => {
    const dataDir = temporaryFolder();
    const { api, prints } = await serve(dataDir);
    let answer: (text: string) => void;
    const answered = new Promise<string>((resolve) => {
      answer = resolve;
    });
    const agent = await addHttpAgent(api, () => answered);
    await addCases(api, { targetId: agent.id }, [{}, {}]);
    const id = await startRun(api, { targetId: agent.id });
    const updates = api.subscribe("subscription ($id: ID!) { runUpdated(id: $id) { status } }", { id });
    let last = (await updates.next()).value;
    await expect.poll(() => agent.requests.length).toBe(2);

    process.kill(postgresPid(dataDir), "SIGKILL");
    await prints(/was started again/);
    answer("OK");

    for await (const update of updates) last = update;
    expect(last).toEqual({ data: { runUpdated: { status: "PASSED" } } });
    expect(agent.requests).toHaveLength(2);
    expect(await runToEnd(api, { targetId: agent.id })).toMatchObject({ status: "PASSED" });
  });

  it("a second server is turned away, a worker joins, and the last one out stops Postgres", async () => {
    const dataDir = temporaryFolder();
    const server = await serve(dataDir, "--no-worker");
    expect(await runProofrun(["serve"], settingsFor(dataDir))).toMatchObject(
      explanation(/Another Proofrun server is using the data directory/),
    );

    const agent = await addHttpAgent(server.api, () => "OK");
    await addCases(server.api, { targetId: agent.id });
    const id = await startRun(server.api, { targetId: agent.id });
    expect(await readRun(server.api, id)).toMatchObject({ waitingReason: "NO_WORKER" });
    const worker = spawnProofrun(["worker"], settingsFor(dataDir));
    expect(await finished(server.api, id)).toMatchObject({ status: "PASSED" });

    await server.end("SIGTERM");
    expect(worker.output.stderr).not.toContain("started again");
    expect(fs.existsSync(pidFileIn(dataDir))).toBe(true);
    worker.child.kill();
    expect(await worker.ended).toMatchObject({ code: 0 });
    expect(fs.existsSync(pidFileIn(dataDir))).toBe(false);
  });
});

describe("a server that cannot start says why in one line", () => {
  const serveWith = (settings: Record<string, string>) =>
    runProofrun(["serve"], { ...settingsFor(temporaryFolder()), ...settings });

  it("when its port is taken", async () => {
    const other = await startHttpServer();
    const ended = await serveWith({ PORT: new URL(other.url).port }).finally(other.close);
    expect(ended).toMatchObject(explanation(/Port \d+ on 127.0.0.1 is taken/));
  });

  it("when its database cannot be reached, without showing the password", async () => {
    const gone = await startHttpServer();
    await gone.close();
    const ended = await serveWith({ DATABASE_URL: `postgres://me:hunter2@${new URL(gone.url).host}/proofrun` });
    expect(ended).toMatchObject(explanation(/Cannot connect to the database .*Check DATABASE_URL/));
    expect(ended.stderr).not.toContain("hunter2");
  });

  it("when a setting is wrong", async () => {
    expect(await serveWith({ PROOFRUN_CONCURRENCY: "many" })).toMatchObject(explanation(/PROOFRUN_CONCURRENCY: /));
  });

  it("when its data directory cannot be made", async () => {
    const file = path.join(temporaryFolder(), "a file");
    fs.writeFileSync(file, "");
    const ended = await serveWith({ PROOFRUN_DATA_DIR: path.join(file, "data") });
    expect(ended).toMatchObject(explanation(/Cannot use the data directory .*Set PROOFRUN_DATA_DIR/));
  });

  it.runIf(process.getuid?.() === 0)("when, as root, its data directory is closed to Postgres's user", async () => {
    const ended = await serveWith({ PROOFRUN_DATA_DIR: path.join(temporaryFolder(), "data") });
    expect(ended).toMatchObject(explanation(/As root, Postgres runs as another user/));
  });
});

function explanation(pattern: RegExp) {
  return { code: 2, stdout: "", stderr: expect.stringMatching(`^proofrun: ${pattern.source}.*\\n$`) };
}

/** A process of this user that does nothing until the test ends. */
function idleProgram(uid: number, gid: number) {
  const child = spawn("sleep", ["600"], { uid, gid, cwd: "/" });
  onTestFinished(() => void child.kill());
  return child;
}
