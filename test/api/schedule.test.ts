import { describe, expect, it, onTestFinished } from "vitest";
import { runDueSuite } from "../../server/domain/lifecycle/runs/schedule.ts";
import type { Api } from "../support/api.ts";
import { addCases, create, update } from "../support/arrange.ts";
import { serverForFile, startServer } from "../support/server.ts";
import { addSuite, command, eventually, gate, readSuite } from "../support/suites.ts";

const server = await serverForFile();
const HOURLY = { scheduleEnabled: true, scheduleIntervalMinutes: 60 };
const HOUR_MS = 3_600_000;

async function statuses(api: Api, suiteId: string) {
  return (await readSuite(api, suiteId, "runs { nodes { status } }")).runs.nodes.map(({ status }) => status);
}

/** Does what a worker does with a job for this suite, to the end, so that a test can see that nothing came of it. */
async function work({ app }, suiteId: string) {
  const { workspaceId } = await app.prisma.suite.findUniqueOrThrow({ where: { id: suiteId } });
  await runDueSuite(app, workspaceId, suiteId);
}

describe("a schedule", () => {
  it("starts a run at once, stamps it, and starts the next after the interval", async () => {
    const api = await server.workspace();
    const { suiteId } = await addSuite(api, HOURLY);
    await eventually(() => statuses(api, suiteId)).toEqual(["PASSED"]);
    const suite = await readSuite(api, suiteId, "lastScheduledAt nextScheduledAt runs { nodes { trigger author } }");
    expect(suite.runs.nodes).toEqual([{ trigger: "SCHEDULE", author: "Schedule" }]);
    expect(Date.parse(suite.nextScheduledAt) - Date.parse(suite.lastScheduledAt)).toBe(HOUR_MS);

    server.travel({ minutes: 55 });
    await work(server, suiteId);
    expect(await statuses(api, suiteId)).toEqual(["PASSED"]);

    server.travel({ minutes: 5 });
    await eventually(() => statuses(api, suiteId)).toEqual(["PASSED", "PASSED"]);
    await command(api, "archiveSuite", suiteId);
  });

  it("keeps to a cron expression in its time zone, and makes up for missed days with one run", async () => {
    const api = await server.workspace();
    const cron = { scheduleEnabled: true, scheduleCron: "30 2 * * *", scheduleTimeZone: "Asia/Tokyo" };
    const { suiteId } = await addSuite(api, cron);
    const next = async () => (await readSuite(api, suiteId, "nextScheduledAt")).nextScheduledAt;
    expect(await next()).toMatch(/T17:30:00/);
    await work(server, suiteId);
    expect(await statuses(api, suiteId)).toEqual([]);

    server.travel({ days: 3 });
    await update(api, "Suite", suiteId, { name: "Renamed" });
    await eventually(() => statuses(api, suiteId)).toEqual(["PASSED"]);
    expect(await next()).toMatch(/T17:30:00/);
    await update(api, "Suite", suiteId, { scheduleTimeZone: "UTC" });
    expect(await next()).toMatch(/T02:30:00/);
    await command(api, "archiveSuite", suiteId);
  });

  it("starts one run between three workers, and one after a day without any", async () => {
    const front = await startServer({}, { worker: false });
    onTestFinished(front.stop);
    const api = await front.workspace();
    const { suiteId } = await addSuite(api, HOURLY);

    for (const [days, expected] of [
      [0, ["PASSED"]],
      [1, ["PASSED", "PASSED"]],
    ] as const) {
      const workers = await Promise.all([1, 2, 3].map(() => startServer(front.settings, { api: false })));
      for (const worker of workers) worker.travel({ days });
      await Promise.all(workers.map((worker) => work(worker, suiteId)));
      await eventually(() => statuses(api, suiteId)).toEqual(expected);
      await Promise.all(workers.map((worker) => work(worker, suiteId)));
      await Promise.all(workers.map((worker) => worker.stop()));
      expect(await statuses(api, suiteId)).toEqual(expected);
    }
  });

  it("waits for the suite's unfinished run", async () => {
    const api = await server.workspace();
    const { open, opened } = gate();
    const { suiteId } = await addSuite(api, HOURLY, [{}, {}], () => opened.then(() => "OK"));
    await eventually(() => statuses(api, suiteId)).toEqual(["RUNNING"]);

    server.travel({ minutes: 180 });
    await work(server, suiteId);
    expect(await statuses(api, suiteId)).toEqual(["RUNNING"]);

    open();
    await eventually(() => statuses(api, suiteId)).toEqual(["PASSED", "PASSED"]);
  });

  it("says why its run was refused, until one starts", async () => {
    const api = await server.workspace();
    const { suiteId } = await addSuite(api, { ...HOURLY, maxCost: 1 });
    const error = async () => (await readSuite(api, suiteId, "lastScheduleError")).lastScheduleError;
    await work(server, suiteId);
    expect(await error()).toMatch(/prices/);
    expect((await api.rest("GET", `/api/v1/eval_suites/${suiteId}`)).body.last_schedule_error).toBe(await error());

    await update(api, "Suite", suiteId, { maxCost: null });
    server.travel({ minutes: 60 });
    await work(server, suiteId);
    expect(await error()).toBeNull();
  });

  it("starts nothing while the suite has no case, is archived or has it turned off", async () => {
    const api = await server.workspace();
    const { targetId } = await addSuite(api);
    const suiteId = await create(api, "Suite", { name: "Nightly", targetId, ...HOURLY });
    const expectIdle = async () => {
      await work(server, suiteId);
      const suite = await readSuite(api, suiteId, "lastScheduledAt nextScheduledAt");
      expect(suite).toEqual({ lastScheduledAt: null, nextScheduledAt: null });
    };

    await expectIdle();
    await command(api, "archiveSuite", suiteId);
    await addCases(api, { suiteId });
    await expectIdle();
    await update(api, "Suite", suiteId, { scheduleEnabled: false });
    await command(api, "restoreSuite", suiteId);
    await expectIdle();

    await update(api, "Suite", suiteId, { scheduleEnabled: true });
    await eventually(() => statuses(api, suiteId)).toEqual(["PASSED"]);
  });
});
