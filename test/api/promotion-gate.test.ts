import { describe, expect, it } from "vitest";
import type { Api } from "../support/api.ts";
import { addCases, addModel, create, finished, readRun, runToEnd, startRun, update } from "../support/arrange.ts";
import { hang, inTurn, type ModelReply, modelError } from "../support/model-server.ts";
import { addProject, PROMOTE, preview, promote } from "../support/promotion.ts";
import { serverForFile } from "../support/server.ts";

const server = await serverForFile();
const BROKEN = modelError(400, "Broken.");

/** An agent that answers "OK" until its model's script is changed, and a project to promote it to. */
async function arrange(risk = "HIGH") {
  const api = await server.workspace();
  const projectId = await addProject(api);
  const model = await addModel(api, undefined, { concurrency: 1 });
  const targetId = await create(api, "Agent", { name: "Support", modelId: model.id, risk });
  /** The reasons in the preview, once the promotion itself has been seen to agree with it. */
  async function blockers(id = targetId): Promise<string[]> {
    const { allowed, blockers } = await preview(api, id, projectId);
    const { errors } = await api.attempt(PROMOTE, { input: { targetId: id, projectId } });
    expect(errors?.[0].extensions.code).toBe(allowed ? undefined : "CONFLICT");
    return blockers.map(({ reason, suiteId }) => (suiteId ? `suite ${reason}` : reason));
  }
  async function runWith(reply: ModelReply, input: object = { targetId }) {
    model.script(() => reply);
    return runToEnd(api, input);
  }
  return { api, projectId, model, targetId, blockers, runWith };
}

async function command(api: Api, name: string, id: string, more = ""): Promise<string> {
  return (await api.graphql(`mutation ($id: ID!) { run: ${name}(id: $id ${more}) { id } }`, { id })).run.id;
}

describe.each([
  ["HIGH", true],
  ["CRITICAL", true],
  ["UNCLASSIFIED", true],
  ["MEDIUM", false],
  ["LOW", false],
])("a target of %s risk", (risk, gated) => {
  it(`is ${gated ? "refused" : "promoted"} with no case, or an unrun, failing, errored, stale or expired one`, async () => {
    const { api, targetId, blockers, runWith } = await arrange(risk);
    const expectBlocker = async (reason: string) => expect(await blockers()).toEqual(gated ? [reason] : []);

    await expectBlocker("NO_CASES");
    await addCases(api, { targetId });
    await expectBlocker("NEVER_RUN");
    await runWith("No");
    await expectBlocker("FAILED");
    await runWith(BROKEN);
    await expectBlocker("ERRORED");
    await runWith("OK");
    await update(api, "Agent", targetId, { instructions: "Changed" });
    await expectBlocker("CHANGED");
    await runWith("OK");
    expect(await blockers()).toEqual([]);
    server.travel({ days: 90 });
    await expectBlocker("EXPIRED");
  });
});

describe("a refusal", () => {
  it("names each target and case that is in the way, and copies nothing", async () => {
    const { api, projectId, targetId, runWith } = await arrange();
    await addCases(api, { targetId }, [{ name: "Refund" }]);
    await runWith("No");
    await addCases(api, { targetId }, Array(6).fill({}));
    const harmless = await create(api, "Agent", { name: "Harmless", risk: "LOW" });
    const team = await create(api, "Team", { name: "Desk", memberIds: [harmless, targetId] });

    expect((await api.refusal(PROMOTE, { input: { targetId: team, projectId } })).message).toBe(
      [
        '"Desk" cannot be promoted to "Production".',
        'The agent "Support" has a case that failed: "Refund".',
        'The agent "Support" has 6 cases that never ran: "Case 1", "Case 2", "Case 3", "Case 4", "Case 5" and more.',
        'The team "Desk" has no enabled test case of its own.',
        "Targets of high, critical or unclassified risk need current, passing tests.",
      ].join(" "),
    );
    const left =
      "query ($projectId: ID) { targets(projectId: $projectId) { nodes { id } } promotions { nodes { id } } }";
    expect(await api.graphql(left, { projectId })).toEqual({ targets: { nodes: [] }, promotions: { nodes: [] } });
  });
});

