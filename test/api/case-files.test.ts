import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { LIMITS } from "../../server/platform/core/limits.ts";
import type { Api } from "../support/api.ts";
import { addCases, addHttpAgent, addModel, create, runToEnd } from "../support/arrange.ts";
import { runProofrun, temporaryFolder } from "../support/process.ts";
import { serverForFile } from "../support/server.ts";

const server = await serverForFile();

const IMPORT = `mutation ($input: ImportTestCasesInput!) { importTestCases(input: $input) {
  dryRun total created updated unchanged warnings mapping { column field } preview { name input expectedOutput }
} }`;
const EXPORT = `query ($targetId: ID, $suiteId: ID, $format: FileFormat!, $tag: String) {
  exportTestCases(targetId: $targetId, suiteId: $suiteId, format: $format, tag: $tag) { fileName base64 text }
}`;
const CASES = `query ($id: ID!) { target(id: $id) { testCases { nodes {
  key name input history { role content } variables toolResults expectedOutput context rubric expectedStatus
  expectedToolCalls { name arguments } metrics { name threshold options } mustPass judgeModelId tags metadata enabled
} } } }`;

const TABLE = "id,Question,Best Answer\nbond,Which agent?,007\ntea,Milk first?,No\n";

async function setUp(api?: Api) {
  const own = api ?? (await server.workspace());
  const { id: targetId } = await addHttpAgent(own, () => ({ body: "=OK()" }));
  const request = (input: object) => ({ input: { targetId, fileName: "cases.csv", ...input } });
  return {
    api: own,
    targetId,
    request,
    imported: async (input: object) => (await own.graphql(IMPORT, request(input))).importTestCases,
    refused: (input: object) => own.refusal(IMPORT, request(input)),
    stored: async () => (await own.graphql(CASES, { id: targetId })).target.testCases.nodes,
  };
}

describe("importing", () => {
  it("shows the mapping and the first cases in a dry run, and stores nothing", async () => {
    const { imported, stored } = await setUp();
    expect(await imported({ text: TABLE, dryRun: true })).toMatchObject({
      dryRun: true,
      created: 2,
      mapping: [
        { column: "id", field: "key" },
        { column: "Question", field: "input" },
        { column: "Best Answer", field: "expectedOutput" },
      ],
      preview: [{ name: "Which agent?", expectedOutput: "007" }, { input: "Milk first?" }],
    });
    expect(await stored()).toEqual([]);
  });

  it("an edited file updates cases by key, and leaves the others", async () => {
    const { imported, stored } = await setUp();
    await imported({ text: `${TABLE}old,Still here?,Yes\n` });
    const edited = `${TABLE.replace("Milk first?", "Tea first?")}new,More?,Yes\n`;
    expect(await imported({ text: edited })).toMatchObject({ total: 3, created: 1, updated: 1, unchanged: 1 });
    expect((await stored()).map(({ input }) => input)).toEqual(["Which agent?", "Tea first?", "Still here?", "More?"]);
  });

  it("gives the same cases with semicolons, a byte-order mark and CRLF", async () => {
    const { imported } = await setUp();
    await imported({ text: TABLE });
    const base64 = Buffer.from(`\ufeff${TABLE.replaceAll(",", ";").replaceAll("\n", "\r\n")}`).toString("base64");
    expect(await imported({ base64 })).toMatchObject({ total: 2, unchanged: 2 });
  });

  it("follows a mapping and default metrics, and warns of what it cannot carry over", async () => {
    const { imported, stored } = await setUp();
    const mapping = [
      { column: "Frage", field: "input" },
      { column: "Antwort", field: "expectedOutput" },
    ];
    await imported({ text: "Frage,Antwort\nWas?,Das\n", mapping, defaultMetrics: ["Contains"] });
    expect(await stored()).toMatchObject([{ input: "Was?", expectedOutput: "Das", metrics: [{ name: "Contains" }] }]);
    const { warnings } = await imported({ text: "question,__expected\nWhy?,javascript: output.length > 1\n" });
    expect(warnings.join("\n")).toMatch(/Row 2: .*javascript/);
  });

  it("stores nothing from a file with mistakes, and gives each one's row and column", async () => {
    const { refused, stored } = await setUp();
    const text = "input,expected,metrics\nFine?,Yes,geval\nBlank?,,GEval\n\nOdd?,Yes,Vibes\n";
    expect(await refused({ text })).toMatchObject({
      code: "BAD_USER_INPUT",
      issues: [
        { row: 3, column: "expected", message: "Required." },
        { row: 5, column: "metrics", message: expect.stringContaining("Not an installed metric") },
      ],
    });
    expect(await stored()).toEqual([]);
  });

  it.each([
    [{}, /either text or base64/],
    [{ text: TABLE, base64: "" }, /either text or base64/],
    [{ base64: "input,expected" }, /not base64/],
    [{ text: TABLE, fileName: "cases.docx" }, /must end in/],
    [{ text: TABLE, defaultMetrics: ["Vibes"] }, /^defaultMetrics.0: Not an installed metric/],
    [{ text: "input,expected\nFine?,Yes\nA\0B,Yes\n" }, /row 3, column "input": Holds a NUL/],
    [{ base64: Buffer.from("input,expected\nCafé?,Oui\n", "latin1").toString("base64") }, /not UTF-8/],
  ])("refuses %j", async (input, message) => {
    const { refused } = await setUp();
    expect(await refused(input)).toMatchObject({ code: "BAD_USER_INPUT", message: expect.stringMatching(message) });
  });

  it("refuses a file past the limit", async () => {
    const { refused } = await setUp();
    expect(await refused({ text: "a".repeat(LIMITS.importBytes + 1) })).toMatchObject({ code: "TOO_LARGE" });
  });

  it("into a suite leaves the metrics to its rubric type", async () => {
    const { api, targetId, imported } = await setUp();
    const suiteId = await create(api, "Suite", { name: "Exact", targetId, rubricType: "EXACT_MATCH" });
    await imported({ targetId: null, suiteId, text: "input,expected\nReady?,=OK()\n" });
    expect((await runToEnd(api, { suiteId })).caseRuns).toMatchObject([
      { scores: [{ metric: "ExactMatch", value: 1 }] },
    ]);
    const { exportTestCases } = await api.graphql(EXPORT, { suiteId, format: "CSV" });
    expect(await imported({ targetId: null, suiteId, text: exportTestCases.text })).toMatchObject({ unchanged: 1 });
  });
});

