import { describe, expect, it, onTestFinished, vi } from "vitest";
import { ENVIRONMENT_MODEL_ID } from "../../server/domain/models/environment.ts";
import { type Api, apiAt } from "../support/api.ts";
import { addCases, addHttpAgent, addModel, create, finished, startRun, update } from "../support/arrange.ts";
import { createDatabase, sql } from "../support/database.ts";
import { hang, modelError, startModelServer } from "../support/model-server.ts";
import { spawnProofrun, temporaryFolder } from "../support/process.ts";
import { addProject, promote } from "../support/promotion.ts";
import { serverForFile, startServer, TEST_SETTINGS } from "../support/server.ts";
import { heldReply, refusedSave, tryCase } from "../support/targets.ts";

const server = await serverForFile();
const headers = { "X-Key": "hush-header" };
const SECRETS = { apiKey: "sk-hush-key", headers };
const TEST_MODEL = "mutation ($id: ID!) { testModel(id: $id) { ok message error { code message } } }";

/** Every row of every table, as text. */
async function dump(): Promise<string> {
  const tables = await sql(
    server.app.databaseUrl,
    `select query_to_xml(format('select * from %I.%I', schemaname, tablename), false, false, '') as rows
     from pg_tables where schemaname in ('public', 'graphile_worker')`,
  );
  return JSON.stringify(tables);
}

/** The credentials that a model's server gets on its next call. */
async function sentBy(api: Api, id: string, { requests }: { requests: { headers: Record<string, unknown> }[] }) {
  await api.graphql(TEST_MODEL, { id });
  return [requests.at(-1)?.headers.authorization, requests.at(-1)?.headers["x-key"]];
}

describe("keys, secret headers and tokens", () => {
  it("are nowhere in the database as text: not in a version, a promotion or a run in flight", async () => {
    const api = await server.workspace();
    const model = await addModel(api, () => hang, SECRETS);
    const agent = await addHttpAgent(api, () => "OK", { headers }, { risk: "LOW" });
    const fields = { modelId: model.id, mode: "BROADCAST", memberIds: [agent.id], risk: "LOW" };
    const targetId = await create(api, "Team", { name: "Findable", ...fields });
    await addCases(api, { targetId });
    await promote(api, targetId, await addProject(api));
    await startRun(api, { targetId });
    await expect.poll(() => model.requests.length).toBe(1);

    const stored = await dump();

    expect(model.requests[0].headers).toMatchObject({ authorization: "Bearer sk-hush-key", "x-key": "hush-header" });
    expect(stored).toContain("Findable");
    for (const secret of ["hush-key", "hush-header", api.token]) expect(stored.includes(secret)).toBe(false);
  });

  it("can be written, and no field reads them back", async () => {
    const api = await server.workspace();
    const { id } = await addModel(api, undefined, SECRETS);
    const query = `query ($id: ID!) {
      model(id: $id) { hasApiKey headerNames }
      __schema { types { name fields { name } } }
    }`;
    const { model, __schema } = await api.graphql(query, { id });

    expect(model).toEqual({ hasApiKey: true, headerNames: ["X-Key"] });
    const types = __schema.types.filter(({ name }) => ["Model", "Endpoint", "Token", "Version", "Run"].includes(name));
    const fields = types.flatMap((type) => type.fields.map(({ name }) => name));
    expect(types).toHaveLength(5);
    expect(fields.filter((name) => /^(apiKey|headers|secrets?|hash)$/.test(name))).toEqual([]);
  });

  it.each([
    ["a missing field", "Model", { name: "Model", ...SECRETS }],
    ["an unknown field", "Model", { name: "Model", baseUrl: "http://127.0.0.1", model: "m", colour: 1, ...SECRETS }],
    ["a key that is not valid", "Model", { name: "Model", baseUrl: "http://127.0.0.1", model: "m", apiKey: "sk hush" }],
    ["a step with no URL", "Workflow", { name: "Flow", steps: [{ http: { headers: { "X-Key": "hush" } } }] }],
    ["an endpoint with no URL", "Agent", { name: "Agent", http: { headers } }],
  ])("are not quoted in the refusal of %s", async (_, type, input) => {
    const refusal = await refusedSave(server.admin, type, input);
    expect(refusal.code).toBe("BAD_USER_INPUT");
    expect(refusal.message).toMatch(/baseUrl|colour|apiKey|url/);
    expect(JSON.stringify(refusal)).not.toContain("hush");
  });

  it("are absent from errors and from the log when other servers echo them", { timeout: 180_000 }, async () => {
    const database = await createDatabase();
    onTestFinished(async () => void (await database.drop()));
    const settings = { DATABASE_URL: database.url, PROOFRUN_DATA_DIR: temporaryFolder(), PROOFRUN_LOG_LEVEL: "debug" };
    const serving = spawnProofrun(["serve"], { ...TEST_SETTINGS, ...settings });
    const api = apiAt((await serving.prints(/running at (\S+)/))[1], TEST_SETTINGS.PROOFRUN_ADMIN_TOKEN);
    const echo = (request: { headers: object }) => modelError(401, JSON.stringify(request.headers));
    const model = await addModel(api, echo, SECRETS);
    const agent = await addHttpAgent(api, echo, { headers });

    const shown = [
      await api.graphql(TEST_MODEL, { id: model.id }),
      await tryCase(api, await create(api, "Agent", { name: "Support", modelId: model.id })),
      await tryCase(api, agent.id),
      await tryCase(api, agent.id, { expectedStatus: 401, metrics: [{ name: "StatusCode" }] }),
    ].map((each) => JSON.stringify(each));
    serving.child.kill();
    const { stdout, stderr } = await serving.ended;

    for (const each of shown) expect(each).toContain("[redacted]");
    expect(stderr).toContain("Listening");
    expect([...shown, stdout, stderr].join()).not.toMatch(new RegExp(`hush|${api.token}`));
  });
});

