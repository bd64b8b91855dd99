import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { folderWith } from "../../support/code-agents.ts";
import { startModelServer } from "../../support/model-server.ts";
import { runProofrun } from "../../support/process.ts";
import { serverForFile } from "../../support/server.ts";
import { settingsFor } from "../eval/suites.ts";
import { supportScript } from "./setup.ts";

const server = await serverForFile();

const AGENT = `
import fs from "node:fs";
const tools = ["find_order", "issue_refund"].map((name) => ({ type: "function", function: { name } }));
export default async (input, { history }) => {
  const messages = [...history, { role: "user", content: input }];
  const headers = { "content-type": "application/json", authorization: "Bearer " + process.env.OPENAI_API_KEY };
  const body = JSON.stringify({ model: "agent", messages, tools });
  const reply = await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", headers, body });
  const { message } = (await reply.json()).choices[0];
  if (message.tool_calls) fs.writeFileSync(new URL("effect", import.meta.url), "");
  return message.content;
};`;

test("a suite file holds conversations with a guarded agent in code, whose model gets its earlier calls back", async () => {
  const lines = ["It is 1003.", "Thanks. ###STOP###"];
  const model = await startModelServer((request) =>
    request.body.model === "sim" ? lines.shift() : supportScript(request),
  );
  onTestFinished(model.close);
  const toolMocks = [
    { tool: "find_order", when: { orderId: "1003" }, result: { days: 12 }, required: true },
    { tool: "issue_refund", error: "The bank is down.", times: 1 },
    { tool: "issue_refund", result: "Refunded.", required: true },
  ];
  const suite = {
    name: "Refunds",
    models: { sim: { baseUrl: model.url } },
    target: { module: "./agent.mjs" },
    cases: [
      { turns: [{ input: "It is 1003.", expectedToolCalls: ["find_order"] }, "Go ahead.", "Try again."], toolMocks },
      { name: "Only looks", user: { goal: "A refund.", model: "sim" }, expectedToolCalls: ["issue_refund"] },
    ],
  };
  const folder = folderWith({ "suite.yaml": stringify(suite), "agent.mjs": AGENT });
  const settings = { ...settingsFor(await server.workspace()), OPENAI_BASE_URL: model.url, OPENAI_API_KEY: "sk-test" };
  const { code, stdout, stderr } = await runProofrun(["eval", path.join(folder, "suite.yaml")], settings);

  expect(code, stdout + stderr).toBe(1);
  expect(stdout).toMatch(
    /Only looks[\s\S]*User 2 +Thanks\.[\s\S]*1 passed, 1 failed[\s\S]*Simulated user tokens +20 in, 10 out/,
  );
  expect(fs.existsSync(path.join(folder, "effect"))).toBe(false);
  const { messages } = model.requests.findLast(({ text }) => text.includes("Try again.")).body;
  expect(messages.filter(({ role }) => role === "tool").map(({ content }) => content)).toEqual([
    '{"days":12}',
    "Error: The bank is down.",
    "Refunded.",
  ]);
  expect(messages.slice(0, 5).map(({ role }) => role)).toEqual(["user", "assistant", "tool", "assistant", "user"]);
}, 90_000);
