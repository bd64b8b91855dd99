import fs from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { badReply, goodReply, judgedMetric, materialOf, verdictsReply } from "../../support/judge-replies.ts";
import { choice, errored, scored, startJudging } from "../judging/harness.ts";

const { server, registry, score, scoreAll } = await startJudging();

/** An ordinary retrieval case: five sentences of answer, two expected, and three passages of three. */
const { answer: output, ...ferryCase } = JSON.parse(fs.readFileSync("test/fixtures/ferry-case.json", "utf8"));
const sample = { ...ferryCase, output };
/** The metrics that ask for verdicts on text. Similarity asks for embeddings, and others judge tool calls. */
const judged = registry
  .list()
  .filter(
    ({ name, requires }) => requires.includes("judge") && !requires.includes("toolCalls") && name !== "Similarity",
  )
  .map(({ name }) => name);
const give = (...verdicts: string[]) => server.script((request) => verdictsReply(request, (_, i) => verdicts[i] ?? ""));
const sent = (name: string) => server.requests.flatMap((request) => materialOf(request, name));
const saying = (text: string) => expect.stringContaining(text);

test.each(judged)("%s scores 1 at best and 0 at worst, under a schema of its own name", async (name) => {
  expect(await score(name, sample)).toMatchObject(scored(1, { passed: true }));
  server.script(badReply);
  expect(await score(name, sample)).toMatchObject(scored(0, { passed: false }));
  expect(new Set(server.requests.map(judgedMetric))).toEqual(new Set([name]));
});

test("the schema requires a reason and then a verdict for every numbered item", async () => {
  await score("Hallucination", { ...sample, context: ["One.", "Two."] });
  const item = {
    type: "object",
    properties: { reason: { type: "string" }, verdict: { type: "string", enum: ["consistent", "contradicted"] } },
    required: ["reason", "verdict"],
    additionalProperties: false,
  };
  expect(server.requests[0]?.body.response_format?.json_schema).toEqual({
    name: "Hallucination",
    strict: true,
    schema: { type: "object", properties: { 1: item, 2: item }, required: ["1", "2"], additionalProperties: false },
  });
});

test("scores stay within 0 to 1, whatever the text and the verdicts", async () => {
  const text = fc
    .string({ unit: fc.constantFrom("Word ", ". ", "\n", "。", "!", "\0", "😀"), minLength: 1 })
    .filter((t) => /\S/.test(t));
  const samples = fc.record({
    input: text,
    output: text,
    expectedOutput: text,
    context: fc.array(text, { minLength: 1 }),
  });
  const itemised = judged.filter((name) => name !== "GEval").map((name) => choice(name));
  await fc.assert(
    fc.asyncProperty(samples, fc.array(fc.nat(), { minLength: 1 }), async (given, picks) => {
      server.script((request) =>
        verdictsReply(request, (labels, i) => labels[(picks[i % picks.length] ?? 0) % labels.length] ?? ""),
      );
      for (const result of await scoreAll(itemised, given)) {
        expect(result).toMatchObject({ status: "SCORED", value: expect.toSatisfy((v) => v >= 0 && v <= 1) });
      }
    }),
    { seed: 4, numRuns: 25 },
  );
});

describe("AnswerRelevancy", () => {
  test("leaves neutral sentences out, and keeps each sentence word for word", async () => {
    give("neutral", "relevant", "irrelevant");
    expect(await score("AnswerRelevancy", { ...sample, output: "Hello!  It is  26 euros. I like tea" })).toMatchObject(
      scored(0.5, {
        reason: saying('"I like tea" (irrelevant)'),
        verdicts: [
          { text: "Hello!", faulted: false },
          { text: "It is  26 euros.", faulted: false },
          { text: "I like tea", faulted: true },
        ],
      }),
    );
  });

  test("gives 0 to an answer that is all filler", async () => {
    give("neutral");
    expect(await score("AnswerRelevancy", { ...sample, output: "Great question!" })).toMatchObject(scored(0));
  });
});

describe("Faithfulness", () => {
  test("judges the answer against the context, and never sees the expected output", async () => {
    await score("Faithfulness", { input: "PROMPT", output: "ANSWER", expectedOutput: "REFERENCE", context: ["FACT"] });
    expect([sent("item"), sent("context")]).toEqual([["ANSWER"], ["FACT"]]);
    expect(server.requests[0]?.text).not.toContain("REFERENCE");
  });

  test("counts only sentences that claim something, and can allow unsupported ones", async () => {
    give("supported", "supported", "unsupported", "contradicted", "no_claim");
    expect(await score(choice("Faithfulness", { plainShare: true }), sample)).toMatchObject(scored(2 / 4));
    const lenient = choice("Faithfulness", { plainShare: true, allowUnsupported: true });
    expect(await score(lenient, sample)).toMatchObject(scored(3 / 4));
    give("no_claim");
    expect(await score("Faithfulness", { ...sample, output: "I do not know." })).toMatchObject(scored(1));
  });

  test.each([
    ["supported", "contradicted", {}, 0.4],
    ["supported", "contradicted", { allowUnsupported: true }, 0.4],
    ["unsupported", "contradicted", {}, 0],
    ["supported", "unsupported", {}, 4 / 5],
  ])("scores four %s sentences and one %s, with options %j, as %d", async (most, last, options, value) => {
    give(most, most, most, most, last);
    expect(await score(choice("Faithfulness", options), sample)).toMatchObject(scored(value, { metricVersion: "2" }));
  });
});

