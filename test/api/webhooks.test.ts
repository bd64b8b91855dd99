import { Webhook } from "standardwebhooks";
import { describe, expect, it, onTestFinished } from "vitest";
import type { Api } from "../support/api.ts";
import { addCases, runToEnd, startRun, update } from "../support/arrange.ts";
import { type HttpScript, reset, startHttpServer } from "../support/http-server.ts";
import { inTurn } from "../support/model-server.ts";
import { serverForFile, startServer } from "../support/server.ts";
import { addSuite, command, eventually } from "../support/suites.ts";

const server = await serverForFile({ PROOFRUN_PUBLIC_URL: "https://proofrun.example" });
const CREATE = "mutation ($input: CreateWebhookInput!) { createWebhook(input: $input) { secret webhook { id } } }";
const DELIVERY = "{ id event status nextAttemptAt attempts { statusCode error } }";
const PATH = "/services/T000/private-part";
const FAILING = [{}, { expectedOutput: "Something else" }];

async function addWebhook(api: Api, fields: object = {}, script?: HttpScript) {
  const receiver = await startHttpServer(script);
  onTestFinished(receiver.close);
  const input = { name: "Alerts", url: receiver.url + PATH, ...fields };
  const { secret, webhook } = (await api.graphql(CREATE, { input })).createWebhook;
  const log = async () =>
    (await api.graphql(`{ webhook(id: "${webhook.id}") { deliveries { nodes ${DELIVERY} } } }`)).webhook.deliveries
      .nodes;
  return { ...receiver, secret, id: webhook.id, log };
}

/** Lets the retries that are waiting happen now. */
function hurry(deliveryId: string) {
  return server.app.prisma.$executeRaw`
    with due as (update graphile_worker._private_jobs set run_at = now() where payload ->> 'deliveryId' = ${deliveryId})
    select pg_notify('jobs:insert', '{"count":1}')`;
}

