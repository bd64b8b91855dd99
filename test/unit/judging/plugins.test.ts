import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { sampleOf } from "../../../server/engine/judging/sample.ts";
import { scoreSample } from "../../../server/engine/judging/score.ts";
import { loadMetrics } from "../../../server/engine/metrics/registry.ts";
import { judgedMetric, verdictsReply } from "../../support/judge-replies.ts";
import { choice, errored, memoryCache, scored, startJudging } from "./harness.ts";

const { server, registry, within, score, scoreAll } = await startJudging([
  "examples/plugins",
  "test/fixtures/plugins/unruly.js",
]);
const saying = (text: string) => expect.stringContaining(text);

const root = realpathSync(mkdtempSync(join(tmpdir(), "proofrun-plugins-")));
afterAll(() => rmSync(root, { recursive: true }));

/** Writes a file far from any node_modules. */
function write(name: string, source: string): string {
  const path = join(root, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, source);
  return path;
}

const metric = (name: string, more = "") =>
  `{ name: "${name}", version: "1", description: "A test.", defaultThreshold: 1, score: () => ({ score: 1, reason: "Ok." }), ${more} }`;

async function outsideNames(specs: string[]) {
  const loaded = await loadMetrics(specs);
  await loaded.close();
  return loaded.list().flatMap(({ name, builtIn }) => (builtIn ? [] : [name]));
}

describe("the example plugins", () => {
  test("publish their options, which are checked and defaulted", async () => {
    expect(registry.get("MaxWords")).toMatchObject({
      builtIn: false,
      optionsSchema: { properties: { max: { default: 50 } } },
    });
    expect(registry.checkChoice(choice("MaxWords", { max: 0, min: 1 }))).toEqual([
      { field: "options.max", message: "Must be at least 1." },
      { field: "options.min", message: "Not a known field." },
    ]);
    expect(
      await scoreAll([choice("MaxWords"), choice("MaxWords", { max: 2 })], { output: "One two three" }),
    ).toMatchObject([scored(1, { details: { words: 3 } }), scored(0)]);
  });

  test("use the judge and its cache from their process", async () => {
    server.script((request) => verdictsReply(request, (labels, index) => labels[index] ?? ""));
    const cache = memoryCache();
    const sample = { input: "Why is it slow?", output: "The line is busy. The MTU is low." };
    expect(await score("PlainLanguage", sample, { cache })).toMatchObject(
      scored(0.5, { reason: saying('"The MTU is low." (jargon)'), judgeModel: "scripted", usage: { calls: 1 } }),
    );
    expect(await score("PlainLanguage", sample, { cache })).toMatchObject(scored(0.5, { cached: true }));
    expect(server.requests.map(judgedMetric)).toEqual(["PlainLanguage"]);
  });
});

describe("a plugin errors only its own score", () => {
  test.each([
    ["throw", "Boom"],
    ["throw later", "Late boom"],
    ["exit", "process.exit(0)"],
    ["return nothing", "invalid result"],
    ["score 2", "score:"],
    ["score -1", "score:"],
    ["score NaN", "score:"],
    ["score text", "score:"],
    ["return unstorable details", "details:"],
    ["use an undeclared judge", 'requires: ["judge"]'],
  ])("when it would %s", async (output, message) => {
    expect(await scoreAll([choice("Unruly"), choice("MaxWords")], { output })).toMatchObject([
      errored("METRIC_FAILED", saying(message)),
      scored(1),
    ]);
    expect(await score("Unruly", { output: "behave" })).toMatchObject(scored(1));
  });

  test.each(["hang", "spin"])("when it would %s", async (output) => {
    expect(await scoreAll([choice("Hasty"), choice("MaxWords")], { output })).toMatchObject([
      errored("METRIC_FAILED", saying("did not finish in 0.2 s")),
      scored(1),
    ]);
  });

  test.runIf(process.platform === "linux")("when it would fill the memory", async () => {
    expect(await score("Small", { output: "fill the memory" })).toMatchObject(
      errored("METRIC_FAILED", saying("used more than 300 MiB")),
    );
  });

  test("and not the scores of other cases that run or wait beside it", async () => {
    const cancel = new AbortController();
    const stuck = score("Unruly", { output: "hang" }, { signal: cancel.signal });
    const others = await Promise.all(
      ["exit", ...Array(8).fill("behave"), "skip"].map((output) => score("Unruly", { output })),
    );
    expect(others).toMatchObject([errored("METRIC_FAILED"), ...Array(8).fill(scored(1)), { status: "SKIPPED" }]);
    cancel.abort();
    expect(await stuck).toMatchObject(errored("CANCELLED"));
  });
});

test("a plugin that leaks is started afresh between two scores, and errors none", async () => {
  const kept = [];
  for (let count = 0; count < 6; count++) kept.push(await score("Small", { output: "leak" }));
  expect(kept).toMatchObject(Array(6).fill(scored(1)));
  expect(kept.at(-1)).toMatchObject({ details: expect.toSatisfy((buffers: number) => buffers < 6) });
});

