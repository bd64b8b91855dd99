import path from "node:path";
import { describe, expect, it } from "vitest";
import type { Api } from "../../support/api.ts";
import { addCases, addHttpAgent, create, runToEnd } from "../../support/arrange.ts";
import { exchange, needlessRefund, sendSpans } from "../../support/otlp.ts";
import { invite, joined } from "../../support/people.ts";
import { runProofrun, temporaryFolder } from "../../support/process.ts";
import { scriptedAgent } from "../../support/scripted-runs.ts";
import { serverForFile } from "../../support/server.ts";

const server = await serverForFile();

const LABEL = "mutation ($input: ReviewQueueItemInput!) { reviewQueueItem(input: $input) { id judgePassed reasons } }";
const CREATE = "mutation ($input: CreateReviewQueueInput!) { createReviewQueue(input: $input) { id } }";

const read = async (api: Api, id: string, fields: string) =>
  (await api.graphql(`{ reviewQueue(id: "${id}") { ${fields} } }`)).reviewQueue;
const next = async (api: Api, id: string, args = "") =>
  (await read(api, id, `next${args} { id transcript { kind content } }`)).next;
const label = async (api: Api, itemId: string, passed: boolean) =>
  (await api.graphql(LABEL, { input: { itemId, passed } })).reviewQueueItem;

/** Labels a whole queue by each item's first question, and gives what was revealed of each. */
async function labelAll(api: Api, id: string, isGood: (question: string) => boolean) {
  const revealed = {};
  for (let item = await next(api, id); item; item = await next(api, id)) {
    const question = item.transcript[0].content;
    revealed[question] = await label(api, item.id, isGood(question));
  }
  return revealed;
}

/** A queue of case a, which passed, and b and c, which failed. */
async function queued() {
  const admin = await server.workspace();
  const run = await (await scriptedAgent(admin, [..."abcd"])).run({ a: "PP", b: "FF", c: "FF" });
  return { admin, run, id: await create(admin, "ReviewQueue", { name: "Sample", runId: run.id }) };
}

describe("a review queue", () => {
  it("tells a reviewer Proofrun's verdict only after theirs, and nobody else's at all", async () => {
    const { admin, run, id } = await queued();
    const [first, second] = await Promise.all([joined(admin, "REVIEWER"), joined(admin, "REVIEWER")]);
    await invite(admin, "idle@example.com", "REVIEWER");

    const revealed = await labelAll(first, id, () => true);

    expect(revealed).toMatchObject({
      a: { judgePassed: true },
      b: { judgePassed: false, reasons: [expect.stringMatching(/^Contains: /)] },
    });
    expect(await second.graphql("{ reviews { nodes { id } } judgeAgreement { kappa } }")).toEqual({
      reviews: { nodes: [] },
      judgeAgreement: [],
    });
    expect(await read(second, id, "size reviewedByMe agreement { kappa }")).toEqual({
      size: 3,
      reviewedByMe: 0,
      agreement: null,
    });
    expect((await second.refusal(`{ run(id: "${run.id}") { status } }`)).message).toBe(
      "Your role, reviewer, lacks the scope run:read.",
    );

    await label(second, (await next(second, id)).id, false);
    expect(await read(admin, id, "progress { author reviewed } agreement { reviewCount }")).toEqual({
      progress: [
        { author: "Sam", reviewed: 3 },
        { author: "Sam", reviewed: 1 },
        { author: "idle@example.com", reviewed: 0 },
      ],
      agreement: { reviewCount: 4 },
    });
  });

  it("comes back to an item that was skipped, or whose label was undone", async () => {
    const { admin, id } = await queued();
    const skipped = await next(admin, id);
    const second = await next(admin, id, `(after: "${skipped.id}")`);
    const mistake = await label(admin, second.id, true);
    const third = await next(admin, id, `(after: "${second.id}")`);
    expect(await next(admin, id, `(after: "${third.id}")`)).toEqual(skipped);

    await admin.graphql(`mutation { undoReview(id: "${mistake.id}") }`);

    expect(await next(admin, id, `(from: "${second.id}")`)).toEqual(second);
    expect(new Set([skipped.id, second.id, third.id]).size).toBe(3);
  });

  it("measures agreement by the first verdict, even if its author changes it on seeing Proofrun's", async () => {
    const { admin, id } = await queued();
    const item = await next(admin, id);
    const undo = (review: { id: string }) => admin.graphql(`mutation { undoReview(id: "${review.id}") }`);
    const blind = await label(admin, item.id, item.transcript[0].content !== "a");
    await undo(blind);
    await undo(await label(admin, item.id, blind.judgePassed));
    expect(await read(admin, id, "reviewedByMe")).toEqual({ reviewedByMe: 0 });

    await label(admin, item.id, blind.judgePassed);

    expect(await read(admin, id, "reviewedByMe agreement { reviewCount agreement { value } }")).toEqual({
      reviewedByMe: 1,
      agreement: { reviewCount: 1, agreement: { value: 0 } },
    });
    expect((await admin.graphql("{ reviews { nodes { isBlind isCurrent agrees } } }")).reviews.nodes).toEqual([
      { isBlind: false, isCurrent: true, agrees: true },
      { isBlind: true, isCurrent: false, agrees: false },
    ]);
  });

  it("draws from traces, whose labels go when they do and are exported only with the right to read them", async () => {
    const admin = await server.workspace();
    await sendSpans(admin, [...needlessRefund({ "user.id": "kim" }), exchange("Hello", "Hi.")]);
    await sendSpans(admin, [exchange("Another app's", "Hi.")], "other");
    const id = await create(admin, "ReviewQueue", { name: "Live", service: "shop" });
    const withoutTraces = await admin.withScopes(["review:write", "run:read"]);

    const revealed = await labelAll(await admin.withScopes(["review:write"]), id, (question) => question === "Hello");

    expect(Object.keys(revealed).sort()).toEqual(["Hello", "Where is order 7?"]);
    expect((await admin.graphql("{ reviews { nodes { caseRun { id } } } }")).reviews.nodes).toEqual([]);
    const EXPORT = `{ exportReviews(queueId: "${id}", format: JSON) { text } }`;
    const rows = JSON.parse((await admin.graphql(EXPORT)).exportReviews.text);
    expect(rows.find(({ label }) => label === "fail").proofrunSample.toolCalls).toMatchObject([
      { name: "find_order" },
      { name: "issue_refund" },
    ]);
    expect((await withoutTraces.refusal(EXPORT)).message).toMatch(/trace:read/);
    expect((await withoutTraces.refusal(CREATE, { input: { name: "Mine", service: "shop" } })).message).toMatch(
      /trace:read/,
    );

    await admin.graphql('mutation { deleteTraces(userId: "kim") }');
    expect(await read(admin, id, "size progress { reviewed }")).toEqual({ size: 1, progress: [{ reviewed: 1 }] });
  });

  it("is refused with no source, with two, or with nothing to draw", async () => {
    const admin = await server.workspace();
    const refusal = async (source: object) =>
      (await admin.refusal(CREATE, { input: { name: "Sample", ...source } })).message;
    expect(await refusal({})).toMatch(/Name one run, one service or one monitor/);
    expect(await refusal({ service: "shop", runId: crypto.randomUUID() })).toMatch(/Name one run/);
    expect(await refusal({ service: "shop" })).toMatch(/No trace of this service/);
  });
});

