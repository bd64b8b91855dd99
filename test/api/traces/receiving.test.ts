import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { deleteOldTraces } from "../../../server/domain/traces/retention.ts";
import { decodeMessage, encodeMessage } from "../../../server/engine/otlp/protobuf.ts";
import { LIMITS } from "../../../server/platform/core/limits.ts";
import { type Api, apiAt } from "../../support/api.ts";
import { assistant, exchange, exportOf, needlessRefund, newTrace, sendSpans, user } from "../../support/otlp.ts";
import { serverForFile } from "../../support/server.ts";

const server = await serverForFile({}, { worker: false });

async function traces(api: Api, fields = "input output", filter = "") {
  return (await api.graphql(`{ traces(first: 100 ${filter}) { nodes { ${fields} } } }`)).traces.nodes;
}

function post({ url, token }: Api, body: Uint8Array | string, type: string, headers = {}) {
  return fetch(`${url}/v1/traces`, {
    method: "POST",
    body,
    headers: { authorization: `Bearer ${token}`, "content-type": type, ...headers },
  });
}

function asProtobuf(spans) {
  const bytes = (hex?: string) => hex && Buffer.from(hex, "hex");
  const withBytes = spans.map((span) => ({
    ...span,
    traceId: bytes(span.traceId),
    spanId: bytes(span.spanId),
    parentSpanId: bytes(span.parentSpanId),
  }));
  return encodeMessage("ExportTraceServiceRequest", exportOf(withBytes));
}

const redacting = (api: Api, ...redactionPatterns: string[]) =>
  api.graphql("mutation ($input: UpdateTraceSettingsInput!) { updateTraceSettings(input: $input) { retentionDays } }", {
    input: { redactionPatterns },
  });

test("protobuf and JSON are taken, gzipped or not, from a token that can do nothing else", async () => {
  const api = await server.workspace();
  const app = await api.withScopes(["trace:send"]);
  for (const [type, encode] of [
    ["application/x-protobuf", asProtobuf],
    ["application/json", (spans) => JSON.stringify(exportOf(spans))],
  ]) {
    const plain = await post(app, encode(needlessRefund()), type);
    const zipped = await post(app, gzipSync(encode(needlessRefund())), type, { "content-encoding": "gzip" });
    expect([plain.status, zipped.status, zipped.headers.get("content-type")]).toEqual([200, 200, type]);
  }
  const read = {
    input: "Where is order 7?",
    output: "I have refunded order 7.",
    service: "shop",
    usage: { inputTokens: 30 },
  };
  expect(await traces(api, "input output service usage { inputTokens }")).toEqual([read, read, read, read]);
  expect(await app.refusal("{ traces { nodes { input } } }")).toMatchObject({ code: "FORBIDDEN" });
  expect(await traces(await server.workspace())).toEqual([]);
});

test("a refusal has OTLP's status and body, in the request's format", async () => {
  const api = await server.workspace();
  const protobuf = "application/x-protobuf";
  const said = async (reply: Response) => [
    reply.status,
    decodeMessage("Status", new Uint8Array(await reply.arrayBuffer())).message,
  ];
  expect(await said(await post(apiAt(api.url, "prt_unknown"), "", protobuf))).toEqual([
    401,
    expect.stringContaining("unknown"),
  ]);
  expect(await said(await post(await api.withScopes(["trace:read"]), "", protobuf))).toEqual([
    403,
    expect.stringContaining("trace:send"),
  ]);
  expect(await said(await post(api, "{not protobuf", protobuf))).toEqual([
    400,
    expect.stringContaining("not protobuf"),
  ]);
  const bomb = gzipSync(Buffer.alloc(LIMITS.requestBytes + 1), { level: 1 });
  expect(await said(await post(api, bomb, protobuf, { "content-encoding": "gzip" }))).toEqual([
    413,
    expect.stringContaining("64 MiB"),
  ]);
  expect((await post(api, "", "text/plain")).status).toBe(415);
  expect(await api.rest("POST", "/v1/traces", { resourceSpans: 7 })).toMatchObject({
    status: 400,
    body: { message: expect.stringContaining("resourceSpans") },
  });
  expect((await post(api, "", protobuf)).status).toBe(200);
});

test("spans that cannot be kept are counted, and cost the others nothing", async () => {
  const api = await server.workspace();
  const huge = exchange("Hi", "a".repeat(LIMITS.conversationLength / 2));
  const unrelated = newTrace().span({ "http.route": "/health" });
  const { status, body } = await sendSpans(api, [
    { ...exchange("No id", "."), traceId: "7" },
    huge,
    unrelated,
    exchange("Nul \0 \ud800", "Kept."),
  ]);
  expect([status, body.partialSuccess]).toEqual([
    200,
    { rejectedSpans: "2", errorMessage: expect.stringMatching(/traceId.*8,000,000 characters/) },
  ]);
  expect(await traces(api)).toEqual([{ input: "Nul \ufffd \ufffd", output: "Kept." }]);
  expect(await server.app.prisma.trace.count({ where: { traceId: unrelated.traceId } })).toBe(0);
});

test("spans that come at the same time, twice and backwards make one whole trace", async () => {
  const api = await server.workspace();
  const [one, two] = [needlessRefund({ "user.id": "kim" }), needlessRefund({ "user.id": "kim" })];
  const requests = one.map((span, index) => (index % 2 ? [span, two[index]] : [two[index], span])).reverse();
  const replies = await Promise.all([...requests, ...requests].map((spans) => sendSpans(api, spans)));
  expect(new Set(replies.map(({ status, text }) => `${status} ${text}`))).toEqual(new Set(["200 {}"]));
  const whole = { output: "I have refunded order 7.", userId: "kim", usage: { calls: 3 } };
  expect(await traces(api, "output userId usage { calls }")).toEqual([whole, whole]);
});