test("what a plugin prints is passed on with its file", async () => {
  const printed: string[] = [];
  const loaded = await loadMetrics(["test/fixtures/plugins/unruly.js"], (...told) => printed.push(...told));
  onTestFinished(() => loaded.close());
  await within({}, (context) => scoreSample(loaded, [choice("Unruly")], sampleOf({ output: "print" }), context));
  expect(printed).toEqual([saying("unruly.js"), "Thinking aloud.\n"]);
});

describe("a judged plugin", () => {
  test("cannot turn the judge's failure into a pass", async () => {
    server.script(() => "Hm.");
    expect(await score("UnrulyJudged", { output: "swallow the judge's failure" })).toMatchObject({
      ...errored("JUDGE_UNUSABLE"),
      rawReply: "Hm.",
    });
  });

  test.each([
    ["misspell a fault", "faults: Must be among the verdicts."],
    ["ask without end", "more than 200 questions"],
  ])("cannot %s", async (output, message) => {
    expect(await score("UnrulyJudged", { output }, { cache: memoryCache() })).toMatchObject(
      errored("METRIC_FAILED", saying(message)),
    );
  });
});

describe("loading", () => {
  test("takes TypeScript, ES modules and CommonJS from a folder with nothing installed, each file once", async () => {
    const imports = 'import { defineMetric } from "proofrun/plugin"; import { z } from "zod";';
    const first = write(
      "mixed/a.ts",
      `${imports} import { n } from "./_shared.ts"; export default defineMetric(${metric("A", "options: z.object({ n: z.number().default(n as number) })")});`,
    );
    write("mixed/_shared.ts", "export const n: number = 1;");
    write(
      "mixed/b.mjs",
      `${imports} export default [defineMetric(${metric("B", "options: z.object({})")}), ${metric("C")}];`,
    );
    write("mixed/d.cjs", `module.exports = require("proofrun/plugin").defineMetric(${metric("D")});`);
    write("mixed/a.test.ts", "throw new Error('Not a plugin');");
    expect(await outsideNames([first, dirname(first)])).toEqual(["A", "B", "C", "D"]);
  });

  test("takes a package by its name or its folder", async () => {
    write(
      "app/node_modules/@acme/metrics/package.json",
      '{"name": "@acme/metrics", "type": "module", "exports": {"import": "./lib/m.js"}}',
    );
    write(
      "app/node_modules/@acme/metrics/lib/m.js",
      `import { defineMetric } from "proofrun/plugin"; export default defineMetric(${metric("Acme")});`,
    );
    const before = process.cwd();
    process.chdir(join(root, "app"));
    onTestFinished(() => process.chdir(before));
    expect(await outsideNames(["@acme/metrics", "./node_modules/@acme/metrics"])).toEqual(["Acme"]);
  });

  test("lets a plugin keep a name that a metric built in since 1.0 also has", async () => {
    const file = write("older.mjs", `export default [${metric("Similarity")}, ${metric("number")}];`);
    expect(await outsideNames([file])).toEqual(["Similarity", "number"]);
  });

  test.each([
    ["syntax.ts", "export default {", "Unexpected token"],
    ["exits.mjs", "process.exit(3);", "process.exit(3)"],
    ["named.mjs", `export const metric = ${metric("Named")};`, "default export"],
    ["threshold.mjs", `export default ${metric("High", "defaultThreshold: 70")};`, "defaultThreshold"],
    ["options.mjs", `export default ${metric("Loose", "options: { max: 5 }")};`, "options: Must be a zod 4 schema"],
    ["clash.mjs", `export default ${metric("geval")};`, "taken by a built-in metric"],
    ["twice.mjs", `export default [${metric("Twin")}, ${metric("Twin")}];`, "The name Twin is taken"],
    ["notes.txt", "Hello", "not a .ts or .js file"],
  ])("stops at %s with the file and the reason", async (name, source, reason) => {
    const file = write(name, source);
    const error = await loadMetrics([file]).catch((error) => error);
    expect(error).toMatchObject({ name: "SetupError", message: saying(reason) });
    expect(error.message).toMatch(/^[^\n]+$/);
    expect(error.message).toContain(file);
  });

  test("stops at a plugin that is not there", async () => {
    await expect(loadMetrics(["./absent.ts"])).rejects.toThrow("./absent.ts. There is no such file");
  });

  test("never stores a score under a version that did not produce it", async () => {
    const loaded = await loadMetrics([write("edited.mjs", `export default ${metric("Edited")};`)]);
    onTestFinished(() => loaded.close());
    write("edited.mjs", `export default ${metric("Edited", 'version: "2"')};`);
    expect(await within({}, (context) => scoreSample(loaded, [choice("Edited")], sampleOf({}), context))).toMatchObject(
      [errored("METRIC_FAILED", saying("Restart"))],
    );
  });
});
