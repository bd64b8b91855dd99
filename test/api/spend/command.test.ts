import path from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { folderWith } from "../../support/code-agents.ts";
import { runProofrun } from "../../support/process.ts";
import { serverForFile } from "../../support/server.ts";
import { modelServer, settingsFor, suiteOf } from "../eval/suites.ts";
import { PRICES, spend } from "./setup.ts";

const server = await serverForFile();

const AGENT = `export default async (input) => {
  const headers = { "content-type": "application/json", authorization: "Bearer " + process.env.OPENAI_API_KEY };
  const body = JSON.stringify({ model: "agent", messages: [{ role: "user", content: input }] });
  const reply = await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", headers, body });
  return (await reply.json()).choices[0].message.content;
};`;

/** Runs twelve cases of a guarded agent in code, of which one would be enough to pass, under `--max-cost 3`. */
async function evaluateGuarded(priced: string) {
  const [api, model] = await Promise.all([server.workspace(), modelServer()]);
  const models = { [priced]: { baseUrl: model.url, ...PRICES, concurrency: 1 } };
  const target = { module: "./agent.mjs", concurrency: 1 };
  const suite = suiteOf(target, Array(12).fill("Hello"), { models, passThreshold: 5 });
  const folder = folderWith({ "suite.yaml": stringify(suite), "agent.mjs": AGENT });
  const settings = { ...settingsFor(api), OPENAI_BASE_URL: model.url, OPENAI_API_KEY: "sk-test" };
  const ended = await runProofrun(["eval", path.join(folder, "suite.yaml"), "--max-cost", "3"], settings);
  return { ...ended, booked: await spend(api) };
}

test("--max-cost counts what a guarded agent spends, stops at the cap and exits with 2", async () => {
  const { code, stdout, stderr, booked } = await evaluateGuarded("agent");
  expect(code, stdout + stderr).toBe(2);
  expect(stdout).toContain("INCONCLUSIVE  Its maximum cost stopped it.");
  expect(booked).toMatchObject([{ modelName: "Checks", purpose: "OWN_AGENT" }]);
  expect(booked[0].cost).toBeGreaterThanOrEqual(3);
  expect(booked[0].cost).toBeLessThanOrEqual(5);
});

test("--max-cost stops a guarded agent that calls a model with no prices", async () => {
  const { code, stdout, booked } = await evaluateGuarded("another");
  expect([code, stdout]).toEqual([2, expect.stringContaining("no prices")]);
  expect(booked[0].unpricedCalls).toBeLessThanOrEqual(3);
});