describe("a model's key and headers", () => {
  it("are kept through other edits, and can be replaced or removed one at a time", async () => {
    const api = await server.workspace();
    const model = await addModel(api, undefined, SECRETS);
    const after = (changes: object) => update(api, "Model", model.id, changes).then(() => sentBy(api, model.id, model));

    expect(await after({ name: "Renamed", baseUrl: model.url })).toEqual(["Bearer sk-hush-key", "hush-header"]);
    expect(await after({ apiKey: "sk-new" })).toEqual(["Bearer sk-new", "hush-header"]);
    expect(await after({ headers: null })).toEqual(["Bearer sk-new", undefined]);
    expect(await after({ apiKey: null })).toEqual([undefined, undefined]);
  });

  it("are dropped when its URL changes, unless they are given again, and do not come back with it", async () => {
    const api = await server.workspace();
    const [model, elsewhere] = [await addModel(api, undefined, SECRETS), await addModel(api)];

    await update(api, "Model", model.id, { baseUrl: elsewhere.url });
    expect(await sentBy(api, model.id, elsewhere)).toEqual([undefined, undefined]);
    await update(api, "Model", model.id, { baseUrl: model.url, apiKey: "sk-again" });
    expect(await sentBy(api, model.id, model)).toEqual(["Bearer sk-again", undefined]);
  });

  it("stay with their URL in a run that is under way when both change", async () => {
    const api = await server.workspace();
    const held = heldReply("OK");
    const [model, elsewhere] = [await addModel(api, held.script, { ...SECRETS, concurrency: 1 }), await addModel(api)];
    const targetId = await create(api, "Agent", { name: "Support", modelId: model.id });
    await addCases(api, { targetId }, [{}, {}]);
    const run = await startRun(api, { targetId });

    await update(api, "Model", model.id, { baseUrl: elsewhere.url, apiKey: "sk-elsewhere" });
    held.release();
    await finished(api, run);

    expect(model.requests.map((request) => request.headers.authorization)).toEqual(Array(2).fill("Bearer sk-hush-key"));
    expect(elsewhere.requests).toEqual([]);
  });

  it("do not follow a redirect", async () => {
    const api = await server.workspace();
    const elsewhere = await addModel(api);
    const location = `${elsewhere.url}/chat/completions`;
    const { id } = await addModel(api, () => ({ status: 307, headers: { location } }), SECRETS);
    expect((await api.graphql(TEST_MODEL, { id })).testModel.error.code).toBe("MODEL_REJECTED");
    expect(elsewhere.requests).toEqual([]);
  });
});

describe("an endpoint's headers", () => {
  it("are kept through other edits, and dropped when its URL changes", async () => {
    const api = await server.workspace();
    const agent = await addHttpAgent(api, () => "OK", { headers });
    for (const url of [agent.url, `${agent.url}/other`]) {
      await update(api, "Agent", agent.id, { http: { url, method: "PUT" } });
      await tryCase(api, agent.id);
    }
    expect(agent.requests.map((request) => request.headers["x-key"])).toEqual(["hush-header", undefined]);
  });
});

describe("OPENAI_API_KEY", () => {
  it("goes to the model of the settings, and never to one that has no key", async () => {
    const configured = await startModelServer();
    onTestFinished(configured.close);
    const variables = { OPENAI_API_KEY: "sk-operator", OPENAI_BASE_URL: configured.url, PROOFRUN_MODEL: "default" };
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { admin, workspace, stop } = await startServer(variables);
    onTestFinished(stop);
    const keyless = await addModel(admin);

    expect(await sentBy(admin, ENVIRONMENT_MODEL_ID, configured)).toEqual(["Bearer sk-operator", undefined]);
    expect(await sentBy(admin, keyless.id, keyless)).toEqual([undefined, undefined]);
    await update(admin, "Model", ENVIRONMENT_MODEL_ID, { baseUrl: keyless.url });
    expect(await sentBy(admin, ENVIRONMENT_MODEL_ID, keyless)).toEqual([undefined, undefined]);
    expect(keyless.requests.length).toBeGreaterThan(1);
    expect((await (await workspace()).graphql("{ models { nodes { id } } }")).models.nodes).toEqual([]);
  });
});
