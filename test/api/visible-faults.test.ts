import { once } from "node:events";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import WebSocket from "ws";
import { addCases, addHttpAgent, finished, readRun, startRun } from "../support/arrange.ts";
import { folderWith } from "../support/code-agents.ts";
import { holdWorkspaceLock } from "../support/locks.ts";
import { spawnProofrun } from "../support/process.ts";
import { serverForFile, startServer } from "../support/server.ts";
import { eventually, gate } from "../support/suites.ts";

const server = await serverForFile({ PROOFRUN_LOG_LEVEL: "silent" }, { worker: false });

it("a full disk is logged, fails /readyz in every process and shows on the run, which goes on once there is room", async () => {
  const worker = await startServer(server.settings, { api: false });
  onTestFinished(worker.stop);
  const logged = vi.spyOn(worker.app.log, "error");
  const api = await server.workspace();
  const { open, opened } = gate();
  const agent = await addHttpAgent(api, () => opened.then(() => "OK"));
  await addCases(api, { targetId: agent.id }, [{}, {}]);
  const id = await startRun(api, { targetId: agent.id });
  await eventually(() => agent.requests.length).toBe(2);

  // What Postgres answers when it cannot extend a table's file.
  await server.app.pool.query(`
    create function full_disk() returns trigger language plpgsql
      as $$ begin raise disk_full using message = 'could not extend file: No space left on device'; end $$;
    create trigger full_disk before update on case_runs execute function full_disk()`);
  open();
  const readiness = () =>
    Promise.all([server, worker].map(async ({ admin }) => (await admin.rest("GET", "/readyz")).status));
  await eventually(readiness).toEqual([503, 503]);
  expect((await server.admin.rest("GET", "/readyz")).text).toContain("disk is full");
  expect(logged.mock.calls).toEqual([[expect.anything(), expect.stringContaining("disk is full")]]);
  expect((await readRun(api, id)).waitingReason).toBe("DATABASE_UNWRITABLE");

  await server.app.pool.query("drop function full_disk cascade");
  expect([(await finished(api, id)).status, agent.requests.length]).toEqual(["PASSED", 2]);
  await eventually(readiness).toEqual([200, 200]);
});

describe("an import that is under way when the server is told to stop", () => {
  async function importWhileStopping(graceS: string, isTimeToGoOn: (outcome: Promise<unknown>) => Promise<unknown>) {
    const stopping = await startServer({ ...server.settings, PROOFRUN_SHUTDOWN_GRACE_S: graceS }, { worker: false });
    const api = await stopping.workspace();
    const { id: targetId } = await addHttpAgent(api, () => "OK");
    const lock = await holdWorkspaceLock(server, api);
    const told = addCases(api, { targetId }).then(
      () => "done",
      () => "failed",
    );
    await eventually(lock.waiting).toBe(1);
    const stopped = stopping.stop();
    await isTimeToGoOn(told);
    await lock.release();
    await stopped;
    return { told: await told, stored: await server.app.prisma.testCase.count({ where: { targetId } }) };
  }

  it("is finished and answered within the grace period", async () => {
    const longerThanAStreamGets = () => new Promise((resolve) => setTimeout(resolve, 1200));
    expect(await importWhileStopping("60", longerThanAStreamGets)).toEqual({ told: "done", stored: 1 });
  });

  it("is rolled back once its client has been cut off", async () => {
    expect(await importWhileStopping("0", (told) => told)).toEqual({ told: "failed", stored: 0 });
  });
});

it("every line of the log is JSON, whatever libraries and Node itself have to say", async () => {
  const preload = 'process.on("SIGUSR2", () => process.emitWarning("Something is deprecated."));';
  const NODE_OPTIONS = `--require ${folderWith({ "warn.cjs": preload })}/warn.cjs`;
  const proofrun = spawnProofrun(["serve", "--no-worker"], {
    ...server.settings,
    PROOFRUN_LOG_LEVEL: "info",
    NODE_OPTIONS,
  });
  const [, url] = await proofrun.prints(/running at http(\S+)/);

  const socket = new WebSocket(`ws${url}/graphql`, "graphql-transport-ws");
  await once(socket, "open");
  socket.send(Buffer.from([0xff]), { binary: false });
  await proofrun.prints(/UTF-8/);
  proofrun.child.kill("SIGUSR2");
  await proofrun.prints(/Something is deprecated/);

  proofrun.child.kill();
  const lines = (await proofrun.ended).stderr.trimEnd().split("\n");
  expect(lines.filter((line) => !line.startsWith('{"level"'))).toEqual([]);
});