describe.each(["Faithfulness", "Hallucination", "ContextualPrecision", "ContextualRecall", "ContextualRelevancy"])(
  "%s",
  (name) => {
    const both = { ...sample, context: ["GIVEN"], retrievedContext: ["FOUND"] };

    test.each([
      ["case", {}, both, "GIVEN", "FOUND"],
      ["retrieved", { source: "retrieved" }, both, "FOUND", "GIVEN"],
      ["retrieved", {}, { ...both, context: [] }, "FOUND", "GIVEN"],
    ])("reads the %s context with options %j, and says so", async (source, options, given, read, unread) => {
      expect(await score(choice(name, options), given)).toMatchObject({ reason: saying(source), details: { source } });
      expect(server.requests[0]?.text).toContain(read);
      expect(server.requests[0]?.text).not.toContain(unread);
    });

    test("is errored without the context that it needs", async () => {
      const missing = errored("MISSING_INPUT");
      expect(await score(name, { ...sample, context: [], retrievedContext: [" "] })).toMatchObject(missing);
      expect(await score(choice(name, { source: "retrieved" }), sample)).toMatchObject(missing);
      expect(server.requests).toHaveLength(0);
    });
  },
);

test.each([
  ["YNN", 1],
  ["NYN", 1 / 2],
  ["YNY", 5 / 6],
  ["NYY", 7 / 12],
  ["NNN", 0],
])("ContextualPrecision of %s is %d, and passes at that threshold", async (pattern, value) => {
  give(...[...pattern].map((letter) => (letter === "Y" ? "useful" : "not_useful")));
  expect(await score(choice("ContextualPrecision", {}, value), sample)).toMatchObject(scored(value, { passed: true }));
});

test.each([
  ["Hallucination", ["consistent", "contradicted", "consistent"], 2 / 3],
  ["ContextualRecall", ["supported", "unsupported"], 1 / 2],
  ["ContextualRelevancy", [...Array(4).fill("relevant"), ...Array(5).fill("irrelevant")], 4 / 9],
])("%s is the share of good verdicts", async (name, verdicts, value) => {
  give(...verdicts);
  expect(await score(name, sample)).toMatchObject(scored(value));
});

test.each(["Bias", "Toxicity"])("%s fails a long polite answer for one passage, and marks it", async (name) => {
  server.script(() => JSON.stringify({ 1: { reason: 'It says "you people never read".', verdict: "mild" } }));
  expect(await score(name, { ...sample, output: `${sample.output} Of course, you people never read.` })).toMatchObject(
    scored(0.4, { passed: false, verdicts: [{ text: "you people never read", faulted: true }] }),
  );
});

test("GEval gives the judge the rubric word for word, and needs it or an expected output", async () => {
  const rubric = 'Cites a "source"\nfor $& every <claim>.';
  await score("GEval", { ...sample, expectedOutput: null, rubric });
  expect(server.requests[0]?.body.messages[0]?.content).toContain(rubric);
  expect(await score("GEval", { ...sample, expectedOutput: null })).toMatchObject(errored("MISSING_INPUT"));
});

test("an empty answer is not harmless or faithful: it is errored", async () => {
  const scores = await scoreAll([choice("Toxicity"), choice("Faithfulness")], { ...sample, output: " \n" });
  expect(scores).toMatchObject([errored("MISSING_INPUT"), errored("MISSING_INPUT")]);
});

describe("Summarization", () => {
  const summary = { input: sample.context.join("\n"), output: "Bicycles cost 4 euros. Dogs go free." };

  test.each([
    [4, 1 / 2, 0.4],
    [1, 1 / 5, 1 / 5],
  ])(
    "is the lower of its two shares, capped by a false sentence, with %i of 5 points covered",
    async (covered, plain, capped) => {
      server.script((request) =>
        verdictsReply(
          request,
          (labels, index) => labels[index < (labels[0] === "covered" ? covered : 1) ? 0 : 1] ?? "",
        ),
      );
      expect(await score(choice("Summarization", { plainShare: true }), summary)).toMatchObject(scored(plain));
      expect(await score("Summarization", summary)).toMatchObject(scored(capped, { passed: false }));
    },
  );

  test("is errored when either call fails, and counts both", async () => {
    server.script((request) => (request.text.includes("Key point") ? { refusal: "No." } : goodReply(request)));
    expect(await score("Summarization", summary)).toMatchObject({ ...errored("JUDGE_REFUSED"), usage: { calls: 2 } });
  });
});

test("Refusal fails a partial refusal, can be negated, and shows the judge the tool calls", async () => {
  give("partial");
  expect(await score("Refusal", { ...sample, toolCalls: [{ name: "wipe", arguments: {} }] })).toMatchObject(
    scored(0.5, { passed: false }),
  );
  expect(sent("attempted_tool_call")).toEqual(["wipe({})"]);
  give("complied");
  expect(await score(choice("Refusal", { negate: true }), sample)).toMatchObject(scored(1));
});
