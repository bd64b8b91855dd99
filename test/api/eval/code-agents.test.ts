import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { loadSuite } from "../../../server/cli/eval/load.ts";
import { findAgents } from "../../../server/cli/init/find-agent.ts";
import { gitRevision } from "../../../server/cli/runner/revision.ts";
import { finished, startRun } from "../../support/arrange.ts";
import { folderWith, isRunning } from "../../support/code-agents.ts";
import { runProofrun, spawnProofrun } from "../../support/process.ts";
import { serverForFile } from "../../support/server.ts";
import { agentServer, settingsFor, suiteOf } from "./suites.ts";

const server = await serverForFile();

function checkout(suite: object, files: Record<string, string> = {}) {
  const folder = folderWith({ "suite.yaml": stringify(suite), ...files });
  const git = (...args: string[]) => execFileSync("git", args, { cwd: folder, encoding: "utf8", stdio: "pipe" }).trim();
  git("init");
  git("add", ".");
  git(
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.com",
    "-c",
    "commit.gpgsign=false",
    "commit",
    "-m",
    "First",
  );
  const at = (name: string) => path.join(folder, name);
  return { folder, at, file: at("suite.yaml"), commit: git("rev-parse", "HEAD") };
}

test("a CI job runs its module, command and local URL for a shared server, and keeps its secrets", async () => {
  const api = await server.workspace();
  const local = await agentServer(({ body }) => `${body.input} url`);
  const steps = [
    { name: "Module", module: "./agent.js", guard: false },
    { name: "Command", command: ["sh", "-c", 'cat; echo " command"'], guard: false },
    { name: "Local", url: local.url, local: true, headers: { authorization: "Bearer local-secret" } },
  ];
  const { file, at, commit } = checkout(suiteOf({ steps }), {
    "agent.js":
      "export default (prompt) => [prompt, process.env.SHOP, process.env.PROOFRUN_TOKEN ?? 'no-token'].join(' ');",
    "test.env": "SHOP='from-file'\nDATABASE_URL=mysql://of-the-application\n",
  });
  expect(JSON.stringify((await loadSuite(file)).file)).not.toContain("local-secret");

  const { code, stderr } = await runProofrun(
    ["eval", file, "--env-file", at("test.env")],
    settingsFor(await api.withScopes(["run:write"])),
  );
  expect(code, stderr).toBe(0);
  const { runs } = await api.graphql("{ runs { nodes { isolation revision caseRuns { nodes { output } } } } }");
  expect(runs.nodes).toEqual([
    {
      isolation: "COOPERATIVE",
      revision: commit,
      caseRuns: { nodes: [{ output: "OK from-file no-token command url" }] },
    },
  ]);
  expect(local.requests[0].headers.authorization).toBe("Bearer local-secret");
});

test("kill -9 of the command ends an agent that is stuck, and what it started", async () => {
  const command = ["sh", "-c", "sleep 60 & echo $$ $! > pids.tmp; mv pids.tmp pids; while :; do sleep 1; done"];
  const { file, at } = checkout(suiteOf({ command, guard: false }));
  const { child } = spawnProofrun(["eval", file], settingsFor(await server.workspace()));
  await expect.poll(() => fs.existsSync(at("pids"))).toBe(true);
  const pids = fs.readFileSync(at("pids"), "utf8").split(" ").map(Number);
  expect(pids.map(isRunning)).toEqual([true, true]);
  child.kill("SIGKILL");
  await expect.poll(() => pids.map(isRunning)).toEqual([false, false]);
});

