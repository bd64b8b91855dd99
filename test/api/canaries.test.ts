import { describe, expect, it, onTestFinished } from "vitest";
import type { Api } from "../support/api.ts";
import { addCases, addModel, create, update } from "../support/arrange.ts";
import { goodReply } from "../support/judge-replies.ts";
import { type ModelRequest, modelError } from "../support/model-server.ts";
import { serverForFile, startServer } from "../support/server.ts";
import { addSuite, command, eventually, gate, readSuite } from "../support/suites.ts";

const server = await serverForFile();
const GUARD = { canaryEnabled: true, passThreshold: 50 };
const CASES = [{ input: "Easy" }, { input: "Easy too" }, { input: "Easy still" }, { input: "Hard" }];
const TARGET = `query ($id: ID!) {
  target(id: $id) {
    liveVersion { number }
    candidate { status version { id } }
    activations(first: 1) { nodes { cause author } }
    candidates {
      nodes {
        status reason version { id number } baselineVersion { number }
        canaries { status reason baselinePassRate candidatePassRate baselineRun { status } candidateRun { id status } }
      }
    }
  }
}`;

/** An agent whose instructions say "Worse" gets the hard case wrong. */
const answer = ({ text }: ModelRequest) => (text.includes("Worse") && text.includes("Hard") ? "No idea" : "OK");

async function stateOf(api: Api, id: string) {
  const { liveVersion, candidate, candidates, activations } = (await api.graphql(TARGET, { id })).target;
  return { live: liveVersion.number, candidate, history: candidates.nodes, activation: activations.nodes[0] };
}

async function decided(api: Api, id: string) {
  await eventually(async () => (await stateOf(api, id)).history[0].status).not.toBe("TESTING");
  return stateOf(api, id);
}

/** A guarded agent whose second version is being tested, and stays so until `open` is called. */
async function underTest(api: Api) {
  const { open, opened } = gate();
  const made = await addSuite(api, GUARD, CASES, (request) => opened.then(() => answer(request)));
  await update(api, "Agent", made.targetId, { instructions: "Second" });
  return { ...made, open };
}