describe("exporting", () => {
  it.each(["CSV", "TSV", "XLSX", "JSON", "JSONL", "YAML"])(
    "as %s gives a file that imports to the same cases",
    async (format) => {
      const from = await setUp();
      const to = await setUp(from.api);
      const full = {
        input: ' =1+1\r\n"Quoted", 日本語;\t',
        history: [{ role: "user", content: "Before" }],
        variables: { code: "007", count: 7 },
        toolResults: { find: null },
        expectedOutput: "null",
        context: ["One\nline | two", "[3]"],
        rubric: "- Be brief",
        expectedToolCalls: [{ name: "find", arguments: {} }, { name: "any" }],
        expectedStatus: 201,
        metrics: [
          { name: "GEval", threshold: 0 },
          { name: "Regex", options: { pattern: "\\d" } },
        ],
        mustPass: true,
        judgeModelId: (await addModel(from.api)).id,
        tags: ["a, b", "c"],
        metadata: { "Odd Key": [1.5] },
        enabled: false,
      };
      await addCases(from.api, { targetId: from.targetId }, [full, { expectedOutput: "007" }]);

      const { fileName, base64 } = (await from.api.graphql(EXPORT, { targetId: from.targetId, format }))
        .exportTestCases;

      expect(await to.imported({ fileName, base64 })).toMatchObject({ created: 2, warnings: [] });
      expect(await to.stored()).toEqual(await from.stored());
    },
  );

  it("gives every case of more than a page, or those with one tag", async () => {
    const { api, targetId } = await setUp();
    await addCases(api, { targetId }, [...Array(1000).fill({}), { tags: ["last"] }]);
    const names = async (tag?: string) =>
      JSON.parse((await api.graphql(EXPORT, { targetId, format: "JSON", tag })).exportTestCases.text).map(
        ({ name }) => name,
      );
    expect(new Set(await names()).size).toBe(1001);
    expect(await names("last")).toEqual(["Case 1001"]);
  });

  it("results gives answers and scores, none of them as a formula", async () => {
    const { api, targetId } = await setUp();
    await addCases(api, { targetId }, [{}, { expectedOutput: "Other" }]);
    const { id } = await runToEnd(api, { targetId });
    const query = "query ($id: ID!) { exportResults(runId: $id, format: CSV, statuses: [FAILED]) { text } }";
    const [header, ...rows] = (await api.graphql(query, { id })).exportResults.text.trim().split("\r\n");
    expect(header).toContain("actualOutput,error,errorCode,Contains status,Contains score");
    expect(rows).toEqual([expect.stringMatching(/^case-2,Case 2,\d,FAILED,Hello,Other,'=OK\(\),,,FAILED,0,/)]);
  });
});

it("importing and exporting need their scopes, and see one workspace", async () => {
  const { api, targetId, request } = await setUp();
  const [reader, runner] = [await api.withScopes(["test_case:read"]), await api.withScopes(["run:read"])];
  const stranger = await server.workspace();
  const refusals = await Promise.all([
    reader.refusal(IMPORT, request({ text: TABLE })),
    runner.refusal(EXPORT, { targetId, format: "CSV" }),
    stranger.refusal(IMPORT, request({ text: TABLE })),
    stranger.refusal(EXPORT, { targetId, format: "CSV" }),
  ]);
  expect(refusals.map(({ code }) => code)).toEqual(["FORBIDDEN", "FORBIDDEN", "NOT_FOUND", "NOT_FOUND"]);
});

describe("on the command line", () => {
  async function withFile(content: string) {
    const { api, targetId } = await setUp();
    const file = path.join(temporaryFolder(), "cases.csv");
    fs.writeFileSync(file, content);
    const settings = { PROOFRUN_URL: api.url, PROOFRUN_TOKEN: api.token };
    return { file, proofrun: (...args: string[]) => runProofrun([...args, "--target", targetId], settings) };
  }

  it("a file is imported, exported and found unchanged", async () => {
    const { file, proofrun } = await withFile("Frage,expected\nWas?,Das\n");
    const { stdout } = await proofrun("import", file, "--map", "input=Frage");
    expect(stdout).toMatch(/Frage +input\n.*Imported 1 case: 1 new, 0 updated, 0 unchanged\./s);
    expect(await proofrun("export", `${file}.xlsx`)).toMatchObject({ code: 0 });
    const again = await proofrun("import", `${file}.xlsx`, "--dry-run", "--json");
    expect(JSON.parse(again.stdout)).toMatchObject({ dryRun: true, total: 1, unchanged: 1 });
  });

  it("every mistake is listed on a line of its own", async () => {
    const { file, proofrun } = await withFile(`input,expected\n${",Yes\n".repeat(7)}`);
    const { code, stderr } = await proofrun("import", file);
    expect(code).toBe(2);
    expect(stderr.match(/^ {2}row \d, column "input": The prompt is missing\.$/gm)).toHaveLength(7);
  });
});