test("while the database is slow, what does not fit is told to come again, and nothing acknowledged is lost", async () => {
  const api = await server.workspace();
  const blocker = await server.app.pool.connect();
  onTestFinished(() => blocker.release());
  await blocker.query("begin; lock table traces");
  // The admin token needs no connection, of which the waiting requests leave none.
  const replies = Array.from({ length: LIMITS.waitingExports + 1 }, () =>
    sendSpans(server.admin, [exchange("Hi", "Hello.")], "busy"),
  );
  const first = await Promise.race(replies);
  await blocker.query("commit");
  expect([first.status, first.headers.get("retry-after")]).toEqual([503, "1"]);
  const acknowledged = (await Promise.all(replies)).filter(({ status }) => status === 200);
  expect([acknowledged.length, (await traces(server.admin)).length]).toEqual([
    LIMITS.waitingExports,
    LIMITS.waitingExports,
  ]);
  expect((await sendSpans(api, [exchange("Hi", "Hello.")])).status).toBe(200);
});

test("what a pattern matches is nowhere in the database, and its user can still be deleted", async () => {
  const api = await server.workspace();
  await redacting(api, "[\\w.]{1,64}@example\\.com");
  const secret = "kim@example.com";
  const { traceId, chat, tool, span } = newTrace();
  await sendSpans(api, [
    chat(
      [user(`I am ${secret}`)],
      [assistant(`Hello, ${secret}`)],
      { error: `No ${secret}` },
      { "user.id": secret, "session.id": secret },
    ),
    tool("mail", { to: secret }, { sent: secret }),
    span({ "openinference.span.kind": "RETRIEVER", "retrieval.documents.0.document.content": secret }),
  ]);
  await api.rest("POST", "/api/v1/feedback", { trace_id: traceId, thumbs: "down", comment: `Write to ${secret}` });
  expect(await traces(api, "input comment retrievedContext", `userId: "${secret}"`)).toEqual([
    { input: "I am [redacted]", comment: "Write to [redacted]", retrievedContext: ["[redacted]"] },
  ]);
  expect(JSON.stringify(await server.app.prisma.trace.findFirst({ where: { traceId } }))).not.toContain("kim");
  expect((await api.rest("DELETE", `/api/v1/traces?user_id=${secret}`)).body).toEqual({ deleted: 1 });
  await expect(redacting(api, "(")).rejects.toThrow(/redactionPatterns.0: Invalid regular expression/);
});

test("thumbs that come before their trace wait for it, and later ones replace them", async () => {
  const api = await server.workspace();
  const app = await api.withScopes(["trace:send"]);
  const span = exchange("Hi", "Go away.");
  const rate = (thumbs: string) =>
    app.rest("POST", "/api/v1/feedback", { trace_id: span.traceId.toUpperCase(), thumbs });
  expect((await rate("down")).status).toBe(204);
  expect(await traces(api)).toEqual([]);
  await sendSpans(app, [span, exchange("Hi", "Hello.")]);
  expect(await traces(api, "output", "thumbs: DOWN")).toEqual([{ output: "Go away." }]);
  await rate("up");
  expect((await api.graphql(`{ trace(id: "${span.traceId}") { thumbs } }`)).trace).toEqual({ thumbs: "UP" });
});

test("a thread's traces are deleted in their own workspace alone, and never all for want of a name", async () => {
  const [api, other] = [await server.workspace(), await server.workspace()];
  const inThread = (thread: string) => exchange(thread, "Hello.", { "gen_ai.conversation.id": thread });
  for (const each of [api, other]) await sendSpans(each, ["a", "a", "b"].map(inThread));
  expect(await api.graphql('mutation { deleteTraces(threadId: "a") }')).toEqual({ deleteTraces: 2 });
  expect((await api.rest("DELETE", "/api/v1/traces?user_id=")).status).toBe(422);
  expect([await traces(api, "input"), (await traces(other)).length]).toEqual([[{ input: "b" }], 3]);
});

test("a deleted trace is not brought back by a late span or late thumbs", async () => {
  const api = await server.workspace();
  const span = exchange("My secret", "Noted.", { "user.id": "kim" });
  const { traceId } = span;
  await sendSpans(api, [span]);
  await api.graphql('mutation { deleteTraces(userId: "kim") }');

  expect((await sendSpans(api, [span])).status).toBe(200);
  await api.rest("POST", "/api/v1/feedback", { trace_id: traceId, thumbs: "down", comment: "My secret" });

  expect(await traces(api)).toEqual([]);
  expect(JSON.stringify(await server.app.prisma.trace.findMany({ where: { traceId } }))).not.toMatch(/secret|kim/);
});

test("each workspace keeps its traces for its own period", async () => {
  const [brief, usual] = [await server.workspace(), await server.workspace()];
  await brief.graphql("mutation { updateTraceSettings(input: { retentionDays: 2 }) { retentionDays } }");
  for (const api of [brief, usual]) await sendSpans(api, [exchange("Old", "Hello.")]);
  server.travel({ days: 3 });
  await sendSpans(brief, [exchange("New", "Hello.")]);
  await deleteOldTraces(server.app);
  expect([await traces(brief, "input"), await traces(usual, "input")]).toEqual([
    [{ input: "New" }],
    [{ input: "Old" }],
  ]);
});
