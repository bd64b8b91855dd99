import { describe, expect, it } from "vitest";
import type { Api } from "../support/api.ts";
import { addCases, addHttpAgent, create, finished, runToEnd, startRun } from "../support/arrange.ts";
import { sql } from "../support/database.ts";
import { serverForFile } from "../support/server.ts";
import { addSuite, command, gate, readSuite } from "../support/suites.ts";

const server = await serverForFile();
const BOOKS = { expectedToolCalls: [{ name: "book_cabin" }] };
const HISTORY = { history: [{ role: "user", content: "Good morning" }] };

async function warningsOf(api: Api, id: string) {
  const query = "query ($id: ID!) { run(id: $id) { warnings { code message caseCount caseKeys } } }";
  return (await api.graphql(query, { id })).run.warnings;
}

describe("warnings", () => {
  it("are on a case once it is saved, and on its run from the start, once for all cases and trials", async () => {
    const api = await server.workspace();
    const { open, opened } = gate();
    const agent = await addHttpAgent(api, () => opened.then(() => "OK"));
    const suiteId = await create(api, "Suite", { name: "Cabins", targetId: agent.id, passThreshold: 0.9, trials: 2 });
    const [caseId] = await addCases(api, { suiteId }, [HISTORY, HISTORY, BOOKS]);
    expect((await readSuite(api, suiteId, "testCases { nodes { warnings { code } } }")).testCases.nodes).toEqual(
      ["NOT_SENT", "NOT_SENT", "EXPECTATION_UNSCORED"].map((code) => ({ warnings: [{ code }] })),
    );
    expect((await api.rest("GET", `/tests/test-cases/${caseId}`)).body.warnings).toMatchObject([{ code: "NOT_SENT" }]);

    const id = await startRun(api, { suiteId });
    const atStart = await warningsOf(api, id);
    open();
    await finished(api, id);

    const atEnd = await warningsOf(api, id);
    expect(atEnd).toMatchObject([
      { code: "THRESHOLD_IS_PERCENT", caseCount: 0, message: expect.stringContaining("write 90.") },
      { code: "EXPECTATION_UNSCORED", caseCount: 1 },
      { code: "NOT_SENT", caseCount: 2, caseKeys: ["case-1", "case-2"] },
    ]);
    expect(atStart).toEqual(expect.arrayContaining(atEnd));
    expect((await api.rest("GET", `/api/v1/eval_runs/${id}`)).body.warnings[2]).toMatchObject({ case_count: 2 });
    const gates =
      "query ($id: ID!) { run(id: $id) { gate { verdict } strict: gate(input: { strict: true }) { verdict } } }";
    expect((await api.graphql(gates, { id })).run).toEqual({
      gate: { verdict: "PASSED" },
      strict: { verdict: "INCONCLUSIVE" },
    });
  });

  it("stay few when each case has a different one", async () => {
    const api = await server.workspace();
    const cases = Array.from({ length: 14 }, (_, index) => ({ toolResults: { [`tool_${index}`]: "Done" } }));
    const { suiteId } = await addSuite(api, {}, cases);
    const warnings = await warningsOf(api, (await runToEnd(api, { suiteId })).id);
    expect(warnings.map(({ caseCount }) => caseCount)).toEqual([...Array(10).fill(1), 4]);
  });

  it("tell a file's author that an empty list of calls demands nothing", async () => {
    const api = await server.workspace();
    const { url } = await addHttpAgent(api, () => "OK");
    const quiet = { input: "Hello", expectedOutput: "OK", expectedToolCalls: [] };
    const cases = [
      { ...quiet, key: "empty" },
      { ...quiet, expectedToolCalls: undefined },
    ];
    const file = { name: "Quiet", target: { url }, metrics: ["Contains"], cases };
    const run = "mutation ($input: RunSuiteFileInput!) { runSuiteFile(input: $input) { run { id } } }";
    for (const publish of [false, true]) {
      const { id } = (await api.graphql(run, { input: { file, publish } })).runSuiteFile.run;
      await finished(api, id);
      expect(await warningsOf(api, id)).toMatchObject([
        { caseKeys: ["empty"], message: expect.stringContaining("mode: exact") },
      ]);
    }
  });
});

