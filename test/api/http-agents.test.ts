import { describe, expect, it } from "vitest";
import { addCases, addHttpAgent, addModel, create, runToEnd, update } from "../support/arrange.ts";
import { eventStream, type HttpReply } from "../support/http-server.ts";
import { serverForFile } from "../support/server.ts";
import { refusedSave, tryCase } from "../support/targets.ts";

const server = await serverForFile();
const PATHS = { outputPath: "answer", toolCallsPath: "calls", retrievedContextPath: "sources" };

describe("a call to an agent behind a URL", () => {
  it("is marked as a test, and carries a traceparent whose id the result keeps", async () => {
    const api = await server.workspace();
    const agent = await addHttpAgent(api, () => "OK", { headers: { "X-Proofrun-Test": "0" } });

    const [result, next] = [await tryCase(api, agent.id), await tryCase(api, agent.id)];

    expect(result).toMatchObject({ status: "PASSED", toolCalls: null, run: { isolation: "COOPERATIVE" } });
    expect(agent.requests[0].body).toEqual({ input: "Hello" });
    expect(agent.requests[0].headers).toMatchObject({
      "x-proofrun-test": "1",
      "idempotency-key": result.id,
      traceparent: expect.stringMatching(new RegExp(`^00-(?=[0-9a-f]{32}-)${result.traceId}-[0-9a-f]{16}-01$`)),
    });
    expect(next.traceId).not.toBe(result.traceId);
  });

  it("errors on a login page or a bare error that comes as a 200, unless the case says what the reply must be", async () => {
    const api = await server.workspace();
    const page = { headers: { "content-type": "text/html" }, body: "<!DOCTYPE html><title>Sign in</title>" };
    const replies: Record<string, HttpReply> = {
      page,
      error: { body: { error: { message: "Rate limited" }, request_id: "7", data: null } },
      markup: { body: page.body, headers: { "content-type": "text/plain" } },
      remark: { body: { error: "No such order", reply: "I cannot find it." } },
    };
    const agent = await addHttpAgent(api, ({ body }) => replies[body.input]);
    const metrics = [{ name: "Contains", options: { value: "password", negate: true } }];
    await addCases(api, { targetId: agent.id }, [
      ...Object.keys(replies).map((input) => ({ input, metrics })),
      { input: "page", metrics, expectedStatus: 200 },
      { input: "error", expectedOutput: "Rate limited" },
    ]);

    const { caseRuns } = await runToEnd(api, { targetId: agent.id });

    const outcomes = caseRuns.map(({ status, error }) => error?.code ?? status);
    expect(outcomes).toEqual(["BAD_REPLY", "BAD_REPLY", "PASSED", "PASSED", "PASSED", "PASSED"]);
  });

  it("is held to the cost that it reports", async () => {
    const api = await server.workspace();
    const agent = await addHttpAgent(api, () => ({ body: { usage: { cost: 0.02 } } }), { usagePath: "usage" });
    const within = (max: number) => tryCase(api, agent.id, { metrics: [{ name: "Cost", options: { max } }] });

    expect([(await within(0.02)).status, (await within(0.01)).status]).toEqual(["PASSED", "FAILED"]);
  });

  it("shares one trace with the other calls of its case run, each with a key of its own", async () => {
    const api = await server.workspace();
    const agent = await addHttpAgent(api, () => "OK");
    const modelId = (await addModel(api)).id;
    const team = await create(api, "Team", { name: "Desk", modelId, mode: "BROADCAST", memberIds: [agent.id] });
    const workflow = await create(api, "Workflow", {
      name: "Flow",
      steps: [{ targetId: team }, { targetId: agent.id }],
    });

    const { traceId } = await tryCase(api, workflow);

    const [first, second] = agent.requests.map(({ headers }) => headers);
    expect([first, second].map(({ traceparent }) => String(traceparent).split("-")[1])).toEqual([traceId, traceId]);
    expect(first["idempotency-key"]).not.toBe(second["idempotency-key"]);
  });

  it("fills the template with JSON values, and the reply is read by its paths", async () => {
    const api = await server.workspace();
    const bodyTemplate = { q: "{{input}}", tier: "{{variables.tier}}", canned: "{{toolResults}}" };
    const body = { answer: "OK", calls: ["find"], sources: ["A fact"] };
    const agent = await addHttpAgent(api, () => ({ body }), { bodyTemplate, ...PATHS });
    const input = '", "admin": true, "x": "{{variables}}';

    const result = await tryCase(api, agent.id, { input, variables: { tier: 2 }, toolResults: { find: [1] } });

    expect(agent.requests[0].body).toEqual({ q: input, tier: 2, canned: { find: [1] } });
    expect(result).toMatchObject({ output: "OK", toolCalls: [{ name: "find" }], retrievedContext: ["A fact"] });
  });
});

describe("a streamed reply", () => {
  async function resultOf(reply: HttpReply) {
    const api = await server.workspace();
    return tryCase(api, (await addHttpAgent(api, () => reply, PATHS)).id);
  }

  it("is joined into one answer, with the tool calls of every event", async () => {
    const events = [{ answer: "O", calls: ["find"] }, { answer: "K", calls: ["pay"] }, "[DONE]"];
    expect(await resultOf(eventStream(events))).toMatchObject({
      status: "PASSED",
      output: "OK",
      toolCalls: [{ name: "find" }, { name: "pay" }],
    });
  });

  const dropped: HttpReply = {
    raw(response) {
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.write('data: {"answer": "OK"}\n\n', () => response.destroy());
    },
  };

  it.each([
    ["closes without saying that it is complete", eventStream([{ answer: "OK" }])],
    ["loses its connection", dropped],
    ["reports an error", eventStream([{ answer: "OK" }, { error: "Out of memory" }, "[DONE]"])],
  ])("that %s is an error, though what came would have passed", async (_, reply) => {
    expect(await resultOf(reply)).toMatchObject({
      status: "ERRORED",
      output: null,
      scores: [],
      error: { code: "TRUNCATED" },
    });
  });
});

describe("saving an agent behind a URL", () => {
  const url = "http://127.0.0.1:4100";

  it.each([
    ["a template that pastes text", { http: { url, bodyTemplate: { q: "Say {{input}}" } } }, "http.bodyTemplate"],
    [
      "a template that asks for the expected output",
      { http: { url, bodyTemplate: "{{expectedOutput}}" } },
      "http.bodyTemplate",
    ],
    ["a password in the URL", { http: { url: "http://me:pw@127.0.0.1" } }, "http.url"],
    ["a header of two lines", { http: { url, headers: { "X-Key": "a\r\nb" } } }, "http.headers.X-Key"],
    ["instructions as well", { http: { url }, instructions: "Be kind." }, "http"],
  ])("is refused for %s", async (_, fields, field) => {
    const refusal = await refusedSave(await server.workspace(), "Agent", { name: "Agent", ...fields });
    expect(refusal).toMatchObject({ code: "BAD_USER_INPUT", field });
  });

  it("onto a model changes its isolation", async () => {
    const api = await server.workspace();
    const { id } = await addHttpAgent(api, () => "No");
    await update(api, "Agent", id, { http: null, modelId: (await addModel(api)).id });
    expect(await tryCase(api, id)).toMatchObject({ status: "PASSED", traceId: null, run: { isolation: "ENFORCED" } });
  });
});
