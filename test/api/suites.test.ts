import { describe, expect, it } from "vitest";
import { addCases, addHttpAgent, addModel, create, finished, runToEnd, startRun, update } from "../support/arrange.ts";
import { badReply, goodReply, isJudgeRequest, materialOf } from "../support/judge-replies.ts";
import { modelError } from "../support/model-server.ts";
import { serverForFile } from "../support/server.ts";
import { addSuite, command, eventually, readSuite } from "../support/suites.ts";

const server = await serverForFile();
const CREATE = "mutation ($input: CreateSuiteInput!) { createSuite(input: $input) { id } }";
const UPDATE = "mutation ($id: ID!, $input: UpdateSuiteInput!) { updateSuite(id: $id, input: $input) { id } }";
const START = "mutation ($input: StartRunInput!) { startRun(input: $input) { id } }";
const POLICY = `name slug description status targetId rubricType passThreshold trials scheduleEnabled
  scheduleIntervalMinutes canaryEnabled canaryMaxRegression lastScheduledAt`;
const MISS = { expectedOutput: "Something else" };

describe("a suite's policy", () => {
  it("needs only a name, and only the scope eval_suite:write", async () => {
    const api = await (await server.workspace()).withScopes(["eval_suite:write"]);

    const id = await create(api, "Suite", { name: "Support answer quality" });

    expect(await readSuite(api, id, POLICY)).toEqual({
      name: "Support answer quality",
      slug: "support-answer-quality",
      description: null,
      status: "ACTIVE",
      targetId: null,
      rubricType: "COMPOSITE",
      passThreshold: 80,
      trials: 1,
      lastScheduledAt: null,
      scheduleEnabled: false,
      scheduleIntervalMinutes: 1440,
      canaryEnabled: false,
      canaryMaxRegression: 5,
    });
  });

  it.each([
    [{ name: " " }, "name"],
    [{ slug: "Has Spaces" }, "slug"],
    [{ targetId: "00000000-0000-7000-8000-000000000000" }, "targetId"],
    [{ judgeModelId: "nonsense" }, "judgeModelId"],
    [{ passThreshold: 101 }, "passThreshold"],
    [{ scheduleIntervalMinutes: 0 }, "scheduleIntervalMinutes"],
    [{ canaryMaxRegression: -1 }, "canaryMaxRegression"],
    [{ metrics: [{ name: "Nope" }] }, "metrics.0.name"],
    [{ rubricType: "EXACT_MATCH", metrics: [{ name: "GEval" }] }, "metrics.0.name"],
  ])("is refused with %j", async (fields, field) => {
    const refusal = await server.admin.refusal(CREATE, { input: { name: "Quality", ...fields } });
    expect(refusal).toMatchObject({ code: "BAD_USER_INPUT", field });
  });

  it("has a slug of its own, even when many are made at once, which a rename leaves alone", async () => {
    const api = await server.workspace();
    const ids = await Promise.all([1, 2, 3].map(() => create(api, "Suite", { name: "Quality" })));
    await update(api, "Suite", ids[0], { name: "Renamed" });

    const slugs = await Promise.all(ids.map(async (id) => (await readSuite(api, id, "slug")).slug));

    expect(slugs.sort()).toEqual(["quality", "quality-2", "quality-3"]);
    expect(await api.refusal(CREATE, { input: { name: "Other", slug: "quality" } })).toMatchObject({ field: "slug" });
  });

  it("keeps what an update leaves out, and resets what it sets to null", async () => {
    const api = await server.workspace();
    const id = await create(api, "Suite", { name: "Quality", passThreshold: 0, trials: 3, description: "Note" });

    await update(api, "Suite", id, { trials: null, canaryMaxRegression: 0 });

    const expected = { passThreshold: 0, trials: 1, description: "Note", canaryMaxRegression: 0 };
    expect(await readSuite(api, id, POLICY)).toMatchObject(expected);
  });

  it.each([
    ["ignore a case's metric", {}, "EXACT_MATCH", /"Case 1".*would ignore Contains/],
    ["need what a case lacks", { metrics: [] }, "STATUS_CODE", /"Case 1".*expectedStatus/],
  ])("cannot take a rubric type that would %s", async (_, testCase, rubricType, message) => {
    const api = await server.workspace();
    const { suiteId } = await addSuite(api, {}, [testCase]);

    const refusal = await api.refusal(UPDATE, { id: suiteId, input: { rubricType } });

    expect(refusal).toMatchObject({ field: "rubricType", message: expect.stringMatching(message) });
    expect(await readSuite(api, suiteId, "rubricType")).toEqual({ rubricType: "COMPOSITE" });
  });

  it("is cloned without cases, with its schedule and canary off and their numbers kept", async () => {
    const api = await server.workspace();
    const numbers = { passThreshold: 90, scheduleIntervalMinutes: 60, canaryMaxRegression: 2 };
    const { suiteId, targetId } = await addSuite(api, { ...numbers, scheduleEnabled: true, canaryEnabled: true });
    await eventually(() => readSuite(api, suiteId, "lastScheduledAt")).not.toEqual({ lastScheduledAt: null });

    const copy = await command(api, "cloneSuite", suiteId, `{ ${POLICY} testCases { totalCount } }`);

    expect(copy).toMatchObject({ ...numbers, name: "Quality (copy)", slug: "quality-copy", targetId });
    expect(copy).toMatchObject({ scheduleEnabled: false, canaryEnabled: false, lastScheduledAt: null });
    expect(copy.testCases.totalCount).toBe(0);
  });

  it("is unknown in any other workspace", async () => {
    const id = await create(await server.workspace(), "Suite", { name: "Mine" });
    const other = await server.workspace();

    for (const field of ["cloneSuite", "archiveSuite", "restoreSuite"]) {
      expect(await other.refusal(`mutation { ${field}(id: "${id}") { id } }`)).toMatchObject({ code: "NOT_FOUND" });
    }
    expect(await other.refusal(`mutation { deleteSuite(id: "${id}") }`)).toMatchObject({ code: "NOT_FOUND" });
    expect(await other.graphql("{ suites { nodes { id } } }")).toEqual({ suites: { nodes: [] } });
  });
});