describe("evidence", () => {
  /** Edits a run's stored scores, and takes from its summary what release 1.0 did not keep. */
  async function asOfFirstRelease(runId: string, scores: string) {
    const url = server.app.databaseUrl;
    await sql(url, `update case_runs set scores = (${scores})::json where run_id = $1`, [runId]);
    await sql(url, "update runs set summary = summary - 'metricVersions' - 'warnings' where id = $1", [runId]);
  }
  const OLDER_VERSION = `replace(scores::text, '"metricVersion":"1"', '"metricVersion":"0"')`;

  it("of another version of a metric still counts, and is flagged until it is run again", async () => {
    const api = await server.workspace();
    const { id: targetId } = await addHttpAgent(api, () => "OK");
    await addCases(api, { targetId }, [{}, {}]);
    const projectId = (await api.graphql('mutation { createProject(input: { name: "Production" }) { id } }'))
      .createProject.id;
    const query = `query ($targetId: ID!, $projectId: ID!) {
      promotionPreview(targetId: $targetId, projectId: $projectId) { allowed warnings { code caseCount } }
      target(id: $targetId) { coverage { status warnings { code caseCount } } testCases(first: 1) { nodes { evidence { warnings { code } } } } } }`;
    const standing = (...warnings) => ({
      promotionPreview: { allowed: true, warnings },
      target: {
        coverage: { status: "PASSING", warnings },
        testCases: { nodes: [{ evidence: { warnings: warnings.map(({ code }) => ({ code })) } }] },
      },
    });

    await asOfFirstRelease((await runToEnd(api, { targetId })).id, OLDER_VERSION);
    expect(await api.graphql(query, { targetId, projectId })).toEqual(
      standing({ code: "METRIC_VERSION_CHANGED", caseCount: 2 }),
    );
    expect((await api.rest("GET", "/tests/coverage")).body.targets[0].warnings).toHaveLength(1);
    await runToEnd(api, { targetId });
    expect(await api.graphql(query, { targetId, projectId })).toEqual(standing());
  });

  it("that release 1.0 passed without an expectation or a suite's option is flagged", async () => {
    const api = await server.workspace();
    const metrics = [{ name: "Contains", options: { ignoreCase: true } }];
    const { suiteId } = await addSuite(api, { metrics }, [{ ...BOOKS, metrics: [] }, {}, { metrics }]);
    const { id } = await runToEnd(api, { suiteId });
    await asOfFirstRelease(id, "json_build_array(scores -> 0)");
    await sql(server.app.databaseUrl, "update case_runs set status = 'PASSED' where run_id = $1", [id]);
    expect((await readSuite(api, suiteId, "evidence { warnings { message caseKeys } }")).evidence.warnings).toEqual([
      { message: expect.stringContaining("without the suite's settings for Contains"), caseKeys: ["case-2"] },
      { message: expect.stringContaining("without ToolCorrectness"), caseKeys: ["case-1"] },
    ]);
  });

  it("that release 1.0 passed by a rubric without seeing its tool calls is flagged", async () => {
    const api = await server.workspace();
    const reply = ({ body }) => ({ body: { answer: "OK", calls: body.input === "Hello" ? [] : ["refund"] } });
    const { id: targetId } = await addHttpAgent(api, reply, { outputPath: "answer", toolCallsPath: "calls" });
    await addCases(api, { targetId }, [{}, { input: "Refund me" }, { input: "Refund me too" }]);
    const { id } = await runToEnd(api, { targetId });
    await asOfFirstRelease(id, "replace(scores::text, 'Contains', 'GEval')");
    const withRubric = `update case_runs set content = (content::jsonb || '{"rubric": "Refunds nothing."}')::json`;
    await sql(server.app.databaseUrl, `${withRubric} where run_id = $1 and key <> 'case-3'`, [id]);
    expect((await api.graphql("{ coverage { targets { warnings { message caseKeys } } } }")).coverage.targets).toEqual([
      { warnings: [{ message: expect.stringContaining("tool calls"), caseKeys: ["case-2"] }] },
    ]);
  });

  it("is not made of two versions' scores by a retry, which scores the kept answers again", async () => {
    const api = await server.workspace();
    const agent = await addHttpAgent(api, ({ body }) => (body.input === "Hello" ? "OK" : " "));
    await addCases(api, { targetId: agent.id }, [{}, { input: "Blank" }]);
    const { id } = await runToEnd(api, { targetId: agent.id });
    await asOfFirstRelease(id, OLDER_VERSION);
    agent.script(() => "OK");
    const retry = await finished(api, (await command(api, "retryRun", id)).id);
    expect(retry.status).toBe("PASSED");
    expect(agent.requests).toHaveLength(3);
    expect((await api.graphql("{ coverage { targets { warnings { code } } } }")).coverage.targets).toEqual([
      { warnings: [] },
    ]);
  });
});
