import pg from "pg";
import { describe, expect, it, vi } from "vitest";
import type { Api } from "../support/api.ts";
import { addCases, addHttpAgent, addModel, create, finished, runToEnd, update } from "../support/arrange.ts";
import { sql } from "../support/database.ts";
import { hang } from "../support/http-server.ts";
import { addProject, coverageStatus } from "../support/promotion.ts";
import { serverForFile, startServer } from "../support/server.ts";

const server = await serverForFile();

const COVERAGE = `query ($projectId: ID) {
  coverage(projectId: $projectId) {
    summary { noCases neverRun failing stale passing }
    targets { status target { name } cases { passing failed errored changed expired neverRun } }
  }
}`;

/** One agent for each status of coverage, named for it. */
async function oneOfEach() {
  const api = await server.workspace();
  const { url } = await addHttpAgent(api, () => "OK", {}, { name: "NO_CASES" });
  const ids: Record<string, string> = {};
  for (const name of ["NEVER_RUN", "FAILING", "STALE", "PASSING"]) {
    const targetId = await create(api, "Agent", { name, http: { url } });
    await addCases(api, { targetId }, [{}, { expectedOutput: name === "FAILING" ? "Other" : "OK" }]);
    if (name !== "NEVER_RUN") await runToEnd(api, { targetId });
    ids[name] = targetId;
  }
  await update(api, "Agent", ids.STALE, { revision: "2" });
  return { api, ids };
}

async function rerun(api: Api, args: object = {}) {
  const query = `mutation ($projectId: ID, $targetId: ID, $includeFailing: Boolean) {
    rerunStale(projectId: $projectId, targetId: $targetId, includeFailing: $includeFailing) { id name counts { total } }
  }`;
  const { rerunStale } = await api.graphql(query, args);
  return { ids: rerunStale.map(({ id }) => id), sizes: rerunStale.map(({ name, counts }) => [name, counts.total]) };
}

const copyOf = (id: string) => `md5(${id}::text || copy)::uuid`;

/** Adds $1 copies of every target, with its version and cases. A copied team has the copy of its one member. */
const COPY_TARGETS = `
  with copies as (select generate_series(1, $1::int) as copy), new_targets as (
    insert into targets select new.* from targets old, copies, json_populate_record(old,
      json_build_object('id', ${copyOf("old.id")}, 'live_version_id', ${copyOf("old.live_version_id")})) as new
  ), new_versions as (
    insert into versions select new.* from versions old, copies, json_populate_record(old, json_build_object(
      'id', ${copyOf("old.id")}, 'target_id', ${copyOf("old.target_id")},
      'member_ids', array_remove(array[${copyOf("old.member_ids[1]")}], null),
      'definition', coalesce(
        replace(old.definition::text, old.member_ids[1]::text, ${copyOf("old.member_ids[1]")}::text)::json, old.definition)
    )) as new
  )
  insert into test_cases select new.* from test_cases old, copies, json_populate_record(old,
    json_build_object('id', ${copyOf("old.id")}, 'target_id', ${copyOf("old.target_id")})) as new`;