describe("a suite's run", () => {
  const KINDS = {
    agent: (_api, agentId) => agentId,
    team: (api, agentId) => create(api, "Team", { name: "Desk", memberIds: [agentId], mode: "BROADCAST" }),
    workflow: (api, targetId) => create(api, "Workflow", { name: "Flow", steps: [{ targetId }] }),
  };
  const RUBRICS = [
    ["EXACT_MATCH", "ExactMatch"],
    ["LLM_JUDGE", "GEval"],
    ["COMPOSITE", "GEval"],
  ];

  describe.each(Object.keys(KINDS))("of a %s", (kind) => {
    it.each(RUBRICS)("is graded under %s by %s", async (rubricType, metric) => {
      const api = await server.workspace();
      const model = await addModel(api, (request) => {
        if (!isJudgeRequest(request)) return "OK";
        return request.text.includes("Something else") ? badReply(request) : goodReply(request);
      });
      const targetId = await KINDS[kind](api, await create(api, "Agent", { name: "Support", modelId: model.id }));
      const suiteId = await create(api, "Suite", { name: "Quality", targetId, rubricType, passThreshold: 50 });
      await addCases(api, { suiteId }, [{ metrics: [] }, { metrics: [], ...MISS }]);

      const run = await runToEnd(api, { suiteId });

      expect(run.status).toBe("PASSED");
      expect(run.caseRuns).toMatchObject([
        { status: "PASSED", scores: [{ metric }] },
        { status: "FAILED", scores: [{ metric }] },
      ]);
    });
  });

  it.each(["agent", "workflow"])("of an HTTP %s is graded under STATUS_CODE by the status", async (kind) => {
    const api = await server.workspace();
    const agent = await addHttpAgent(api, ({ body }) => ({ status: Number(body.input), body: "Reply" }));
    const steps = [{ http: { url: agent.url } }];
    const targetId = kind === "agent" ? agent.id : await create(api, "Workflow", { name: "Flow", steps });
    const suiteId = await create(api, "Suite", { name: "Statuses", targetId, rubricType: "STATUS_CODE" });
    const expecting = (input, expectedStatus) => ({ input, expectedStatus, metrics: [], expectedOutput: null });
    await addCases(api, { suiteId }, [expecting("200", 200), expecting("404", 404), expecting("403", 200)]);

    const run = await runToEnd(api, { suiteId });

    expect(run.status).toBe("FAILED");
    expect(run.caseRuns.map(({ status }) => status)).toEqual(["PASSED", "PASSED", "FAILED"]);
  });

  it("never passes under STATUS_CODE when the target has no status to check", async () => {
    const api = await server.workspace();
    const { targetId } = await addSuite(api);
    const teamId = await KINDS.team(api, targetId);
    const suiteId = await create(api, "Suite", { name: "Statuses", targetId: teamId, rubricType: "STATUS_CODE" });
    await addCases(api, { suiteId }, [{ expectedStatus: 200, metrics: [] }]);

    expect((await runToEnd(api, { suiteId })).status).toBe("ERRORED");
  });

  it("scores with the suite's metrics and the case's own, by the suite's judge", async () => {
    const api = await server.workspace();
    const judge = await addModel(api, goodReply);
    const { suiteId } = await addSuite(api, { metrics: [{ name: "GEval" }], judgeModelId: judge.id });

    const { caseRuns } = await runToEnd(api, { suiteId });

    expect(caseRuns[0].scores.map(({ metric }) => metric)).toEqual(["GEval", "Contains"]);
    expect(judge.requests.map((request) => materialOf(request, "answer"))).toEqual([["OK"]]);
  });

  it("tries each enabled case as often as the suite says", async () => {
    const api = await server.workspace();
    const { suiteId } = await addSuite(api, { trials: 3 }, [{}, { ...MISS, enabled: false }]);

    const run = await runToEnd(api, { suiteId });

    expect(run).toMatchObject({ status: "PASSED", counts: { total: 3, passed: 3 } });
  });

  it("fails on a mustPass case, whatever its pass rate", async () => {
    const api = await server.workspace();
    const { suiteId } = await addSuite(api, { passThreshold: 50 }, [{}, {}, { ...MISS, mustPass: true }]);

    expect((await runToEnd(api, { suiteId })).status).toBe("FAILED");
  });

  it("can test a draft, which is no evidence for the live version", async () => {
    const api = await server.workspace();
    const { suiteId, targetId, model } = await addSuite(api);
    await update(api, "Agent", targetId, { instructions: "Second", draft: true });
    const { target } = await readSuite(api, suiteId, "target { versions { nodes { id } } }");

    await runToEnd(api, { suiteId, versionId: target.versions.nodes[0].id });

    expect(model.requests[0].text).toContain("Second");
    expect((await readSuite(api, suiteId, "evidence { run { id } }")).evidence.run).toBeNull();
  });

  it("is retried for only what errored, and the retry becomes the evidence", async () => {
    const api = await server.workspace();
    const outage = ({ text }) => (text.includes("Unlucky") ? modelError(400, "Not now.") : "OK");
    const { suiteId, model } = await addSuite(api, {}, [{}, { input: "Unlucky" }], outage);
    const first = await runToEnd(api, { suiteId });
    model.script(() => "OK");
    const callsBefore = model.requests.length;

    const retry = await finished(api, (await command(api, "retryRun", first.id)).id);

    expect([first.status, retry.status, model.requests.length - callsBefore]).toEqual(["ERRORED", "PASSED", 1]);
    const { evidence } = await readSuite(api, suiteId, "evidence { standing run { id suite { id } } }");
    expect(evidence).toEqual({ standing: "PASSING", run: { id: retry.id, suite: { id: suiteId } } });
  });

  it("is refused with no enabled case", async () => {
    const api = await server.workspace();
    const { suiteId } = await addSuite(api, {}, [{ enabled: false }]);

    expect((await api.refusal(START, { input: { suiteId } })).message).toMatch(/no enabled test case/);
  });

  it("shows in suiteUpdated", async () => {
    const api = await server.workspace();
    const { suiteId } = await addSuite(api);
    const standings = [];

    const query = "subscription ($id: ID!) { suiteUpdated(id: $id) { evidence { standing } } }";
    for await (const { data } of api.subscribe(query, { id: suiteId })) {
      if (standings.push(data.suiteUpdated.evidence.standing) === 1) await startRun(api, { suiteId });
      if (standings.includes("PASSING")) break;
    }

    expect([...new Set(standings)]).toEqual(["NEVER_RUN", "PASSING"]);
  });
});

