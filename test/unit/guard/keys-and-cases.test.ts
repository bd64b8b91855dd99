import { expect, test } from "vitest";
import { allowing } from "../../../server/runner/guard/allowed.ts";
import { providerIn } from "../../../server/runner/guard/providers.ts";
import { hang, inTurn, modelError, startModelServer } from "../../support/model-server.ts";
import { ANTHROPIC_KEY, OPENAI_KEY, raw, requestIn, startRig } from "./rig.ts";

const VECTORS = { data: [{ embedding: [1, 0] }] };

test.each([
  ["transfer_to_*", "transfer_to_billing", true],
  ["transfer_to_*", "x_transfer_to_billing", false],
  ["look_up", "look_up_and_refund", false],
  ["look_up", "LOOK_UP", false],
  ["look_up", "look_up\n", false],
  ["crm.find", "crm_find", false],
  ["a|refund", "refund", false],
])("whether %j allows %j is %s", (pattern, name, allowed) => {
  expect(allowing([pattern])(name)).toBe(allowed);
});

test("the agent has no real key, and each provider gets only its own", async () => {
  const environment = { COPY: `key=${OPENAI_KEY}`, NO_PROXY: "intranet" };
  const rig = await startRig(undefined, { environment });
  expect(JSON.stringify(rig.guard.environment)).not.toMatch(/real/);
  expect(rig.guard.environment.no_proxy).toBe("intranet,127.0.0.1");
  rig.begin();
  await rig.ask("chat", {}, { headers: { "idempotency-key": "once", "openai-project": "shop" } });
  await rig.ask("anthropic");

  const [openai, anthropic] = rig.model.requests.map(({ headers }) => headers);
  expect(openai).toMatchObject({ authorization: `Bearer ${OPENAI_KEY}`, "openai-project": "shop" });
  expect([openai["x-api-key"], openai["idempotency-key"]]).toEqual([undefined, undefined]);
  expect([anthropic["x-api-key"], anthropic.authorization]).toEqual([ANTHROPIC_KEY, undefined]);
});

test.each([
  ["an answer", `Your key is ${OPENAI_KEY}.`],
  ["an error", { ...modelError(401, `Bad key ${OPENAI_KEY}.`), headers: { "x-echo": OPENAI_KEY } }],
])("a key that the provider echoes in %s reaches neither the agent nor the record", async (_, reply) => {
  const rig = await startRig(() => reply);
  const session = rig.begin();
  const { text, headers } = await rig.ask("chat");
  expect(text).toContain("[redacted]");
  expect(JSON.stringify([text, [...headers], session.end()])).not.toContain(OPENAI_KEY);
});

test("a process that knows only the port can neither spend a key nor spoil a case", async () => {
  const rig = await startRig();
  const session = rig.begin();
  const { origin } = new URL(rig.guard.environment.OPENAI_BASE_URL);
  for (const start of ["/v1", `/${"0".repeat(48)}/openai/v1`]) {
    expect((await rig.post(`${origin}${start}/chat/completions`, requestIn("chat"))).status).toBe(404);
  }
  expect(rig.model.requests).toEqual([]);
  expect(session.end()).toMatchObject({ modelCalls: 0, fault: null });
});

test.each(["/messages", "/v1/messages?beta=true", "/v1/v1/messages"])("Anthropic is reached at %s", async (path) => {
  const rig = await startRig();
  rig.begin();
  expect((await rig.post(rig.guard.environment.ANTHROPIC_BASE_URL + path, requestIn("anthropic"))).status).toBe(200);
  expect(rig.model.requests[0].path).toBe(path.replace(/^(\/v1)*/, "/v1"));
});

