import fc from "fast-check";
import readXlsx from "read-excel-file/node";
import { describe, expect, it } from "vitest";
import { type TestCaseFields, testCaseInput } from "../../../server/domain/catalog/content/input.ts";
import { FILE_FORMATS } from "../../../server/domain/files/case-files/formats/file-formats.ts";
import { readRecords } from "../../../server/domain/files/case-files/formats/records.ts";
import type { CaseResult } from "../../../server/domain/files/case-files/write-results.ts";
import { NO_USAGE } from "../../../server/platform/core/usage.ts";
import { read, refusalOf } from "./files.ts";
import { writeCases, writeResults } from "./written.ts";

const AWKWARD = [
  ..."=+-@'\",;|\\[]{}<>&#:*\t\r\n \u0001\u001b\u007f\u0085\u00a0\u2028\ufeff\uffff",
  ...[
    "\r\n",
    "007",
    "1.10",
    "null",
    "no",
    "<<",
    "__proto__",
    "_x000D_",
    "_x005F_",
    "_x0041",
    "&amp;",
    "e\u0301",
    "👩‍🚀",
  ],
  ...["['a']", '[{"role":"user","content":"x"}]', "file://a", "question", "some words ", "<![CDATA[", "---"],
];
const text = fc.string({ unit: fc.constantFrom(...AWKWARD), maxLength: 8 });
const filled = text.filter((value) => /\S/.test(value));
const json = fc.oneof(text, fc.double({ noNaN: true, noDefaultInfinity: true }), fc.boolean(), fc.constant(null));
const object = fc.dictionary(text, fc.oneof(json, fc.array(json, { maxLength: 2 })), { maxKeys: 2 });
const some = <T>(item: fc.Arbitrary<T>) => fc.array(item, { maxLength: 3 });

const testCase = fc
  .record({
    key: filled,
    name: filled,
    input: filled,
    history: some(fc.record({ role: fc.constantFrom("system", "user", "assistant"), content: text })),
    variables: object,
    toolResults: object,
    expectedOutput: text,
    context: some(filled),
    rubric: text,
    expectedToolCalls: some(fc.record({ name: filled, arguments: fc.option(object) })),
    expectedStatus: fc.option(fc.integer({ min: 100, max: 599 })),
    metrics: some(
      fc.record({
        name: filled,
        label: fc.constantFrom(null, "Tone: warm"),
        threshold: fc.constantFrom(null, 0, 0.7),
        options: object,
      }),
    ),
    mustPass: fc.boolean(),
    judgeModelId: fc.option(fc.uuid()),
    tags: some(filled),
    metadata: object,
    enabled: fc.boolean(),
  })
  .map((fields) => testCaseInput.parse(JSON.parse(JSON.stringify(fields))));

const asStored = { defaultMetrics: [], expectedOutputRequired: false };
const one = (fields: object): TestCaseFields => testCaseInput.parse({ key: "k", name: "n", input: "i", ...fields });

describe.each(FILE_FORMATS)("cases exported as %s", (format) => {
  it("come back exactly", () => {
    const cases = fc.uniqueArray(testCase, { minLength: 1, maxLength: 4, selector: ({ key }) => key });
    const property = fc.property(cases, (written) => {
      const { fileName, bytes } = writeCases("cases", format, written);
      expect(JSON.stringify(read(fileName, bytes, asStored).cases)).toBe(JSON.stringify(written));
    });
    fc.assert(property, { seed: 6, numRuns: 60 });
  });

  it("keep their context items apart, whatever is in them", () => {
    const context = ["one\ntwo", "a | b", "c; d"];
    const { fileName, bytes } = writeCases("cases", format, [one({ context })]);
    expect(read(fileName, bytes).cases[0]?.context).toEqual(context);
  });
});

const FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "=a\nb"];

const result = (output: string): CaseResult => ({
  key: "k",
  name: output,
  tags: [],
  trial: 1,
  status: "FAILED",
  content: { input: "i", expectedOutput: "e" },
  answer: { output, toolCalls: null, statusCode: null, latencyMs: 12, usage: NO_USAGE },
  error: null,
  scores: [
    {
      metric: "GEval",
      metricVersion: "1",
      threshold: 0.7,
      step: null,
      judgeModel: "m",
      usage: NO_USAGE,
      cached: false,
      status: "SCORED",
      value: 0.2,
      passed: false,
      reason: output,
      verdicts: [],
      details: null,
    },
  ],
});

describe.each(["csv", "tsv", "xlsx"] as const)("a table exported as %s", (format) => {
  it("has no cell that a spreadsheet would run", () => {
    const cases = FORMULAS.map((formula) => one({ key: formula, input: formula, expectedOutput: formula }));
    for (const { fileName, bytes } of [
      writeCases("a", format, cases),
      writeResults("a", format, FORMULAS.map(result)),
    ]) {
      const cells = readRecords(bytes, fileName).records.flatMap(({ values }) => Object.values(values));
      expect(cells).toContain("'=1+1");
      expect(cells.filter((cell) => /^(\s*[=+\-@]|[\t\r])/.test(String(cell)))).toEqual([]);
    }
  });

  it("has columns for each metric of a run", () => {
    const { fileName, bytes } = writeResults("run", format, [result("Wrong")]);
    expect(readRecords(bytes, fileName).records[0]?.values).toMatchObject({
      status: "FAILED",
      actualOutput: "Wrong",
      "GEval score": "0.2",
      "GEval status": "FAILED",
      latencyMs: "12",
    });
  });
});

it("quotes a cell that another locale's separator would split into a formula", () => {
  expect(Buffer.from(writeCases("a", "csv", [one({ input: "a;=1+1" })]).bytes).toString()).toContain('"a;=1+1"');
});

it("writes text into a workbook as text", async () => {
  const [sheet] = await readXlsx(Buffer.from(writeCases("a", "xlsx", [one({ input: "007" })]).bytes));
  expect([sheet?.sheet, sheet?.data[1]?.[2]]).toEqual(["Proofrun", "007"]);
});

it("refuses to cut text that is too long for a workbook's cell", () => {
  const { message } = refusalOf(() => writeCases("a", "xlsx", [one({ rubric: "x".repeat(40_000) })]));
  expect(message).toMatch(/Row 2, column "rubric".*another format/);
});

it("lists a result's scores in JSON", () => {
  const [record] = JSON.parse(Buffer.from(writeResults("run", "json", [result("=x")]).bytes).toString());
  expect(record).toMatchObject({ actualOutput: "=x", scores: [{ metric: "GEval", score: 0.2, status: "FAILED" }] });
});
