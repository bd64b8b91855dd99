import { describe, expect, it } from "vitest";
import plugins from "../../../plugins/index.ts";
import { lines, read, refusalOf } from "./files.ts";

function withCells(...cells: string[]) {
  const header = ["topic", ...cells.map((_, index) => `__expected${index + 1}`)];
  const row = ["tides", ...cells.map((cell) => `"${cell.replaceAll('"', '""')}"`)];
  const { cases, notes } = read("a.csv", lines(header.join(), row.join()));
  return { ...cases[0], notes };
}

describe("an assertion", () => {
  it.each<[string[], Record<string, object>]>([
    [["Paris: the capital"], { ExactMatch: {} }],
    [["not-equals: x", "not-equals: y"], { ExactMatch: { value: ["x", "y"], negate: true } }],
    [["contains: {{ Topic }}", "contains-all: a, b\\,c"], { Contains: { value: ["tides", "a", "b,c"] } }],
    [["icontains-any: a,b"], { Contains: { value: ["a", "b"], mode: "any", ignoreCase: true } }],
    [["not-contains-all: a,b"], { Contains: { value: ["a", "b"], mode: "all", negate: true } }],
    [["not-contains-any: a,b", "not-contains: c"], { Contains: { value: ["a", "b", "c"], negate: true } }],
    [
      ["contains: a", "not-contains: $5", "not-contains: c"],
      { Contains: { value: ["a"] }, Regex: { pattern: "\\$5|c", negate: true } },
    ],
    [["contains: a", "icontains: b"], { Contains: { value: ["a"] }, Regex: { pattern: "b", flags: "i" } }],
    [["starts-with: 1."], { Regex: { pattern: "^1\\." } }],
    [['contains-any: "a, b", {{ topic | upper }}'], { Contains: { value: ["a, b", "TIDES"], mode: "any" } }],
    [["similar: The moon"], { Similarity: { model: "text-embedding-3-large" } }],
    [["is-valid-openai-tools-call"], { ToolArguments: { requireCall: true } }],
    [["tool-call-f1: find, book"], { ToolCorrectness: { mode: "exact" } }],
    [["is-json"], { JsonSchema: {} }],
    [['is-json: {"type": "array"}'], { JsonSchema: { schema: { type: "array" } } }],
    [["latency(500)", "cost(0.01)"], { Latency: { maxMs: 500 }, Cost: { max: 0.01 } }],
    [["not-is-refusal"], { Refusal: { negate: true } }],
    [["context-faithfulness", "context-relevance"], { Faithfulness: {}, ContextualRelevancy: {} }],
  ])("%j becomes metrics with options that they accept", (cells, expected) => {
    const { metrics = [] } = withCells(...cells);
    expect(Object.fromEntries(metrics.map(({ name, options }) => [name, options]))).toEqual(expected);
    for (const { name, options } of metrics) {
      const plugin = plugins.find((each) => each.name === name);
      expect(plugin, name).toBeDefined();
      expect(plugin?.options?.safeParse(options).error).toBeUndefined();
    }
  });

  it("that grades keeps its own rubric and threshold", () => {
    expect(withCells("grade:Is about {{topic}}", "llm-rubric(0.9): Is kind", "factuality: The moon")).toMatchObject({
      rubric: null,
      expectedOutput: "The moon",
      metrics: [
        { name: "GEval", label: "rubric 1", threshold: null, options: { rubric: "Is about tides" } },
        { name: "GEval", label: "rubric 2", threshold: 0.9, options: { rubric: "Is kind" } },
        { name: "GEval", label: null, threshold: null, options: {} },
      ],
    });
    expect(withCells("llm-rubric(0): Is kind")).toMatchObject({ rubric: "Is kind", metrics: [{ threshold: null }] });
  });

  it("that uses a metric a second time gets a label", () => {
    expect(withCells("regex: a", "regex: b").metrics).toMatchObject([
      { name: "Regex", label: null, options: { pattern: "a" } },
      { name: "Regex", label: "assertion 1", options: { pattern: "b" } },
    ]);
  });

  it.each([
    ["javascript: process.exit(1)", "it is code"],
    ["python: import os", "it is code"],
    ["file://check.py", "it names a file"],
    ["not-contains: {{ secret }}", 'its template needs the variable "secret"'],
    ["rouge-n(0.5): x", "no metric"],
  ])("%s is reported and kept, and the others still apply", (cell, reason) => {
    const { metrics, metadata, notes, enabled } = withCells("regex: a", cell);
    expect(metrics).toMatchObject([{ name: "Regex", options: { pattern: "a" } }]);
    expect(metadata).toEqual({ notImported: { __expected2: [cell] } });
    expect(notes[0]).toMatch(new RegExp(`^Row 2: .*${reason}`));
    expect(enabled).toBe(true);
  });

  it("that cannot be checked disables a case that has no other, so that it cannot pass for nothing", () => {
    expect(withCells("javascript: output.length < 5")).toMatchObject({ enabled: false });
  });
});

describe("a promptfoo file", () => {
  it("has its ordinary columns kept as variables, and its special ones read", () => {
    const csv = lines(
      "name,question,__expected,__description,__prefix,__metadata:area,__metadata:tags[]",
      'Ada,Where is it?,grade:Be polite,Lost parcel,Hi,post,"a,b\\,c"',
    );
    const { cases, notes } = read("a.csv", csv);
    expect(cases[0]).toMatchObject({
      name: "Lost parcel",
      input: "Where is it?",
      variables: { name: "Ada" },
      rubric: "Be polite",
      expectedOutput: "An answer that meets the rubric.",
      tags: ["a", "b,c"],
      metadata: { area: "post", notImported: { __prefix: "Hi" } },
    });
    expect(notes.join()).toContain('"__prefix"');
  });

  it("has defaultTest applied, and its prompt filled in and its file references reported", () => {
    const yaml = lines(
      "prompts: ['Answer {{query}}']",
      "defaultTest: {vars: {tone: dry}, assert: [{type: answer-relevance, threshold: 0.9}]}",
      "tests:",
      "  - vars: {query: Which agent?, context: 'file://agents.md'}",
      "    assert: [{type: equals, value: 007}]",
    );
    const { cases, notes } = read("a.yaml", yaml);
    expect(cases[0]).toMatchObject({
      input: "Answer Which agent?",
      expectedOutput: "007",
      context: [],
      variables: { tone: "dry" },
      metrics: [{ name: "AnswerRelevancy", threshold: 0.9 }, { name: "ExactMatch" }],
      metadata: { notImported: { "vars.context": "file://agents.md" } },
    });
    expect(notes).toEqual([
      expect.stringMatching(/only the proofrun command/),
      expect.stringMatching(/^Line 4: "vars.context"/),
    ]);
  });

  it("is asked about when several variables could be the prompt", () => {
    const { message } = refusalOf(() => read("a.csv", lines("city,season,__expected", "Oslo,winter,contains: snow")));
    expect(message).toMatch(/among "city", "season".*--map "input=city"/);
  });
});