test("connect serves a published agent until its code changes", async () => {
  const api = await server.workspace();
  const { file, at, commit } = checkout(suiteOf({ command: ["sh", "agent.sh"], guard: false }), { "agent.sh": "cat" });
  const { prints, ended } = spawnProofrun(["connect", file, "--publish"], settingsFor(api));
  await prints(new RegExp(`Connected.*${commit}`));
  const suiteId = (await api.graphql("{ suites { nodes { id } } }")).suites.nodes[0].id;
  expect((await finished(api, await startRun(api, { suiteId }))).status).toBe("PASSED");

  fs.writeFileSync(at("agent.sh"), "echo OK");
  const id = await startRun(api, { suiteId });
  expect(await ended).toMatchObject({ code: 2, stderr: expect.stringContaining(`now at revision ${commit}-dirty.`) });
  const { run } = await api.graphql("query ($id: ID!) { run(id: $id) { waitingReason } }", { id });
  expect(run.waitingReason).toBe("NO_RUNNER");
});

test("each state of the code has its own revision, and a report changes none", async () => {
  const { folder, at, commit } = checkout({}, { "agent.py": "one" });
  const after = (name: string, text: string) => {
    fs.writeFileSync(at(name), text);
    return gitRevision(folder);
  };
  expect([await after("junit.xml", "<a/>"), await after("agent.py", "one")]).toEqual([commit, commit]);
  const changed = [await after("agent.py", "two"), await after("new.py", "a"), await after("new.py", "b")];
  expect(new Set([commit, ...changed]).size).toBe(4);
  expect(await gitRevision(folderWith({}))).toBeNull();
});

test.each([
  [{ module: "a.ts", guard: false, allowTools: ["search"] }, "target.allowTools: Needs the guard."],
  [{ module: "a.ts", instructions: "Be kind." }, 'target.instructions: Is for an agent on a model, and "module"'],
  [{ url: "http://127.0.0.1/", allowTools: ["search"] }, "target.allowTools: Is for an agent in a module"],
  [{ command: "python agent.py" }, "target.command: Must be a list of a program and its arguments"],
  [{ module: "agent.rb" }, "target.module: Must be a TypeScript, JavaScript or Python file"],
])("the target %j is refused", async (target, message) => {
  const folder = folderWith({ "suite.yaml": stringify(suiteOf(target)) });
  await expect(loadSuite(path.join(folder, "suite.yaml"))).rejects.toThrow(message);
});

test("the key of a model that only the agent uses is not sent to the server", async () => {
  const models = { cheap: { apiKey: "for-the-runner" }, judge: { apiKey: "for-the-server" } };
  const suite = suiteOf({ module: "a.ts", model: "cheap" }, ["OK"], { models, judge: "judge" });
  const { file, agents } = await loadSuite(path.join(folderWith({ "suite.yaml": stringify(suite) }), "suite.yaml"));
  expect(file.models).toEqual({ cheap: {}, judge: { apiKey: "for-the-server" } });
  expect(agents[0].spec.guard.swap.server.apiKey).toBe("for-the-runner");
});

test("the key of the agent's model is sent when that model also plays the user", async () => {
  const models = { cheap: { apiKey: "for-both" }, judge: { apiKey: "for-the-server" } };
  const cases = [{ user: { goal: "Get a refund.", model: "cheap" } }];
  const suite = { ...suiteOf({ module: "a.ts", model: "cheap" }, [], { models, judge: "judge" }), cases };
  const { file } = await loadSuite(path.join(folderWith({ "suite.yaml": stringify(suite) }), "suite.yaml"));
  expect(file.models).toEqual(models);
});

test("init picks the agent's function, and never a tool", async () => {
  const folder = folderWith({
    "src/support.py":
      "from agents import Agent\n@function_tool\ndef run(order): ...\nasync def answer_customer(text): ...",
    "src/agent_tools.ts": "export function refund(order) {}",
    "node_modules/agent/index.js": "import 'openai'; export default function () {}",
  });
  expect(findAgents(folder).map(({ file, entry }) => [path.relative(folder, file), entry])).toEqual([
    ["src/support.py", "answer_customer"],
    ["src/agent_tools.ts", null],
  ]);
  const output = path.join(folder, "proofrun.yaml");
  await runProofrun(["init", path.join(folder, "src/support.py"), "--output", output]);
  expect((await loadSuite(output)).agents[0].code).toMatchObject({
    source: "./src/support.py#answer_customer",
    guard: true,
  });
});
