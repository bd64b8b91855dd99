import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { loadSuite } from "../../server/cli/eval/load.ts";
import { uploadOf } from "../../server/cli/files/upload.ts";
import { convert, suiteTextOf } from "../../server/cli/init/from.ts";
import { addHttpAgent, addModel, runToEnd } from "../support/arrange.ts";
import { runProofrun, temporaryFolder } from "../support/process.ts";
import { serverForFile } from "../support/server.ts";

const server = await serverForFile();

const IMPORT =
  "mutation ($input: ImportTestCasesInput!) { importTestCases(input: $input) { warnings preview { input } } }";

/** Gives the path of the config. */
function project(config: object, files: Record<string, string> = {}) {
  const folder = temporaryFolder();
  for (const [name, text] of Object.entries({ ...files, "promptfooconfig.yaml": JSON.stringify(config) })) {
    fs.writeFileSync(path.join(folder, name), text);
  }
  return path.join(folder, "promptfooconfig.yaml");
}

const TESTS = [{ vars: { country: "Norway" }, assert: [{ type: "contains", value: "Oslo" }] }];

describe("importing a config", () => {
  it("sends the files that it names, and no other", async () => {
    const api = await server.workspace();
    const { id: targetId } = await addHttpAgent(api, () => "Oslo");
    const files = { "prompt.txt": "Capital of {{country}}?", "notes.txt": "Private" };
    const file = project({ prompts: ["file://prompt.txt"], tests: TESTS }, files);
    const upload = await uploadOf(file);
    expect(upload.files?.map(({ path }) => path)).toEqual(["prompt.txt"]);
    const { importTestCases } = await api.graphql(IMPORT, { input: { targetId, ...upload } });
    expect(importTestCases.preview).toEqual([{ input: "Capital of Norway?" }]);
  });

  it("follows no link out of its folder", async () => {
    const outside = path.join(temporaryFolder(), "private.txt");
    fs.writeFileSync(outside, "Private");
    const file = project({ prompts: ["file://prompt.txt"], tests: TESTS });
    fs.symlinkSync(outside, path.join(path.dirname(file), "prompt.txt"));
    expect((await uploadOf(file)).files).toEqual([]);
  });

  it("leaves a warning on every run of a case that lost an assertion", async () => {
    const api = await server.workspace();
    const { id: targetId } = await addHttpAgent(api, () => "Oslo");
    const text = "question,__expected1,__expected2\nCapital?,contains: Oslo,javascript: false\n";
    await api.graphql(IMPORT, { input: { targetId, fileName: "tests.csv", text } });
    const { id } = await runToEnd(api, { targetId });
    const { run } = await api.graphql("query ($id: ID!) { run(id: $id) { warnings { message } } }", { id });
    expect(run.warnings).toEqual([{ message: expect.stringContaining('assertion "javascript" is not checked') }]);
  });
});

describe("a suite file from a config", () => {
  it("runs every prompt on every provider, and sends what promptfoo would", async () => {
    const api = await server.workspace();
    const sent: string[] = [];
    const { url } = await addModel(api, ({ body }) => {
      sent.push(`${body.model} ${body.temperature} ${body.messages.map(({ content }) => content).join("|")}`);
      return "Oslo";
    });
    const config = { apiBaseUrl: url, apiKey: "sk-private", temperature: 0.5 };
    const providers = ["openai:chat:small", "openai:big"].map((id) => ({ id, config }));
    const file = project({ prompts: ["Capital of {{country}}?", "{{ country | upper }}:"], providers, tests: TESTS });
    const output = path.join(path.dirname(file), "proofrun.yaml");
    expect(await runProofrun(["init", "--from", file, "--output", output])).toMatchObject({ code: 0 });
    expect(fs.readFileSync(output, "utf8")).not.toContain("sk-private");

    const settings = { PROOFRUN_URL: api.url, PROOFRUN_TOKEN: api.token, OPENAI_API_KEY: "made-up" };
    expect(await runProofrun(["eval", output], settings)).toMatchObject({ code: 0 });
    expect(sent.sort()).toEqual([
      "big 0.5 Capital of Norway?",
      "big 0.5 NORWAY:",
      "small 0.5 Capital of Norway?",
      "small 0.5 NORWAY:",
    ]);
  });

  it("has variants for chat prompts, which only the providers that name them run", async () => {
    const chat = (system: string) =>
      JSON.stringify([
        { role: "system", content: system },
        { role: "user", content: "{{country}}?" },
      ]);
    const prompts = [
      { label: "dry", raw: chat("Be dry.") },
      { label: "warm", raw: chat("Love {{country}}.") },
    ];
    const file = project({ prompts, providers: ["ollama:a", { id: "ollama:b", prompts: ["warm"] }], tests: TESTS });
    const { settings, cases } = convert(file, { mapping: [], usesProviders: true });
    expect(settings.variants).toEqual([
      { name: "a / dry", model: "a", instructions: "Be dry.", prompt: "{{variables.country}}?" },
      { name: "a / warm", model: "a", instructions: "Love {{variables.country}}.", prompt: "{{variables.country}}?" },
      { name: "b / warm", model: "b", instructions: "Love {{variables.country}}.", prompt: "{{variables.country}}?" },
    ]);
    fs.writeFileSync(file, suiteTextOf({ name: "Capitals", ...settings }, cases));
    expect(await loadSuite(file, {})).toMatchObject({ isExperiment: true, file: { cases: [{ input: "Norway?" }] } });
  });
});