describe("a new version under a canary", () => {
  it("goes live once it has done as well as the live one, and its run is then the suite's evidence", async () => {
    const api = await server.workspace();
    const { targetId, suiteId, open } = await underTest(api);
    expect(await stateOf(api, targetId)).toMatchObject({ live: 1, candidate: { status: "TESTING" } });

    open();

    const { live, candidate, history, activation } = await decided(api, targetId);
    expect({ live, candidate, cause: activation.cause }).toEqual({ live: 2, candidate: null, cause: "CANARY" });
    expect(history).toMatchObject([{ status: "ACCEPTED", canaries: [{ status: "PASSED", candidatePassRate: 100 }] }]);
    const { evidence } = await readSuite(api, suiteId, "evidence { standing run { id } }");
    expect(evidence).toEqual({ standing: "PASSING", run: { id: history[0].canaries[0].candidateRun.id } });
  });

  it.each([
    [1, "PASSED", /could be chance. With 12 cases, a true fall of up to/],
    [6, "REGRESSED", /from 100% to 50%/],
  ])("that blocks only a significant fall, and sees %i of 12 cases break, has %s", async (hard, status, reason) => {
    const api = await server.workspace();
    const cases = Array.from({ length: 12 }, (_, index) => ({ input: index < hard ? "Hard" : "Easy" }));
    const { targetId } = await addSuite(api, { ...GUARD, canaryFailOn: "SIGNIFICANT" }, cases, answer);

    await update(api, "Agent", targetId, { instructions: "Worse" });

    const { history } = await decided(api, targetId);
    expect(history[0].canaries).toMatchObject([{ status, reason: expect.stringMatching(reason) }]);
  });

  it("is blocked when it is worse, until someone overrides that", async () => {
    const api = await server.workspace();
    const { targetId } = await addSuite(api, GUARD, CASES, answer);

    await update(await api.withScopes(["target:write"]), "Agent", targetId, { instructions: "Worse" });

    const { live, candidate, history } = await decided(api, targetId);
    expect([live, candidate.status]).toEqual([1, "BLOCKED"]);
    expect(history[0].reason).toMatch(/"Quality".*from 100% to 75%/);
    expect(history[0].canaries).toMatchObject([{ status: "REGRESSED", baselinePassRate: 100, candidatePassRate: 75 }]);

    await command(api, "makeVersionLive", candidate.version.id);
    expect(await stateOf(api, targetId)).toMatchObject({
      live: 2,
      candidate: null,
      activation: { cause: "OVERRIDE" },
      history: [{ status: "OVERRIDDEN", canaries: [{ status: "REGRESSED" }] }],
    });
  });

  it("is inconclusive in a judge outage, and goes live when proposed again after it", async () => {
    const api = await server.workspace();
    const judge = await addModel(api, () => modelError(503, "Down."));
    const policy = { ...GUARD, rubricType: "LLM_JUDGE", judgeModelId: judge.id, passThreshold: 0 };
    const { targetId } = await addSuite(api, policy, [{ metrics: [] }, { metrics: [] }]);
    await update(api, "Agent", targetId, { instructions: "Second" });
    const blocked = await decided(api, targetId);
    expect(blocked).toMatchObject({
      live: 1,
      history: [{ status: "BLOCKED", canaries: [{ status: "INCONCLUSIVE" }] }],
    });

    judge.script(goodReply);
    await command(api, "proposeVersion", blocked.candidate.version.id);

    const history = [{ status: "ACCEPTED" }, { status: "BLOCKED" }];
    expect(await decided(api, targetId)).toMatchObject({ live: 2, history });
  });

  it("is inconclusive when judge errors on the live version alone could hide a drop", async () => {
    const api = await server.workspace();
    const judge = await addModel(api, (request) => (request.text.includes("Live") ? "Rambling" : goodReply(request)));
    const judged = { metrics: [{ name: "GEval" }, { name: "Contains" }] };
    const cases = CASES.map((testCase) => ({ ...testCase, ...judged }));
    const script = (request: ModelRequest) => (request.text.includes("First") ? "OK, Live" : answer(request));
    const { targetId } = await addSuite(api, { ...GUARD, judgeModelId: judge.id }, cases, script);

    await update(api, "Agent", targetId, { instructions: "Worse" });

    const canaries = [{ status: "INCONCLUSIVE", baselinePassRate: 0, candidatePassRate: 75 }];
    expect(await decided(api, targetId)).toMatchObject({ live: 1, history: [{ canaries }] });
  });

  it("can replace a live version that is broken", async () => {
    const api = await server.workspace();
    const script = (request: ModelRequest) =>
      request.text.includes("First") ? modelError(400, "No.") : answer(request);
    const { targetId } = await addSuite(api, GUARD, CASES, script);

    await update(api, "Agent", targetId, { instructions: "Worse than perfect" });

    expect((await decided(api, targetId)).live).toBe(2);
  });

  it("has to pass every canary, also one that was turned on meanwhile", async () => {
    const api = await server.workspace();
    const { targetId, open } = await underTest(api);
    const suiteId = await create(api, "Suite", { name: "Strict", targetId, ...GUARD });
    await addCases(api, { suiteId }, [{ expectedOutput: "Never said" }]);

    open();

    const canaries = [{ status: "PASSED" }, { status: "REGRESSED" }];
    expect(await decided(api, targetId)).toMatchObject({ live: 1, history: [{ status: "BLOCKED", canaries }] });
  });

  it("is not held back by a suite that has no enabled case or is archived", async () => {
    const api = await server.workspace();
    const { targetId, suiteId } = await addSuite(api, GUARD, [{ enabled: false }]);
    await update(api, "Agent", targetId, { instructions: "Second" });
    await addCases(api, { suiteId });
    await command(api, "archiveSuite", suiteId);
    await update(api, "Agent", targetId, { instructions: "Third" });

    expect(await stateOf(api, targetId)).toMatchObject({ live: 3, history: [], activation: { cause: "EDIT" } });
  });

  it("is held when it comes by promotion", async () => {
    const api = await server.workspace();
    const model = await addModel(api, answer);
    const sourceId = await create(api, "Agent", { name: "Support", modelId: model.id, risk: "LOW" });
    const projectId = (await api.graphql('mutation { made: createProject(input: { name: "Production" }) { id } }')).made
      .id;
    const promote = () =>
      api.graphql(`mutation { promoteTarget(input: { targetId: "${sourceId}", projectId: "${projectId}" }) { id } }`);
    await promote();
    const [{ id: targetId }] = (await api.graphql(`{ targets(projectId: "${projectId}") { nodes { id } } }`)).targets
      .nodes;
    await addCases(api, { suiteId: await create(api, "Suite", { name: "Quality", targetId, ...GUARD }) }, CASES);
    await update(api, "Agent", sourceId, { instructions: "Worse" });

    await promote();

    expect(await decided(api, targetId)).toMatchObject({ live: 1, candidate: { status: "BLOCKED" } });
  });

  it("is decided by a worker that starts after the one that ran it has gone", async () => {
    const front = await startServer({}, { worker: false });
    onTestFinished(front.stop);
    const api = await front.workspace();
    const { targetId, model, open } = await underTest(api);
    const first = await startServer(front.settings, { api: false });
    await eventually(() => model.requests.length).toBeGreaterThan(0);
    await first.stop();

    open();
    onTestFinished((await startServer(front.settings, { api: false })).stop);

    expect((await decided(api, targetId)).live).toBe(2);
  });
});