it("two tokens with one name are two reviewers, and each can change or undo only its own verdict", async () => {
  const { admin, run } = await queued();
  const [one, other] = await Promise.all([0, 1].map(() => admin.withScopes(["review:write", "run:read"], "Sam")));
  const review = (api: Api, passed: boolean) => create(api, "Review", { caseRunId: run.caseRuns[0].id, passed });
  const disagreements = async () =>
    (await admin.graphql("{ reviews(agrees: false, current: true) { nodes { id } } }")).reviews.nodes;
  const overruling = await review(one, false);
  await Promise.all([review(other, true), review(other, true)]);
  expect(await disagreements()).toEqual([{ id: overruling }]);
  expect((await admin.graphql("{ judgeAgreement { reviewCount } }")).judgeAgreement).toEqual([{ reviewCount: 2 }]);

  const UNDO = `mutation { undoReview(id: "${await review(one, true)}") }`;
  expect(await disagreements()).toEqual([]);
  expect((await other.refusal(UNDO)).code).toBe("FORBIDDEN");
  await one.graphql(UNDO);
  expect(await disagreements()).toEqual([{ id: overruling }]);

  const MINE = `{ run(id: "${run.id}") { caseRuns(reviewedByMe: true) { totalCount } } }`;
  expect([await one.graphql(MINE), await admin.graphql(MINE)].map(({ run }) => run.caseRuns.totalCount)).toEqual([
    1, 0,
  ]);
});

it("labels go into exports, and calibrate a metric straight from the server or from the file", async () => {
  const admin = await server.workspace();
  const agent = await addHttpAgent(admin, ({ body }) => (body.input === "wrong" ? "No, =1+1" : "OK"));
  const conversation = { input: "", turns: [{ input: "talk" }, { input: "more" }] };
  await addCases(admin, { targetId: agent.id }, [
    { input: "right" },
    { input: "wrong" },
    { input: "split" },
    conversation,
  ]);
  const run = await runToEnd(admin, { targetId: agent.id });
  const id = await create(admin, "ReviewQueue", { name: "Sample", runId: run.id });
  await labelAll(admin, id, (question) => question !== "wrong");
  await create(await admin.withScopes(["review:write", "run:read"]), "Review", {
    caseRunId: run.caseRuns[2].id,
    passed: false,
  });

  const settings = { PROOFRUN_URL: server.url, PROOFRUN_TOKEN: admin.token };
  const calibrate = (...source: string[]) =>
    runProofrun(["metric", "calibrate", ...source, "--metric", "Contains", "--json"], settings);
  const file = path.join(temporaryFolder(), "labels.csv");
  const [direct] = await Promise.all([
    calibrate("--queue", id),
    runProofrun(["export", file, "--reviews", "--run", run.id], settings),
  ]);

  const figures = { total: 4, scored: 4, accuracy: 0.75, falsePasses: 1, falseFails: 0 };
  expect(JSON.parse(direct.stdout)).toMatchObject(figures);
  expect(JSON.parse((await calibrate(file)).stdout)).toMatchObject(figures);
  const resultsFor = async (api: Api) =>
    JSON.parse((await api.graphql(`{ exportResults(runId: "${run.id}", format: JSON) { text } }`)).exportResults.text);
  expect((await resultsFor(admin))[2].reviews).toMatchObject([
    { author: "owner", verdict: "pass" },
    { verdict: "fail" },
  ]);
  expect((await resultsFor(await admin.withScopes(["run:read"])))[2]).not.toHaveProperty("reviews");
});
