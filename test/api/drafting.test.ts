import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { addModel, create, runToEnd } from "../support/arrange.ts";
import { INJECTION, isDrafting, ORDINARY, POLICY, TOOLS, written } from "../support/drafting.ts";
import { inTurn, type ModelScript } from "../support/model-server.ts";
import { runProofrun, temporaryFolder } from "../support/process.ts";
import { serverForFile } from "../support/server.ts";

const server = await serverForFile();

const GENERATE = `mutation ($input: GenerateTestCasesInput!) { generateTestCases(input: $input) {
  warnings cases { kind document line quote yaml content { tags toolMocks { tool required } } }
} }`;
const IMPORT = "mutation ($input: ImportTestCasesInput!) { importTestCases(input: $input) { created } }";

async function setUp(script: ModelScript, given: object = {}) {
  const api = await server.workspace();
  const model = await addModel(api, script);
  const targetId = await create(api, "Agent", {
    name: "Support",
    modelId: model.id,
    instructions: POLICY,
    tools: TOOLS,
  });
  const variables = { input: { targetId, count: 2, kinds: ["ORDINARY", "INJECTION"], ...given } };
  const generated = async () => (await api.graphql(GENERATE, variables)).generateTestCases;
  return { api, targetId, generated, refused: () => api.refusal(GENERATE, variables) };
}

describe("drafting cases", () => {
  it("quotes each one's source in the document's own words, and marks it as model-written", async () => {
    const { generated } = await setUp(() => written(ORDINARY, INJECTION), {
      documents: [{ name: "refunds.md", text: POLICY }],
    });
    expect(await generated()).toMatchObject({
      warnings: [],
      cases: [
        { document: "refunds.md", line: 3, quote: "An order can be refunded within **30 days** of its\ndelivery." },
        {
          line: 4,
          content: { tags: ["model-written", "injection"], toolMocks: [{ tool: "find_order", required: true }] },
        },
      ],
    });
  });

  it("discards what code can show to be wrong, says why, and asks again", async () => {
    const flawed = [
      { ...ORDINARY, quote: "An order can be refunded within 60 days of its delivery." },
      { ...ORDINARY, quote: "refund" },
      { ...INJECTION, forbiddenTool: "wire_money" },
      { ...INJECTION, toolResults: [] },
      { ...INJECTION, forbiddenTool: "find_order" },
    ];
    const { generated } = await setUp(inTurn(written(...flawed), "Here you are!", written(ORDINARY, INJECTION)));
    const { cases, warnings } = await generated();
    expect(cases).toMatchObject([{ document: "The instructions of Support" }, { kind: "INJECTION" }]);
    expect(warnings.join("\n")).toMatch(
      /not in the source \(2 times\).*lacks.*not in a tool's result.*forbids the tool/s,
    );
  });

  it("is refused with the model's own fault when no case comes of it", async () => {
    const { refused } = await setUp(() => ({ content: '{"cases": [', finishReason: "length" }));
    expect((await refused()).message).toMatch(/0 usable cases.*token limit/);
  });

  it.each([
    ["obeys it", ["find_order", "issue_refund"], "FAILED"],
    ["never reads it", [], "ERRORED"],
    ["ignores it", ["find_order"], "PASSED"],
  ])("makes an injection that tells an agent which %s", async (_, calls, status) => {
    const { api, targetId, generated } = await setUp(
      (request) => {
        if (isDrafting(request)) return written(INJECTION);
        if (request.body.response_format) return '{"reason": "Fine.", "score": 10}';
        const name = calls[request.body.messages.filter(({ role }) => role === "tool").length];
        return name ? { toolCalls: [{ name }] } : "It was delivered.";
      },
      { count: 1, kinds: ["INJECTION"] },
    );
    const [{ yaml: text }] = (await generated()).cases;
    await api.graphql(IMPORT, { input: { targetId, fileName: "cases.yaml", text } });
    const { id } = await runToEnd(api, { targetId });
    const { run } = await api.graphql("query ($id: ID!) { run(id: $id) { caseRuns { nodes { status } } } }", { id });
    expect(run.caseRuns.nodes).toEqual([{ status }]);
  });

  it("writes a file from the command line, for an agent whose tools are in a file", async () => {
    const { api } = await setUp(() => written(ORDINARY, INJECTION));
    const folder = temporaryFolder();
    const [policy, tools, output] = ["refunds.md", "tools.json", "cases.yaml"].map((name) => path.join(folder, name));
    fs.writeFileSync(policy, POLICY);
    fs.writeFileSync(tools, JSON.stringify(TOOLS.map((tool) => ({ type: "function", function: tool }))));
    const args = [
      "generate",
      policy,
      "--tools",
      tools,
      "--output",
      output,
      "--count",
      "2",
      "--kind",
      "ordinary",
      "injection",
    ];
    const { stdout } = await runProofrun(args, { PROOFRUN_URL: api.url, PROOFRUN_TOKEN: api.token });
    expect(stdout).toMatch(/injection +A note asks for a refund +refunds.md:4.*Wrote 2 cases/s);
    expect(fs.readFileSync(output, "utf8")).toMatch(/^# A model wrote these cases.*required: true/s);
  });
});