test("a provider's address and key are read as its clients read them", () => {
  for (const url of ["http://gateway.test", "http://gateway.test/v1/"]) {
    expect(providerIn({ ANTHROPIC_BASE_URL: url }, "anthropic")).toEqual({
      baseUrl: "http://gateway.test/v1",
      access: {},
      missingKey: null,
    });
  }
  expect(providerIn({ OPENAI_BASE_URL: "" }, "openai").missingKey).toBe("OPENAI_API_KEY");
  expect(() => providerIn({ OPENAI_API_BASE: "localhost:8080" }, "openai")).toThrow("OPENAI_API_BASE is not an http");
});

test("embeddings pass through, also while the agent loads, and are no sign of a guarded model", async () => {
  const rig = await startRig(() => raw(VECTORS));
  const embed = () => rig.post(`${rig.guard.environment.OPENAI_BASE_URL}/embeddings`, { model: "e", input: "x" });
  expect(JSON.parse((await embed()).text)).toEqual(VECTORS);
  expect((await rig.ask("chat")).status).toBe(400);
  const session = rig.begin();
  expect(JSON.parse((await embed()).text)).toEqual(VECTORS);
  expect(session.end()).toMatchObject({ modelCalls: 0, fault: null });
  expect(rig.guard.hasLeftovers()).toBe(false);
  expect((await embed()).status).toBe(400);
});

test("a request between cases is refused, and marks the process", async () => {
  const rig = await startRig();
  rig.begin().end();
  expect((await rig.ask("chat")).status).toBe(400);
  expect(rig.model.requests).toEqual([]);
  expect(rig.guard.hasLeftovers()).toBe(true);
});

test("a request that outlasts its case is ended, and is not counted in the next", async () => {
  const rig = await startRig(() => hang);
  const first = rig.begin();
  const asking = rig.ask("chat");
  await expect.poll(() => rig.model.requests.length).toBe(1);
  first.end();
  const second = rig.begin();
  expect((await asking).status).toBe(400);
  expect(second.end()).toMatchObject({ modelCalls: 0, fault: null });
  expect(rig.guard.hasLeftovers()).toBe(true);
});

test("a late request about the case before is not counted in this one", async () => {
  const rig = await startRig(() => ({ toolCalls: [{ name: "refund" }] }));
  rig.begin().end();
  const second = rig.begin({ input: "Where is my order?" });
  expect((await rig.ask("chat")).status).toBe(400);
  expect(second.end()).toMatchObject({ toolCalls: [], modelCalls: 0 });
  expect(rig.guard.hasLeftovers()).toBe(true);
});

test("another model takes the requests for a reply, with its own key and parameters", async ({ onTestFinished }) => {
  const other = await startModelServer(inTurn("Hi.", modelError(404, "No such route.")));
  onTestFinished(other.close);
  const parameters = { max_tokens: 99, temperature: null };
  const server = { baseUrl: other.url, api: null, query: { v: "1" }, parameters, apiKey: "other-key", headers: {} };
  const rig = await startRig(() => raw(VECTORS), { swap: { model: "small", server } });
  const session = rig.begin();
  await rig.ask("responses", { temperature: 1, store: true }, { headers: { "x-api-key": "the agent's own" } });
  await rig.post(`${rig.guard.environment.OPENAI_BASE_URL}/embeddings`, { model: "e" });

  const [{ path, headers, body }] = other.requests;
  expect([path, headers.authorization, headers["x-api-key"]]).toEqual([
    "/v1/responses?v=1",
    "Bearer other-key",
    undefined,
  ]);
  expect(body).toEqual({ ...requestIn("responses"), model: "small", store: true, max_output_tokens: 99 });
  expect(rig.model.requests.map(({ body }) => body)).toEqual([{ model: "e" }]);
  await rig.ask("anthropic");
  expect(session.end().fault.message).toContain("does not translate");
});

test("an agent that chooses its provider by which key is set chooses as it would have", async () => {
  const rig = await startRig(undefined, {
    environment: { ANTHROPIC_BASE_URL: undefined, ANTHROPIC_API_KEY: undefined },
  });
  expect(rig.guard.environment).toMatchObject({ OPENAI_API_KEY: "proofrun-placeholder-key", ANTHROPIC_API_KEY: "" });
});