describe("the gate stays shut", () => {
  it("while a rerun is under way, and after it is cancelled with the failing case passed", async () => {
    const { api, model, targetId, blockers, runWith } = await arrange();
    await addCases(api, { targetId }, [{}, { expectedOutput: "No" }]);
    await runWith("No");

    model.script(({ text }) => (text.includes("Hello") && model.requests.length === 3 ? "OK" : hang));
    const rerun = await startRun(api, { targetId });
    await expect.poll(async () => (await readRun(api, rerun)).counts.passed).toBe(1);
    expect(await blockers()).toEqual(["FAILED"]);
    await command(api, "cancelRun", rerun);
    expect(await blockers()).toEqual(["FAILED"]);
  });

  it.each([
    ["a target's case", null, ["FAILED"]],
    ["a suite", 100, ["suite FAILED"]],
    ["a suite that could still have passed", 50, []],
  ])("when a rerun of %s is cancelled after a failure", async (_, passThreshold, expected) => {
    const { api, model, targetId, blockers, runWith } = await arrange();
    await addCases(api, { targetId });
    const suiteId = passThreshold && (await create(api, "Suite", { name: "Gate", targetId, passThreshold }));
    const owner = suiteId ? { suiteId } : { targetId };
    await addCases(api, owner, suiteId ? [{}, {}] : [{}]);
    await runWith("OK");
    await runWith("OK", owner);

    model.script(inTurn<ModelReply>("No", hang));
    const rerun = await startRun(api, owner);
    await expect.poll(async () => (await readRun(api, rerun)).counts.failed).toBe(1);
    await command(api, "cancelRun", rerun);

    expect(await blockers()).toEqual(expected);
    const read = `{ owner: ${suiteId ? "suite" : "target"}(id: "${suiteId ?? targetId}") { liveCounts { passing failed } } }`;
    expect((await api.graphql(read)).owner.liveCounts).toEqual({ passing: 1, failed: 1 });
  });

  it("after a failed run is scored again by a kinder metric", async () => {
    const { api, targetId, blockers, runWith } = await arrange();
    await addCases(api, { targetId });
    const failed = await runWith("No");
    const kinder = ', input: { metrics: [{ name: "Contains", threshold: 0 }] }';
    expect((await finished(api, await command(api, "rescoreRun", failed.id, kinder))).status).toBe("PASSED");
    expect(await blockers()).toEqual(["FAILED"]);
  });

  it("after an expired pass is scored again", async () => {
    const { api, targetId, blockers, runWith } = await arrange();
    await addCases(api, { targetId });
    const passed = await runWith("OK");
    server.travel({ days: 90 });
    await finished(api, await command(api, "rescoreRun", passed.id));
    expect(await blockers()).toEqual(["EXPIRED"]);
  });

  it.each([
    ["first", ["OK", "No", "No"]],
    ["last", ["No", "No", "OK"]],
  ])("when only the %s trial is lucky", async (_, [reply, ...replies]) => {
    const { api, model, targetId, blockers } = await arrange();
    await addCases(api, { targetId });
    model.script(inTurn(reply, ...replies));
    await runToEnd(api, { targetId, trials: 3 });
    expect(await blockers()).toEqual(["FAILED"]);
  });

  it("when an old run that errored is retried after a newer one failed", async () => {
    const { api, model, targetId, blockers, runWith } = await arrange();
    await addCases(api, { targetId });
    const errored = await runWith(BROKEN);
    await runWith("No");
    model.script(() => "OK");
    expect((await finished(api, await command(api, "retryRun", errored.id))).status).toBe("PASSED");
    expect(await blockers()).toEqual(["FAILED"]);
  });

  it("when the agent is wrapped in a low-risk team inside a low-risk workflow, even one that passes", async () => {
    const { api, projectId, targetId, blockers, runWith } = await arrange();
    const team = await create(api, "Team", { name: "Team", memberIds: [targetId], mode: "BROADCAST", risk: "LOW" });
    const workflow = await create(api, "Workflow", { name: "Flow", steps: [{ targetId: team }], risk: "LOW" });
    await addCases(api, { targetId: team });
    expect((await runWith("OK", { targetId: team })).status).toBe("PASSED");

    expect([await blockers(team), await blockers(workflow)]).toEqual([["NO_CASES"], ["NO_CASES"]]);
    expect((await preview(api, workflow, projectId)).blockers).toMatchObject([{ target: { name: "Support" } }]);
  });

  it("when a team in the destination tries to use the agent where it is", async () => {
    const { api, projectId, targetId } = await arrange();
    await expect(create(api, "Team", { name: "Team", projectId, memberIds: [targetId] })).rejects.toThrow(
      "is in another project",
    );
  });

  it("when a draft passes in place of the live version", async () => {
    const { api, targetId, blockers, runWith } = await arrange();
    await addCases(api, { targetId });
    await runWith("No");
    await update(api, "Agent", targetId, { instructions: "Better", draft: true });
    const versions = "query ($targetId: ID!) { target(id: $targetId) { versions { nodes { id } } } }";
    const [draft] = (await api.graphql(versions, { targetId })).target.versions.nodes;
    expect((await runWith("OK", { targetId, versionId: draft.id })).status).toBe("PASSED");
    expect(await blockers()).toEqual(["FAILED"]);
  });

  it("when the case is made easy, passed and put back", async () => {
    const { api, targetId, blockers, runWith } = await arrange();
    const [id] = await addCases(api, { targetId });
    await runWith("No");
    await update(api, "TestCase", id, { expectedOutput: "No" });
    expect(await blockers()).toEqual(["CHANGED"]);
    await runWith("No");
    await update(api, "TestCase", id, { expectedOutput: "OK" });
    expect(await blockers()).toEqual(["FAILED"]);
  });

  it("when only the passing cases are rerun", async () => {
    const { api, targetId, blockers, runWith } = await arrange();
    await addCases(api, { targetId }, [{ tags: ["easy"] }, { expectedOutput: "Hard" }]);
    await runWith("OK");
    expect((await runWith("OK", { targetId, tags: ["easy"] })).status).toBe("PASSED");
    expect(await blockers()).toEqual(["FAILED"]);
  });

  it("when its only case is disabled", async () => {
    const { api, targetId, blockers, runWith } = await arrange();
    const [id] = await addCases(api, { targetId });
    await runWith("No");
    await update(api, "TestCase", id, { enabled: false });
    expect(await blockers()).toEqual(["NO_CASES"]);
  });

  it("when the original's risk is lowered below its copy's", async () => {
    const { api, targetId, blockers, runWith } = await arrange();
    await addCases(api, { targetId });
    await runWith("OK");
    expect(await blockers()).toEqual([]);
    await update(api, "Agent", targetId, { instructions: "Untested", risk: "LOW" });
    expect(await blockers()).toEqual(["CHANGED"]);
  });

  it("to every edit that races the promotion", async () => {
    const { api, projectId, targetId, runWith } = await arrange();
    await addCases(api, { targetId });
    await runWith("OK");
    const attempt = () => api.attempt(PROMOTE, { input: { targetId, projectId } });
    await promote(api, targetId, projectId);

    await Promise.all([attempt(), attempt(), update(api, "Agent", targetId, { instructions: "Untested" }), attempt()]);

    const query =
      "query ($projectId: ID) { targets(projectId: $projectId) { nodes { versions { nodes { number } } } } }";
    expect((await api.graphql(query, { projectId })).targets.nodes).toEqual([{ versions: { nodes: [{ number: 1 }] } }]);
  });
});

