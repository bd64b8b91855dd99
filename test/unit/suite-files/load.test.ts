// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Suite files refer to the environment in this form.
import fs from "node:fs";
import { Ajv } from "ajv";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { loadSuite } from "../../../server/cli/eval/load.ts";
import { suiteJsonSchema } from "../../../server/domain/files/suite-files/schema.ts";
import { written } from "../../api/eval/suites.ts";

const HEAD = "name: Checks\ncases: [{ input: Hi }]\n";

describe("suite.schema.json", () => {
  const committed = JSON.parse(fs.readFileSync("suite.schema.json", "utf8"));
  const validate = new Ajv().compile(committed);

  it("is what `npm run schema` generates", () => {
    expect(committed).toEqual(suiteJsonSchema());
  });

  it("accepts the example and every whole suite in the docs, as Proofrun does, and not a misspelled field", async () => {
    const blocks = [...fs.readFileSync("docs/suite-files.md", "utf8").matchAll(/```yaml\n(.*?)```/gs)];
    const texts = [
      fs.readFileSync("examples/support-agent/suite.yaml", "utf8"),
      ...blocks.map(([, text = ""]) => text),
    ];
    for (const text of texts) {
      const suite = { ...parse(`${HEAD}target: Agent`), ...parse(text) };
      expect(validate(suite) || validate.errors).toBe(true);
    }
    expect(texts.length).toBeGreaterThan(5);
    expect(validate(parse(`${HEAD}target: { ulr: x }`))).toBe(false);
  });
});

describe("reading a suite file", () => {
  it.each([
    ["bad YAML", `${HEAD}target: a: b`, "suite.yaml:3: Not valid YAML"],
    ["a repeated key", `${HEAD}name: Again`, 'suite.yaml:3: The key "name" is given twice.'],
    ["no target", HEAD, "suite.yaml:1: target: Required."],
    [
      "a misspelled field",
      `${HEAD}target:\n  model: a\n  instruction: b`,
      "suite.yaml:5: target.instruction: Not a known field.",
    ],
    [
      "a field of another kind",
      `${HEAD}target:\n  url: http://a\n  tools: []`,
      "suite.yaml:5: target.tools: Is for an agent on a model",
    ],
    [
      "a member's mistake",
      `${HEAD}target:\n  members:\n    - name: A\n      url: nope`,
      "suite.yaml:6: target.members.0.url: Must be an http",
    ],
    [
      "a dotted name",
      `${HEAD}target: {}\nmodels:\n  gpt-4.1:\n    model: a\n    concurrency: 0`,
      "suite.yaml:7: models.gpt-4.1.concurrency: Must be at least 1.",
    ],
    [
      "a threshold",
      "name: A\ntarget: B\ncases:\n  - input: Hi\n    metrics:\n      - name: GEval\n        threshold: high",
      "suite.yaml:7: cases.0.metrics.0.threshold: Must be a number.",
    ],
    [
      "an unset variable",
      `${HEAD}target:\n  url: \${NOWHERE}`,
      "suite.yaml:4: target.url: The environment variable NOWHERE is not set.",
    ],
    ["a missing data file", "name: A\ntarget: B\ncases: gone.csv", "suite.yaml:3: cases: Cannot read"],
    [
      "JSON",
      '{\n\t"name": "A",\n\t"target": "B",\n\t"cases": [\n\t\t{ "input": "" }\n\t]\n}',
      "suite.yaml:5: cases.0.input: Must not be blank.",
    ],
    [
      "another tool's field",
      "name: A\ntarget: B\ntests: []",
      "suite.yaml:3: tests: Not a known field. Did you mean cases?",
    ],
    ["promptfoo's own file", "prompts: [a]\nproviders: [b]\ntests: []", "looks like promptfoo's"],
  ])("gives the line of %s", async (_, text, message) => {
    await expect(loadSuite(written(text).file, {})).rejects.toThrow(message);
  });

  it("takes connections from the environment, and leaves prompts and cases as written", async () => {
    const { file } = written({
      name: "Checks",
      models: { main: { baseUrl: "${BASE:-http://127.0.0.1:1}", apiKey: "${PASS}", headers: { a: "$${PASS}" } } },
      target: { instructions: "${PASS}" },
      cases: [{ input: "${PASS}" }],
    });
    expect(await loadSuite(file, { PASS: "sesame", BASE: "" })).toMatchObject({
      secrets: ["sesame"],
      file: {
        models: { main: { baseUrl: "http://127.0.0.1:1", apiKey: "sesame", headers: { a: "${PASS}" } } },
        target: { instructions: "${PASS}" },
        cases: [{ input: "${PASS}" }],
      },
    });
  });

  it("reads instructions and cases from files beside it, and numbers as they are spelled", async () => {
    const { file, beside } = written(
      "name: A\ntarget: { instructions: { file: prompt.md } }\ncases:\n  - a.csv\n  - { input: 007, expectedOutput: 1.10 }",
    );
    fs.writeFileSync(beside("prompt.md"), "Be brief.");
    fs.writeFileSync(beside("a.csv"), "question,__expected\nHi,contains: Hello\n");
    expect((await loadSuite(file, {})).file).toMatchObject({
      target: { instructions: "Be brief." },
      cases: [
        { input: "Hi", metrics: [{ name: "Contains" }] },
        { input: "007", expectedOutput: "1.10" },
      ],
    });
  });

  it("refuses a promptfoo assertion that it cannot check, which would otherwise pass unchecked", async () => {
    const { file, beside } = written({ name: "A", target: "B", cases: "a.csv" });
    fs.writeFileSync(beside("a.csv"), "question,__expected1,__expected2\nHi,contains: Hello,javascript: false\n");
    await expect(loadSuite(file, {})).rejects.toThrow('a.csv, row 2, column "__expected2": Proofrun cannot check');
  });

  it("lets the file say which column is which", async () => {
    const { file, beside } = written({
      name: "A",
      target: "B",
      cases: { file: "a.csv", map: { input: "b", expectedOutput: "a" } },
    });
    fs.writeFileSync(beside("a.csv"), "a,b\nOne,Two\n");
    expect((await loadSuite(file, {})).file).toMatchObject({ cases: [{ input: "Two", expectedOutput: "One" }] });
  });
});
