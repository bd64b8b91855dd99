import { describe, expect, it } from "vitest";
import type { Api } from "../support/api.ts";
import { addCases, addHttpAgent, addModel, create, runToEnd, update } from "../support/arrange.ts";
import { addProject, coverageStatus, PROMOTE, PROMOTION, preview, promote } from "../support/promotion.ts";
import { serverForFile } from "../support/server.ts";

const server = await serverForFile();
const LOW = { risk: "LOW" };

async function targetsIn(api: Api, projectId: string) {
  const query = `query ($projectId: ID) {
    targets(projectId: $projectId) {
      nodes {
        id name risk
        activations { nodes { cause } }
        testCases { nodes { key input enabled } }
        liveVersion {
          number label revision
          definition {
            ... on ModelAgentDefinition { instructions }
            ... on TeamDefinition { members { targetId } }
            ... on WorkflowDefinition { steps { targetId } }
          }
        }
      }
    }
  }`;
  return (await api.graphql(query, { projectId })).targets.nodes;
}

describe("a promotion", () => {
  it("copies the live version and the cases, and leaves drafts and results behind", async () => {
    const api = await server.workspace();
    const production = await addProject(api);
    const modelId = (await addModel(api)).id;
    const fields = { name: "Support", instructions: "Live", label: "Launch", revision: "abc", risk: "HIGH" };
    const targetId = await create(api, "Agent", { ...fields, modelId });
    await update(api, "Agent", targetId, { instructions: "Draft", draft: true });
    await addCases(api, { targetId }, [{ key: "z" }, { key: "a", enabled: false }]);
    await runToEnd(api, { targetId });

    const { copy } = await promote(api, targetId, production);

    expect(await targetsIn(api, production)).toMatchObject([
      {
        id: copy.id,
        name: "Support",
        risk: "HIGH",
        liveVersion: { number: 1, label: "Launch", revision: "abc", definition: { instructions: "Live" } },
        activations: { nodes: [{ cause: "PROMOTION" }] },
        testCases: { nodes: [{ key: "z" }, { key: "a", enabled: false }] },
      },
    ]);
    expect(await coverageStatus(api, copy.id)).toBe("NEVER_RUN");
    expect((await runToEnd(api, { targetId: copy.id })).status).toBe("PASSED");
  });

  it("copies each dependency once, and points the copies at each other", async () => {
    const api = await server.workspace();
    const production = await addProject(api);
    const agent = await create(api, "Agent", { name: "Agent", ...LOW });
    const team = await create(api, "Team", { name: "Team", memberIds: [agent], ...LOW });
    const steps = [{ targetId: team }, { targetId: agent }];
    const workflow = await create(api, "Workflow", { name: "Workflow", steps, ...LOW });
    await addCases(api, { targetId: agent });

    await promote(api, workflow, production);

    const [agentCopy, teamCopy, workflowCopy, ...others] = await targetsIn(api, production);
    expect(others).toEqual([]);
    expect(agentCopy.testCases.nodes).toHaveLength(1);
    expect(teamCopy.liveVersion.definition.members).toEqual([{ targetId: agentCopy.id }]);
    expect(workflowCopy.liveVersion.definition.steps).toEqual([{ targetId: teamCopy.id }, { targetId: agentCopy.id }]);
  });

  it("adds a version to the same copy the second time, and none where nothing changed", async () => {
    const api = await server.workspace();
    const production = await addProject(api);
    const agent = await create(api, "Agent", { name: "Agent", instructions: "One", ...LOW });
    const team = await create(api, "Team", { name: "Team", memberIds: [agent], ...LOW });
    const first = await promote(api, team, production);
    await update(api, "Agent", agent, { name: "Renamed", instructions: "Two" });
    expect((await targetsIn(api, production))[0].liveVersion.definition.instructions).toBe("One");

    const second = await promote(api, team, production);

    expect(first.targets).toMatchObject([{ outcome: "CREATED" }, { outcome: "CREATED" }]);
    expect(second.targets).toMatchObject([
      { copyId: first.targets[0].copyId, outcome: "UPDATED", copyVersionNumber: 2 },
      { copyId: first.copy.id, outcome: "UNCHANGED", copyVersionNumber: 1 },
    ]);
    expect(await targetsIn(api, production)).toMatchObject([
      { name: "Renamed", liveVersion: { definition: { instructions: "Two" } } },
      { name: "Team" },
    ]);
  });

  it("overwrites the copy's cases by key, and keeps those that only the copy has", async () => {
    const api = await server.workspace();
    const production = await addProject(api);
    const targetId = await create(api, "Agent", { name: "Agent", ...LOW });
    const [shared] = await addCases(api, { targetId }, [{ key: "shared", input: "Before" }]);
    const { copy } = await promote(api, targetId, production);
    await addCases(api, { targetId: copy.id }, [{ key: "own" }]);
    await update(api, "TestCase", shared, { input: "After" });
    await addCases(api, { targetId }, [{ key: "new" }]);

    await promote(api, targetId, production);

    const [{ testCases }] = await targetsIn(api, production);
    expect(testCases.nodes).toMatchObject([{ key: "shared", input: "After" }, { key: "own" }, { key: "new" }]);
  });

  it("reaches the same copy by any route, and the original on the way back", async () => {
    const api = await server.workspace();
    const [staging, production] = [await addProject(api, "Staging"), await addProject(api)];
    const targetId = await create(api, "Agent", { name: "Agent", ...LOW });
    const development = (await api.graphql("{ projects { nodes { id } } }")).projects.nodes[0].id;

    const staged = await promote(api, targetId, staging);
    const released = await promote(api, staged.copy.id, production);

    expect((await promote(api, targetId, production)).copy).toEqual(released.copy);
    expect((await promote(api, released.copy.id, development)).copy).toEqual({ id: targetId });
  });

  it("makes one copy when it is asked for several times at once", async () => {
    const api = await server.workspace();
    const production = await addProject(api);
    const targetId = await create(api, "Agent", { name: "Agent", ...LOW });
    await Promise.all(Array.from({ length: 5 }, () => promote(api, targetId, production)));
    expect(await targetsIn(api, production)).toMatchObject([{ liveVersion: { number: 1 } }]);
  });

  it("carries an endpoint's secret headers along with its URL", async () => {
    const api = await server.workspace();
    const agent = await addHttpAgent(api, () => "OK", { headers: { "X-Key": "hush" } }, LOW);
    await addCases(api, { targetId: agent.id });
    const { copy } = await promote(api, agent.id, await addProject(api));
    await runToEnd(api, { targetId: copy.id });
    expect(agent.requests[0].headers["x-key"]).toBe("hush");
  });

  it("is refused for the target's own project, for another workspace's, and without the scopes", async () => {
    const [api, stranger] = [await server.workspace(), await server.workspace()];
    const [production, foreign] = [await addProject(api), await addProject(stranger)];
    const targetId = await create(api, "Agent", { name: "Agent", projectId: production, ...LOW });
    const refusal = (as: Api, projectId: string) => as.refusal(PROMOTE, { input: { targetId, projectId } });

    expect(await refusal(api, production)).toMatchObject({ code: "BAD_USER_INPUT", field: "projectId" });
    expect(await refusal(api, foreign)).toMatchObject({ code: "BAD_USER_INPUT", field: "projectId" });
    expect(await refusal(stranger, foreign)).toMatchObject({ code: "NOT_FOUND" });
    const editor = await api.withScopes(["target:write", "run:read"]);
    expect((await refusal(editor, await addProject(api, "Staging"))).message).toContain("test_case:write");
  });
});