describe("a target's suites", () => {
  /** A target whose own case passes on "OK", with a suite of which only the first case does. */
  async function withSuite(fields: object = {}) {
    const arranged = await arrange();
    const { api, targetId, runWith } = arranged;
    await addCases(api, { targetId });
    await runWith("OK");
    const suiteId = await create(api, "Suite", { name: "Nightly", targetId, passThreshold: 100, ...fields });
    const caseIds = await addCases(api, { suiteId }, [{ tags: ["easy"] }, { expectedOutput: "Hard" }]);
    return { ...arranged, suiteId, caseIds };
  }

  it("must each have current, passing evidence", async () => {
    const { api, suiteId, blockers, runWith } = await withSuite();
    expect(await blockers()).toEqual(["suite NEVER_RUN"]);
    await runWith("OK", { suiteId });
    expect(await blockers()).toEqual(["suite FAILED"]);
    await runWith(BROKEN, { suiteId });
    expect(await blockers()).toEqual(["suite ERRORED"]);
    await runWith("OK, Hard", { suiteId });
    expect(await blockers()).toEqual([]);
    server.travel({ days: 90 });
    await runWith("OK");
    expect(await blockers()).toEqual(["suite EXPIRED"]);
    await addCases(api, { suiteId }, [{ name: "New" }]);
    expect(await blockers()).toEqual(["suite CHANGED"]);
  });

  it("are held against today's threshold", async () => {
    const { api, suiteId, blockers, runWith } = await withSuite({ passThreshold: 50 });
    await runWith("OK", { suiteId });
    expect(await blockers()).toEqual([]);
    await update(api, "Suite", suiteId, { passThreshold: 51 });
    expect(await blockers()).toEqual(["suite FAILED"]);
  });

  it("are not satisfied by a run of some of their cases", async () => {
    const { suiteId, caseIds, blockers, runWith } = await withSuite();
    await runWith("OK", { suiteId, tags: ["easy"] });
    await runWith("OK", { testCaseId: caseIds[0] });
    expect(await blockers()).toEqual(["suite NEVER_RUN"]);
  });

  it("are not satisfied by a run of fewer trials than they ask for", async () => {
    const { suiteId, blockers, runWith } = await withSuite({ trials: 3 });
    await runWith("OK", { suiteId });
    expect((await runWith("OK, Hard", { suiteId, trials: 1 })).status).toBe("PASSED");
    expect(await blockers()).toEqual(["suite FAILED"]);
  });

  it("hold nothing back once archived, or with no enabled case", async () => {
    const { api, targetId, suiteId, blockers } = await withSuite();
    await create(api, "Suite", { name: "Empty", targetId });
    await command(api, "archiveSuite", suiteId);
    expect(await blockers()).toEqual([]);
  });
});
