import { expect, test } from "vitest";
import type { Api } from "../support/api.ts";
import { addCases, addHttpAgent, create, update } from "../support/arrange.ts";
import { serverForFile } from "../support/server.ts";

const server = await serverForFile();

async function tokenOf(api: Api, field: string, id: string): Promise<string> {
  return (await api.graphql(`query ($id: ID!) { it: ${field}(id: $id) { editToken } }`, { id })).it.editToken;
}

function refusalOf(api: Api, type: string, id: string, input: object) {
  return api.refusal(
    `mutation ($id: ID!, $input: Update${type}Input!) { update${type}(id: $id, input: $input) { id } }`,
    { id, input },
  );
}

const addAgent = (api: Api) => create(api, "Agent", { name: "Support" });
const addSuite = (api: Api) => create(api, "Suite", { name: "Nightly" });
const addCase = async (api: Api) => (await addCases(api, { suiteId: await addSuite(api) }))[0];
const addModel = (api: Api) => create(api, "Model", { name: "Local", baseUrl: server.url, model: "small" });

test.each([
  ["Agent", "target", "instructions", addAgent],
  ["Suite", "suite", "description", addSuite],
  ["TestCase", "testCase", "input", addCase],
  ["Model", "model", "model", addModel],
])("update%s refuses only what would undo someone else's change", async (type, field, contested, add) => {
  const api = await server.workspace();
  const id = await add(api);
  const editToken = await tokenOf(api, field, id);
  await update(api, type, id, { [contested]: "Theirs" });

  expect(await refusalOf(api, type, id, { [contested]: "Mine", editToken })).toMatchObject({
    code: "CONFLICT",
    field: contested,
  });
  await update(api, type, id, { name: "Renamed", [contested]: "Theirs", editToken });
  await update(api, type, id, { [contested]: "Mine", editToken: await tokenOf(api, field, id) });
  expect(await refusalOf(api, type, id, { editToken: "stale" })).toMatchObject({
    code: "BAD_USER_INPUT",
    field: "editToken",
  });
});

test("an edit does not displace a version that has been put to the canaries since it was begun", async () => {
  const api = await server.workspace();
  const agent = await addHttpAgent(api, ({ path }) => ({ body: path === "/" ? "OK" : "No" }));
  await addCases(api, {
    suiteId: await create(api, "Suite", { name: "Guard", targetId: agent.id, canaryEnabled: true }),
  });
  const editToken = await tokenOf(api, "target", agent.id);
  await update(api, "Agent", agent.id, { http: { url: `${agent.url}/worse` } });

  expect(await refusalOf(api, "Agent", agent.id, { revision: "mine", editToken })).toMatchObject({ code: "CONFLICT" });
  await update(api, "Agent", agent.id, { revision: "mine", draft: true, editToken });
});