describe("a candidate that is being tested", () => {
  const STOPPED = [
    { status: "CANCELLED", baselineRun: { status: "CANCELLED" }, candidateRun: { status: "CANCELLED" } },
  ];

  it("is superseded by a newer one", async () => {
    const api = await server.workspace();
    const { targetId, open } = await underTest(api);

    await update(api, "Agent", targetId, { instructions: "Third" });
    open();

    const history = [{ status: "ACCEPTED" }, { status: "SUPERSEDED", canaries: STOPPED }];
    expect(await decided(api, targetId)).toMatchObject({ live: 3, history });
  });

  it("is superseded when another version is made live by hand", async () => {
    const api = await server.workspace();
    const { targetId } = await underTest(api);
    await update(api, "Agent", targetId, { instructions: "Hotfix", draft: true });
    const { target } = await api.graphql(`{ target(id: "${targetId}") { versions(first: 1) { nodes { id } } } }`);

    await command(api, "makeVersionLive", target.versions.nodes[0].id);

    const history = [{ status: "SUPERSEDED", canaries: STOPPED }];
    expect(await stateOf(api, targetId)).toMatchObject({ live: 3, candidate: null, history });
  });

  it.each([
    ["on request", (api, id) => api.graphql(`mutation { withdrawCandidate(targetId: "${id}") { id } }`)],
    ["by undoing the edit", (api, id) => update(api, "Agent", id, { instructions: "First" })],
  ])("is withdrawn %s, and not by a rename", async (_, withdraw) => {
    const api = await server.workspace();
    const { targetId } = await underTest(api);
    await update(api, "Agent", targetId, { name: "Renamed" });
    expect((await stateOf(api, targetId)).candidate.status).toBe("TESTING");

    await withdraw(api, targetId);

    const history = [{ status: "WITHDRAWN", canaries: STOPPED }];
    expect(await stateOf(api, targetId)).toMatchObject({ live: 1, candidate: null, history });
  });

  it("is blocked when one of its runs is cancelled, which stops the other", async () => {
    const api = await server.workspace();
    const { targetId } = await underTest(api);

    await command(api, "cancelRun", (await stateOf(api, targetId)).history[0].canaries[0].candidateRun.id);

    const canaries = [{ ...STOPPED[0], status: "INCONCLUSIVE" }];
    expect(await decided(api, targetId)).toMatchObject({ live: 1, history: [{ status: "BLOCKED", canaries }] });
  });

  it("does not go live untested when its suite is deleted", async () => {
    const api = await server.workspace();
    const { targetId, suiteId } = await underTest(api);

    await command(api, "deleteSuite", suiteId, "");

    const history = [{ status: "BLOCKED", reason: expect.stringMatching(/deleted/) }];
    expect(await decided(api, targetId)).toMatchObject({ live: 1, history });
  });

  it("is blocked when its model has been deleted meanwhile", async () => {
    const api = await server.workspace();
    const { targetId } = await addSuite(api, GUARD, CASES);
    const { open, opened } = gate();
    const model = await addModel(api, () => opened.then(() => "OK"));
    await update(api, "Agent", targetId, { modelId: model.id });

    await command(api, "deleteModel", model.id, "");
    open();

    const history = [{ status: "BLOCKED", reason: expect.stringMatching(/model that has been deleted/) }];
    expect(await decided(api, targetId)).toMatchObject({ live: 1, history });
  });
});