describe("putting a suite away", () => {
  it("by archiving keeps its evidence, and refuses runs until it is restored", async () => {
    const api = await server.workspace();
    const { suiteId } = await addSuite(api);
    await runToEnd(api, { suiteId });

    const archived = await command(api, "archiveSuite", suiteId, "{ status evidence { standing } }");

    expect(archived).toEqual({ status: "ARCHIVED", evidence: { standing: "PASSING" } });
    expect((await api.graphql("{ suites(status: ACTIVE) { nodes { id } } }")).suites.nodes).toEqual([]);
    expect(await api.refusal(START, { input: { suiteId } })).toMatchObject({ code: "CONFLICT" });
    await command(api, "restoreSuite", suiteId);
    expect((await runToEnd(api, { suiteId })).status).toBe("PASSED");
  });

  it("by deleting takes its cases, runs and reviews, and aborts the calls in flight", async () => {
    const api = await server.workspace();
    const { suiteId, model } = await addSuite(api, {}, [{}, {}]);
    const { caseRuns } = await runToEnd(api, { suiteId });
    await api.graphql(`mutation { createReview(input: { caseRunId: "${caseRuns[0].id}", passed: true }) { id } }`);
    let open = 0;
    model.script(() => ({ raw: (response) => ++open && response.on("close", () => open--) }));
    const runId = await startRun(api, { suiteId });
    await eventually(() => open).toBe(2);
    const { deletionImpact } = await readSuite(
      api,
      suiteId,
      "deletionImpact { testCases runs unfinishedRuns reviews }",
    );

    await command(api, "deleteSuite", suiteId, "");

    expect(deletionImpact).toEqual({ testCases: 2, runs: 2, unfinishedRuns: 1, reviews: 1 });
    await eventually(() => open).toBe(0);
    expect(await api.refusal(`{ run(id: "${runId}") { id } }`)).toMatchObject({ code: "NOT_FOUND" });
    const { review, testCase } = server.app.prisma;
    expect(await review.count({ where: { caseRunId: caseRuns[0].id } })).toBe(0);
    expect(await testCase.count({ where: { suiteId } })).toBe(0);
  });
});