describe("coverage", () => {
  it("gives each target its status, for the workspace or for one project", async () => {
    const { api } = await oneOfEach();
    const projectId = await addProject(api);
    await create(api, "Agent", { name: "NO_CASES", projectId });

    const { summary, targets } = (await api.graphql(COVERAGE)).coverage;

    expect(summary).toEqual({ noCases: 2, neverRun: 1, failing: 1, stale: 1, passing: 1 });
    expect(targets.map(({ status }) => status)).toEqual(targets.map(({ target }) => target.name));
    expect(targets[2].cases).toEqual({ passing: 1, failed: 1, errored: 0, changed: 0, expired: 0, neverRun: 0 });
    expect((await api.graphql(COVERAGE, { projectId })).coverage.targets).toHaveLength(1);
    expect((await (await server.workspace()).refusal(COVERAGE, { projectId })).code).toBe("NOT_FOUND");
  });

  it("is stale with a new case beside passing ones, failing beside a failing one, and stale once that is edited", async () => {
    const { api, ids } = await oneOfEach();
    const statuses = () => Promise.all([ids.PASSING, ids.FAILING].map((id) => coverageStatus(api, id)));
    for (const targetId of [ids.PASSING, ids.FAILING]) await addCases(api, { targetId });
    expect(await statuses()).toEqual(["STALE", "FAILING"]);
    await update(api, "Agent", ids.FAILING, { revision: "fixed" });
    expect(await statuses()).toEqual(["STALE", "STALE"]);
  });

  it("leaves out disabled cases and suites' cases", async () => {
    const api = await server.workspace();
    const { id: targetId } = await addHttpAgent(api, () => "OK");
    await addCases(api, { targetId }, [{ enabled: false }]);
    const suiteId = await create(api, "Suite", { name: "Nightly", targetId });
    await addCases(api, { suiteId });
    await runToEnd(api, { suiteId });
    expect(await coverageStatus(api, targetId)).toBe("NO_CASES");
  });

  it("of 1,000 targets takes as many queries as that of 4", async ({ onTestFinished }) => {
    const { admin: api, settings, stop } = await startServer({}, { worker: false });
    onTestFinished(stop);
    const database = new URL(settings.DATABASE_URL).pathname.slice(1);
    const modelId = (await addModel(api)).id;
    for (const name of ["One", "Two"]) {
      const targetId = await create(api, "Agent", { name, modelId });
      await addCases(api, { targetId });
      await create(api, "Team", { name, memberIds: [targetId] });
    }
    /** The server's own timers query too, so this counts by table, and takes the least of three. */
    async function queriesFor(query: string) {
      const spy = vi.spyOn(pg.Client.prototype, "query");
      const counts: number[] = [];
      while (counts.length < 3) {
        spy.mockClear();
        await api.graphql(query);
        const sent = spy.mock.calls.filter((_, index) => Object(spy.mock.contexts[index]).database === database);
        const texts = sent.map(([statement]) => String(Object(statement).text ?? statement));
        counts.push(
          texts.filter((text) => /\b(projects|targets|versions|models|test_cases|evidence)\b/.test(text)).length,
        );
      }
      spy.mockRestore();
      return Math.min(...counts);
    }
    const bothWays = async () => [
      await queriesFor(COVERAGE),
      await queriesFor("{ targets(first: 1000) { nodes { coverage { status } } } }"),
    ];

    const few = await bothWays();
    await sql(settings.DATABASE_URL, COPY_TARGETS, [249]);

    expect((await api.graphql(COVERAGE)).coverage.summary).toMatchObject({ neverRun: 500, noCases: 500 });
    expect(await bothWays()).toEqual(few);
    for (const count of few) expect(count).toSatisfy((queries: number) => queries > 0 && queries <= 10);
  });
});

describe("rerunning what is stale", () => {
  it("runs just the cases that are stale or never ran, and the failing ones only when asked", async () => {
    const { api, ids } = await oneOfEach();
    await addCases(api, { targetId: ids.PASSING });

    const started = await rerun(api);
    await Promise.all(started.ids.map((id) => finished(api, id)));

    expect(started.sizes).toEqual([
      ["NEVER_RUN", 2],
      ["STALE", 2],
      ["PASSING", 1],
    ]);
    expect((await api.graphql(COVERAGE)).coverage.summary).toMatchObject({ passing: 3, failing: 1 });
    expect((await rerun(api)).sizes).toEqual([]);
    expect((await rerun(api, { includeFailing: true })).sizes).toEqual([["FAILING", 1]]);
  });

  it("can be kept to one project or one target, and takes in what has expired", async () => {
    const { api, ids } = await oneOfEach();
    expect((await rerun(api, { projectId: await addProject(api) })).sizes).toEqual([]);
    expect((await rerun(api, { targetId: ids.PASSING })).sizes).toEqual([]);
    server.travel({ days: 90 });
    expect((await rerun(api, { targetId: ids.PASSING })).sizes).toEqual([["PASSING", 2]]);
  });

  it("starts nothing twice, unless the case or the suite has changed since it was started", async () => {
    const api = await server.workspace();
    const { id: targetId } = await addHttpAgent(api, () => hang, {}, { name: "Agent" });
    const suiteId = await create(api, "Suite", { name: "Nightly", targetId });
    await create(api, "Suite", { name: "Empty", targetId });
    const [[own], [ofSuite]] = [
      await addCases(api, { targetId }, [{}, {}]),
      await addCases(api, { suiteId }, [{}, {}]),
    ];

    const atOnce = await Promise.all([rerun(api), rerun(api), rerun(api)]);
    expect(atOnce.flatMap(({ sizes }) => sizes)).toEqual([
      ["Agent", 2],
      ["Nightly", 2],
    ]);

    for (const id of [own, ofSuite]) await update(api, "TestCase", id, { input: "Edited" });
    expect((await rerun(api)).sizes).toEqual([
      ["Agent", 1],
      ["Nightly", 2],
    ]);
  });
});
