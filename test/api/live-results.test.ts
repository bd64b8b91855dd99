import { expect, test } from "vitest";
import type { Api } from "../support/api.ts";
import { addCases, addHttpAgent, addModel, create, finished, runToEnd, update } from "../support/arrange.ts";
import { goodReply } from "../support/judge-replies.ts";
import { serverForFile } from "../support/server.ts";

const server = await serverForFile();

/** An agent that passes at its URL, unless it is asked to crash, and fails at any path below. */
function addAgent(api: Api) {
  return addHttpAgent(api, ({ path, body }) =>
    body.input === "Crash" ? { status: 400 } : { body: path === "/" ? "OK, 100% sure" : "No" },
  );
}

async function standing(api: Api, type: string, id: string, filter: object = {}) {
  const query = `query ($id: ID!, $text: String, $state: LiveState) {
    owner: ${type}(id: $id) {
      liveCounts { passing failed errored running stale neverRun }
      findCases(text: $text, state: $state) { totalCount nodes { name liveResult { state caseRun { output } } } }
    }
  }`;
  const { liveCounts, findCases } = (await api.graphql(query, { id, ...filter })).owner;
  expect(findCases.totalCount).toBe(findCases.nodes.length);
  const states = findCases.nodes.map(({ name, liveResult }: { name: string; liveResult: { state: string } }) => [
    name,
    liveResult.state,
  ]);
  return { counts: liveCounts, states: Object.fromEntries(states) };
}

test.each(["target", "suite"])("a %s's cases show the live version's results, whatever else has run", async (type) => {
  const api = await server.workspace();
  const agent = await addAgent(api);
  const id = type === "target" ? agent.id : await create(api, "Suite", { name: "Nightly", targetId: agent.id });
  const owner = type === "target" ? { targetId: id } : { suiteId: id };
  const [greeting] = await addCases(api, owner, [{ name: "Greeting" }, { name: "Broken", input: "Crash" }]);
  await runToEnd(api, { ...owner, trials: 2 });
  await addCases(api, owner, [{ name: "New", input: "Where is my parcel?" }]);
  const onFirst = { Greeting: "PASSING", Broken: "ERRORED", New: "NEVER_RUN" };
  expect(await standing(api, type, id)).toEqual({
    counts: { passing: 1, failed: 0, errored: 1, running: 0, stale: 0, neverRun: 1 },
    states: onFirst,
  });

  await update(api, "Agent", agent.id, { http: { url: `${agent.url}/worse` } });
  expect((await standing(api, type, id)).states.Greeting).toBe("STALE");
  await runToEnd(api, { testCaseId: greeting });
  expect((await standing(api, type, id, { state: "FAILED" })).states).toEqual({ Greeting: "FAILED" });

  await api.graphql("mutation ($id: ID!) { rollBackTarget(id: $id) { id } }", { id: agent.id });
  expect((await standing(api, type, id)).states).toEqual(onFirst);
  expect((await standing(api, type, id, { text: "0% SURE" })).states).toEqual({ Greeting: "PASSING" });
  expect((await standing(api, type, id, { text: "parcel" })).states).toEqual({ New: "NEVER_RUN" });
  expect((await standing(api, type, id, { text: "K%1" })).states).toEqual({});

  if (type === "suite") await update(api, "Suite", id, { metrics: [{ name: "ExactMatch" }] });
  else await update(api, "TestCase", greeting, { expectedOutput: "Fine" });
  expect((await standing(api, type, id)).states.Greeting).toBe("STALE");
});

test("a suite's trend leaves out runs of some of its cases", async () => {
  const api = await server.workspace();
  const suiteId = await create(api, "Suite", { name: "Nightly", targetId: (await addAgent(api)).id });
  const [testCaseId] = await addCases(api, { suiteId }, [{ tags: ["smoke"] }, {}]);
  const whole = await runToEnd(api, { suiteId });
  await runToEnd(api, { testCaseId });
  await runToEnd(api, { suiteId, tags: ["smoke"] });
  const { suite } = await api.graphql("query ($id: ID!) { suite(id: $id) { trend { nodes { runId } } } }", {
    id: suiteId,
  });
  expect(suite.trend.nodes).toEqual([{ runId: whole.id }]);
});

test.each(["Suite", "TestCase"])("a retry uses the judge that a %s was given after its run had none", async (type) => {
  const api = await server.workspace();
  const suiteId = await create(api, "Suite", { name: "Nightly", targetId: (await addAgent(api)).id });
  const [caseId] = await addCases(api, { suiteId }, [{ metrics: [{ name: "AnswerRelevancy" }] }, {}]);
  const run = await runToEnd(api, { suiteId });
  expect(run.caseRuns[0].error.code).toBe("NO_JUDGE_MODEL");

  await update(api, type, type === "Suite" ? suiteId : caseId, { judgeModelId: (await addModel(api, goodReply)).id });
  const { retryRun } = await api.graphql("mutation ($id: ID!) { retryRun(id: $id) { id } }", { id: run.id });
  expect((await finished(api, retryRun.id)).status).toBe("PASSED");
  const { suite } = await api.graphql(
    "query ($id: ID!) { suite(id: $id) { evidence { standing } liveCounts { passing } } }",
    { id: suiteId },
  );
  expect(suite).toEqual({
    evidence: { standing: type === "Suite" ? "PASSING" : "CHANGED" },
    liveCounts: { passing: 2 },
  });
});

test("a run's results are searched by their prompts, however long, and by their answers", async () => {
  const api = await server.workspace();
  const { id: targetId } = await addAgent(api);
  await addCases(api, { targetId }, [
    { input: `${"Hello. ".repeat(300)}My parcel?` },
    { input: "Crash", mustPass: true },
  ]);
  const { id } = await runToEnd(api, { targetId });
  const found = async (filter: string) =>
    (await api.graphql(`query ($id: ID!) { run(id: $id) { caseRuns(${filter}) { nodes { name } } } }`, { id })).run
      .caseRuns.nodes;
  expect(await found('text: "PARCEL"')).toEqual([{ name: "Case 1" }]);
  expect(await found('text: "100% sure"')).toEqual([{ name: "Case 1" }]);
  expect(await found('text: "crash"')).toEqual([{ name: "Case 2" }]);
  expect(await found("mustPass: true")).toEqual([{ name: "Case 2" }]);
});
