import { describe, expect, it } from "vitest";
import type { Api } from "../support/api.ts";
import { addCases, addHttpAgent, create, finished, runToEnd, update } from "../support/arrange.ts";
import { sql } from "../support/database.ts";
import { modelError } from "../support/model-server.ts";
import { serverForFile } from "../support/server.ts";
import { addSuite, eventually } from "../support/suites.ts";

const server = await serverForFile();
const MAIN = { branch: "main" };

async function gateOf(api: Api, { id }: { id: string }, input: object) {
  const query = `query ($id: ID!, $input: GateInput) {
    run(id: $id) { gate(input: $input) { verdict reason comparison { baseline { id } } } } }`;
  return (await api.graphql(query, { id, input })).run.gate;
}

/** A suite of the cases a to d, which passes whatever happens, so that only a baseline can stop it. */
async function lenientSuite() {
  const api = await server.workspace();
  let failing = "";
  const agent = await addHttpAgent(api, ({ body }) => (failing.includes(body.input) ? "No." : "OK"));
  const suiteId = await create(api, "Suite", { name: "Crossings", targetId: agent.id, passThreshold: 0 });
  const caseIds = await addCases(
    api,
    { suiteId },
    [..."abcd"].map((input) => ({ input, tags: [input] })),
  );
  function run(failures: string, options: object = {}) {
    failing = failures;
    return runToEnd(api, { suiteId, ...options });
  }
  return { api, run, caseIds };
}

describe("a baseline", () => {
  it("is never a narrowed or a rescored run, however new", async () => {
    const { api, run } = await lenientSuite();
    const poor = await run("bcd", { labels: MAIN });
    const whole = await run("", { labels: MAIN });
    const narrowed = await run("", { labels: MAIN, tags: ["a", "b", "c"] });
    const rescore = 'mutation ($id: ID!) { rescoreRun(id: $id, input: { metrics: [{ name: "ExactMatch" }] }) { id } }';
    const rescored = await finished(api, (await api.graphql(rescore, { id: poor.id })).rescoreRun.id);
    const worse = await run("d");

    expect(await gateOf(api, worse, { baselineLabels: MAIN })).toMatchObject({
      verdict: "REGRESSED",
      comparison: { baseline: { id: whole.id } },
    });
    for (const { id } of [narrowed, rescored, worse]) {
      expect(await gateOf(api, worse, { baselineId: id })).toMatchObject({ verdict: "INCONCLUSIVE", comparison: null });
    }
    const path = `/api/v1/eval_runs/${worse.id}/gate?baseline_label=branch%3Dmain&strict=true&max_regression=`;
    expect((await api.rest("GET", `${path}24`)).body).toMatchObject({ verdict: "regressed", baseline_id: whole.id });
    expect((await api.rest("GET", `${path}25`)).body).toMatchObject({ verdict: "passed" });
  });

  it("of a narrowed run is a whole one, or one with the same tags", async () => {
    const { api, run } = await lenientSuite();
    const whole = await run("", { labels: MAIN });
    const same = await run("", { labels: MAIN, tags: ["a"] });
    for (const [tag, { id }] of Object.entries({ a: same, b: whole })) {
      const gate = await gateOf(api, await run("", { tags: [tag] }), { baselineLabels: MAIN });
      expect(gate).toMatchObject({ verdict: "PASSED", comparison: { baseline: { id } } });
    }
  });

  it("that release 1.0 ran from a file is passed over if it has only a few of the cases", async () => {
    const { api, run } = await lenientSuite();
    const whole = await run("", { labels: MAIN });
    const narrowed = await run("", { labels: MAIN, tags: ["a"] });
    const forget = "update runs set suite_id = null, plan = (plan::jsonb - 'selection')::json where id = any($1)";
    await sql(server.app.databaseUrl, forget, [[whole.id, narrowed.id]]);
    expect((await gateOf(api, await run("bc"), { baselineLabels: MAIN })).verdict).toBe("REGRESSED");
  });

  it.each([{ enabled: false }, { context: ["Edited"] }])(
    "proves nothing once most cases have been given %j",
    async (edit) => {
      const { api, run, caseIds } = await lenientSuite();
      await run("", { labels: MAIN });
      for (const id of caseIds.slice(1)) await update(api, "TestCase", id, edit);
      expect(await gateOf(api, await run("bcd"), { baselineLabels: MAIN })).toMatchObject({
        verdict: "INCONCLUSIVE",
        reason: expect.stringContaining("Only 1 of 4 cases"),
      });
    },
  );
});

describe("a canary whose live version", () => {
  const CASES = ["Easy", "Easy too", "Easy still", "Hard"].map((input) => ({ input }));
  const GUARD = { canaryEnabled: true, passThreshold: 50 };

  async function expectInconclusive(api: Api, id: string) {
    const query = "query ($id: ID!) { target(id: $id) { candidates { nodes { status canaries { status } } } } }";
    await eventually(async () => (await api.graphql(query, { id })).target.candidates.nodes).toEqual([
      { status: "BLOCKED", canaries: [{ status: "INCONCLUSIVE" }] },
    ]);
  }

  it.each([429, 503, 401])("met a provider's %i does not take that for a miss", async (status) => {
    const api = await server.workspace();
    const { targetId } = await addSuite(api, GUARD, CASES, ({ text }) => {
      if (!text.includes("Hard")) return "OK";
      return text.includes("Worse") ? "No idea" : modelError(status, "Not now.");
    });
    await update(api, "Agent", targetId, { instructions: "Worse" });
    await expectInconclusive(api, targetId);
  });

  it.each([null, 200])(
    "met a 503 behind its URL does not either, when the status to expect is %j",
    async (expectedStatus) => {
      const api = await server.workspace();
      const agent = await addHttpAgent(api, ({ body, path }) => {
        if (body.input !== "Hard") return "OK";
        return path.endsWith("/next") ? "No idea" : { status: 503, body: "Busy" };
      });
      const suiteId = await create(api, "Suite", {
        name: "Guard",
        targetId: agent.id,
        metrics: [{ name: "Contains" }],
        ...GUARD,
      });
      await addCases(
        api,
        { suiteId },
        CASES.map((each) => ({ ...each, expectedStatus, metrics: [] })),
      );
      await update(api, "Agent", agent.id, { http: { url: `${agent.url}/next` } });
      await expectInconclusive(api, agent.id);
    },
  );
});