describe("a preview", () => {
  it("lists what would be copied and which copies exist, and changes nothing", async () => {
    const api = await server.workspace();
    const production = await addProject(api);
    const agent = await create(api, "Agent", { name: "Agent", ...LOW });
    const team = await create(api, "Team", { name: "Team", memberIds: [agent], ...LOW });
    const { copy } = await promote(api, agent, production);

    expect(await preview(await api.withScopes(["target:read", "run:read"]), team, production)).toEqual({
      allowed: true,
      blockers: [],
      targets: [
        { target: { name: "Agent" }, gated: false, copy },
        { target: { name: "Team" }, gated: false, copy: null },
      ],
    });
    expect(await targetsIn(api, production)).toHaveLength(1);
  });
});

describe("the record of a promotion", () => {
  const READ = `query ($id: ID!) { promotion(id: $id) { ...Record } } ${PROMOTION}`;

  it("keeps its summary of the evidence after the suite, the cases and the target are deleted", async () => {
    const api = await server.workspace();
    const { id: targetId } = await addHttpAgent(api, () => "OK", {}, { name: "Support", revision: "abc" });
    await addCases(api, { targetId }, [{}, {}, { enabled: false }]);
    const suiteId = await create(api, "Suite", { name: "Nightly", targetId, passThreshold: 50 });
    await addCases(api, { suiteId }, [{}, { expectedOutput: "Other" }]);
    const [own, ofSuite] = [await runToEnd(api, { targetId }), await runToEnd(api, { suiteId })];
    const releaser = await api.withScopes(["target:write", "test_case:write", "run:read"], "releaser");

    const promotion = await promote(releaser, targetId, await addProject(api), "Release 12");
    await api.graphql("mutation ($id: ID!) { deleteSuite(id: $id) }", { id: suiteId });
    await api.graphql("mutation ($id: ID!) { deleteTarget(id: $id) }", { id: targetId });

    expect(promotion).toMatchObject({
      targetId,
      targetName: "Support",
      fromProjectName: "Development",
      toProjectName: "Production",
      author: "releaser",
      reason: "Release 12",
      targets: [{ risk: "UNCLASSIFIED", gated: true, versionNumber: 1, revision: "abc" }],
    });
    expect(promotion.targets[0].evidence).toEqual({
      status: "PASSING",
      cases: { passing: 2, failed: 0, neverRun: 0 },
      disabledCases: 1,
      runIds: [own.id],
      suites: [{ name: "Nightly", standing: "PASSING", runId: ofSuite.id, passRate: 50, passThreshold: 50 }],
    });
    expect((await api.graphql(READ, { id: promotion.id })).promotion).toEqual(promotion);
  });

  it("is found by any original or copy in it, newest first, and by no other workspace", async () => {
    const [api, stranger] = [await server.workspace(), await server.workspace()];
    const production = await addProject(api);
    const agent = await create(api, "Agent", { name: "Agent", ...LOW });
    const team = await create(api, "Team", { name: "Team", memberIds: [agent], ...LOW });
    const [first, second] = [await promote(api, agent, production), await promote(api, team, production)];
    const listed = async (as: Api, targetId?: string) => {
      const query = "query ($targetId: ID) { promotions(targetId: $targetId) { nodes { id } } }";
      return (await as.graphql(query, { targetId })).promotions.nodes.map(({ id }) => id);
    };

    expect(await listed(api, first.copy.id)).toEqual([second.id, first.id]);
    expect(await listed(api, team)).toEqual([second.id]);
    expect(await listed(stranger)).toEqual([]);
    expect(await stranger.refusal(READ, { id: first.id })).toMatchObject({ code: "NOT_FOUND" });
  });
});
