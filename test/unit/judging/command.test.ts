import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeEach, describe, expect, test, vi } from "vitest";
import { metricCommand } from "../../../server/cli/metric/command.ts";
import { badReply, materialOf, ratingReply } from "../../support/judge-replies.ts";
import { startModelServer } from "../../support/model-server.ts";

const server = await startModelServer();
const folder = mkdtempSync(join(tmpdir(), "proofrun-metric-"));
afterAll(async () => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
  await server.close();
});
beforeEach(() => {
  vi.stubEnv("OPENAI_BASE_URL", server.url);
  for (const name of ["OPENAI_API_KEY", "PROOFRUN_MODEL", "PROOFRUN_PLUGINS"]) vi.stubEnv(name, "");
});

function file(name: string, content: string): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

async function metric(...args: string[]) {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  try {
    await metricCommand().parseAsync(args, { from: "user" });
    return { printed: log.mock.calls.join("\n"), exitCode: process.exitCode ?? 0 };
  } finally {
    process.exitCode = undefined;
    log.mockRestore();
  }
}

test("list shows the built-in metrics and those of PROOFRUN_PLUGINS", async () => {
  vi.stubEnv("PROOFRUN_PLUGINS", "examples/plugins/max-words.ts");
  const { printed } = await metric("list");
  expect(printed).toMatch(/^GEval +0\.7 +yes/m);
  expect(printed).toMatch(/^MaxWords \(plugin\) +1 +no .*Options: max\.$/m);
});

describe("try", () => {
  test("exits with 0 for a pass, 1 for a fail and 2 for an error", async () => {
    expect(await metric("try", "Contains", "--output", "In Lima.", "--expected", "Lima")).toMatchObject({
      exitCode: 0,
    });
    expect(await metric("try", "Contains", "--output", "In Cusco.", "--expected", "Lima")).toMatchObject({
      exitCode: 1,
    });
    expect(await metric("try", "Contains", "--output", "In Lima.")).toMatchObject({ exitCode: 2 });
  });

  test("takes its judge from the environment and shows each verdict", async () => {
    vi.stubEnv("PROOFRUN_MODEL", "scripted");
    vi.stubEnv("OPENAI_API_KEY", "test-key");
    server.script(badReply);
    const { printed } = await metric("try", "Faithfulness", "--output", "It is red.", "--context", "It is blue.");
    expect(printed).toContain('✗  contradicted  "It is red."');
    expect(server.requests.at(-1)?.headers.authorization).toBe("Bearer test-key");
  });

  test("reads a sample from a file", async () => {
    const sample = file(
      "sample.yaml",
      "output: Done.\ntoolCalls: [{name: a}]\nexpectedToolCalls: [{name: a}, {name: b}]",
    );
    const { printed } = await metric("try", "ToolCorrectness", "--sample", sample, "--threshold", "0.5", "--json");
    expect(JSON.parse(printed)).toMatchObject({ value: 0.5, passed: true });
  });

  test.each([
    [["Nope"], "Not an installed metric"],
    [["GEval"], "Pass --model"],
    [["Contains", "--options", "{mode}"], "--options is not JSON"],
    [["Contains", "--options", '{"mode": 1}'], "options.mode: Must be one of"],
    [["Contains", "--threshold", "70"], "--threshold: Must be at most 1"],
    [["Contains", "--sample", "absent.json"], "Cannot read absent.json"],
  ])("refuses %j in one line", async (args, message) => {
    await expect(metric("try", ...args, "--output", "Hi")).rejects.toMatchObject({
      name: "SetupError",
      message: expect.stringContaining(message),
    });
  });
});

describe("calibrate", () => {
  test("reports agreement with the labels, and counts errors apart", async () => {
    // Each answer is the rating that the scripted judge gives it.
    server.script((request) => ratingReply(Number(materialOf(request, "answer")[0])));
    const rows = ["9,1", "8,pass", "6,TRUE", "5,1", "7,0", "2,fail", "1,0", "no rating,1"].map((row) => `Q,${row}`);
    const args = ["calibrate", file("rated.csv", `Question,Answer,Label\n${rows.join("\n")}`), "--rubric", "Helps."];
    expect(JSON.parse((await metric(...args, "--model", "scripted", "--json")).printed)).toMatchObject({
      total: 8,
      scored: 7,
      errored: 1,
      errors: [{ code: "JUDGE_UNUSABLE", count: 1, place: "row 9" }],
      auc: 10 / 12,
      threshold: 0.7,
      accuracy: 4 / 7,
      kappa: 0.16,
      falsePasses: 1,
      falseFails: 2,
      best: { threshold: 0.5, accuracy: 6 / 7 },
    });
    expect((await metric(...args, "--model", "scripted")).printed).toContain("AUC 0.833");
  });

  test("grades by a general rubric when the file has nothing to grade against", async () => {
    server.script(() => ratingReply(9));
    const path = file("bare.csv", "input,answer,label\nHi,Hello,1");
    expect((await metric("calibrate", path, "--model", "scripted")).printed).toContain("scored 1 of 1");
    expect(server.requests.at(-1)?.text).toContain("does what the prompt asks");
  });

  test("exits with 2 and says why when nothing could be scored", async () => {
    const path = file("bare.jsonl", '{"actual_output": "Hi", "label": 1}');
    expect(await metric("calibrate", path, "--metric", "Contains")).toEqual({
      printed: expect.stringContaining("1 × MISSING_INPUT"),
      exitCode: 2,
    });
  });

  test.each([
    ["answer,label\nHi,1\nHo,-1", "In row 3: The label must be"],
    ["answer,label\nHi,", "In row 2: The label must be"],
    ["answer,grade\nHi,1", "--label"],
    ["question,label\nHi,1", "no column of answers"],
    ["", "empty"],
  ])("refuses the file %j", async (content, message) => {
    await expect(metric("calibrate", file("bad.csv", content), "--metric", "Contains")).rejects.toThrow(message);
  });
});