describe("a webhook", () => {
  it("is sent a failed run, signed, with a summary in which users' text mentions nobody", async () => {
    const api = await server.workspace();
    const hook = await addWebhook(api);
    const { suiteId } = await addSuite(api, { name: "Q&A <!channel>\n<https://evil.example|here>" }, FAILING);

    const run = await runToEnd(api, { suiteId, labels: { branch: "main" } });

    await eventually(hook.log).toMatchObject([{ event: "RUN_FAILED", status: "DELIVERED" }]);
    const [{ text, headers, path }] = hook.requests;
    const url = `https://proofrun.example/runs/${run.id}`;
    expect(path).toBe(PATH);
    expect(new Webhook(hook.secret).verify(text, headers)).toMatchObject({
      type: "run.failed",
      text: `Run failed: "Q&amp;A &lt;!channel&gt; &lt;https://evil.example|here&gt;" on "Support". 1 of 2 passed (50%, needs 80%). ${url}`,
      data: { id: run.id, status: "failed", suite_id: suiteId, pass_rate: 50, labels: { branch: "main" }, url },
    });
  });

  it("hears only of the events, suites and triggers that it chose, in its own workspace", async () => {
    const api = await server.workspace();
    const [mine, other] = [await addSuite(api), await addSuite(api)];
    const events = ["RUN_FINISHED"];
    const listening = [
      await addWebhook(api, { events }),
      await addWebhook(api, { events, suiteIds: [mine.suiteId], triggers: ["MANUAL"] }),
    ];
    const deaf = [
      await addWebhook(api, { events: ["RUN_FAILED"] }),
      await addWebhook(api, { events, suiteIds: [other.suiteId] }),
      await addWebhook(api, { events, triggers: ["SCHEDULE"] }),
      await addWebhook(api, { events, enabled: false }),
      await addWebhook(await server.workspace(), { events }),
    ];

    await runToEnd(api, { suiteId: mine.suiteId });

    for (const hook of listening) expect(await hook.log()).toMatchObject([{ event: "RUN_FINISHED" }]);
    for (const hook of deaf) expect(await hook.log()).toEqual([]);
  });

  it("for one suite hears nothing of runs outside any suite", async () => {
    const api = await server.workspace();
    const { suiteId, targetId } = await addSuite(api);
    const hook = await addWebhook(api, { events: ["RUN_FINISHED"], suiteIds: [suiteId] });
    await addCases(api, { targetId });

    await runToEnd(api, { targetId });

    expect(await hook.log()).toEqual([]);
  });

  it("is told what a canary decided, and whether the version went live", async () => {
    const api = await server.workspace();
    const hook = await addWebhook(api, { triggers: ["SCHEDULE"] });
    const { targetId } = await addSuite(api, { canaryEnabled: true });

    await update(api, "Agent", targetId, { instructions: "Second" });

    await eventually(() => hook.requests.length).toBe(1);
    expect(hook.requests[0].body).toMatchObject({
      type: "canary.decided",
      text: expect.stringMatching(/^Canary passed: version 2 of "Support" in "Quality"\..* It is live\./),
      data: { status: "passed", baseline: { pass_rate: 100 }, candidate: { status: "accepted", is_live: true } },
    });
  });

  it("can be sent a pending delivery again at once, which names its run and keeps its next attempt", async () => {
    const api = await server.workspace();
    const hook = await addWebhook(api, {}, () => ({ status: 403 }));
    const run = await runToEnd(api, { suiteId: (await addSuite(api, {}, FAILING)).suiteId });
    const [{ id }] = await hook.log();
    await eventually(async () => (await hurry(id).then(hook.log))[0].attempts.length).toBeGreaterThan(2);
    const retry = () => command(api, "retryWebhookDelivery", id, "{ status runId nextAttemptAt }");

    const [first, second] = [await retry(), await retry()];
    expect(second).toMatchObject({ status: "PENDING", runId: run.id });
    expect(Math.abs(Date.parse(second.nextAttemptAt) - Date.parse(first.nextAttemptAt))).toBeLessThan(10_000);
    const sent = hook.requests.length;
    await eventually(() => hurry(id).then(() => hook.requests.length)).toBeGreaterThan(sent);
    hook.script(() => "Thanks");
    expect(await retry()).toMatchObject({ status: "DELIVERED", nextAttemptAt: null });
  });

  it("is tried again under the same id until it accepts", async () => {
    const api = await server.workspace();
    const hook = await addWebhook(api, {}, inTurn<object>({ status: 500, body: `Cannot POST ${PATH}` }, reset, {}));
    await runToEnd(api, { suiteId: (await addSuite(api, {}, FAILING)).suiteId });
    const [{ id }] = await hook.log();

    await eventually(() => hurry(id).then(hook.log)).toMatchObject([{ status: "DELIVERED", nextAttemptAt: null }]);

    expect(hook.requests.map(({ headers }) => headers["webhook-id"])).toEqual([id, id, id]);
    expect((await hook.log())[0].attempts).toEqual([
      { statusCode: 500, error: "The receiver answered 500: Cannot POST [redacted]" },
      { statusCode: null, error: expect.stringMatching(/^No reply: the connection was/) },
      { statusCode: 200, error: null },
    ]);
  });

  it("is given up on after eight attempts, and can then be retried by hand", async () => {
    const api = await server.workspace();
    const hook = await addWebhook(api, {}, () => ({ status: 503 }));
    await runToEnd(api, { suiteId: (await addSuite(api, {}, FAILING)).suiteId });
    const [{ id }] = await hook.log();
    await eventually(() => hurry(id).then(hook.log)).toMatchObject([{ status: "FAILED" }]);
    expect(hook.requests).toHaveLength(8);

    hook.script(() => "ok");

    expect(await command(api, "retryWebhookDelivery", id, "{ status }")).toEqual({ status: "DELIVERED" });
  });

  it("is sent what happened while no worker was running", async () => {
    const front = await startServer({}, { worker: false });
    onTestFinished(front.stop);
    const api = await front.workspace();
    const hook = await addWebhook(api, { events: ["RUN_FINISHED"] });
    await command(api, "cancelRun", await startRun(api, { suiteId: (await addSuite(api)).suiteId }));
    expect(await hook.log()).toMatchObject([{ status: "PENDING", attempts: [] }]);

    onTestFinished((await startServer(front.settings, { api: false })).stop);

    await eventually(() => hook.requests).toMatchObject([{ body: { data: { status: "cancelled" } } }]);
  });

  it("can be tested, which follows no redirect", async () => {
    const api = await server.workspace();
    const hook = await addWebhook(api, {}, inTurn<object>({ status: 307, headers: { location: "/elsewhere" } }, {}));

    const first = await command(api, "testWebhook", hook.id, DELIVERY);
    const second = await command(api, "testWebhook", hook.id, DELIVERY);

    expect(first).toMatchObject({ status: "FAILED", nextAttemptAt: null, attempts: [{ statusCode: 307 }] });
    expect(second).toMatchObject({ event: "TEST", status: "DELIVERED" });
    expect(hook.requests.map(({ path }) => path)).toEqual([PATH, PATH]);
  });

  it("does not reach a private address unless the server allows those", async () => {
    const strict = await startServer({ PROOFRUN_ALLOW_PRIVATE_URLS: "false" }, { worker: false });
    onTestFinished(strict.stop);
    const hook = await addWebhook(strict.admin);

    const { attempts } = await command(strict.admin, "testWebhook", hook.id, DELIVERY);

    expect(attempts[0].error).toMatch(/loopback or private address/);
    expect(hook.requests).toEqual([]);
  });

  it("keeps its URL and secret encrypted, through an update, until the secret is rotated", async () => {
    const api = await server.workspace();
    const hook = await addWebhook(api);
    await update(api, "Webhook", hook.id, { name: "Renamed" });
    await command(api, "testWebhook", hook.id);

    const { secret, webhook } = await command(api, "rotateWebhookSecret", hook.id, "{ secret webhook { origin } }");
    await command(api, "testWebhook", hook.id);

    const verify = (key: string, { text, headers }) => new Webhook(key).verify(text, headers);
    expect(verify(hook.secret, hook.requests[0])).toMatchObject({ type: "webhook.test" });
    expect(verify(secret, hook.requests[1])).toMatchObject({ type: "webhook.test" });
    expect(() => verify(hook.secret, hook.requests[1])).toThrow(/signature/);
    expect(webhook.origin).toBe(hook.url);
    const stored = JSON.stringify(await server.app.prisma.webhook.findUnique({ where: { id: hook.id } }));
    expect(stored).not.toMatch(/whsec_|private-part/);
  });

  it.each([
    [{ url: "ftp://127.0.0.1/" }, "url"],
    [{ events: [] }, "events"],
    [{ events: ["TEST"] }, "events.0"],
    [{ suiteIds: ["unknown"] }, "suiteIds.0"],
  ])("is refused with %j", async (fields, field) => {
    const input = { name: "Alerts", url: server.url, ...fields };
    expect(await server.admin.refusal(CREATE, { input })).toMatchObject({ code: "BAD_USER_INPUT", field });
  });

  it("is unknown in another workspace, and cannot be changed with webhook:read", async () => {
    const api = await server.workspace();
    const { id } = await addWebhook(api);
    const remove = `mutation { deleteWebhook(id: "${id}") }`;

    expect(await (await server.workspace()).refusal(remove)).toMatchObject({ code: "NOT_FOUND" });
    expect(await (await api.withScopes(["webhook:read"])).refusal(remove)).toMatchObject({ code: "FORBIDDEN" });
    await api.graphql(remove);
    expect(await api.graphql("{ webhooks { nodes { id } } }")).toEqual({ webhooks: { nodes: [] } });
  });
});
