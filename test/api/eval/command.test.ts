import fs from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { startSupportAgent } from "../../../examples/support-agent/agent.ts";
import { readRun } from "../../support/arrange.ts";
import { createDatabase } from "../../support/database.ts";
import { hang } from "../../support/http-server.ts";
import { runProofrun, spawnProofrun, temporaryFolder } from "../../support/process.ts";
import { serverForFile, startServer } from "../../support/server.ts";
import { agentServer, settingsFor, suiteOf, written } from "./suites.ts";

const server = await serverForFile();

describe("proofrun eval", () => {
  it("runs the example by itself, with no server and no key, and catches its regression", async () => {
    const agent = await startSupportAgent({ port: 0 });
    onTestFinished(agent.close);
    const command = ["eval", "examples/support-agent/suite.yaml"];
    const PROOFRUN_DATA_DIR = temporaryFolder();

    const main = await runProofrun([...command, "--label", "branch=main"], {
      PROOFRUN_DATA_DIR,
      SUPPORT_AGENT_URL: agent.url,
    });
    expect(main).toMatchObject({ code: 0, stdout: expect.stringContaining("PASSED  9 of 10 passed, and 90% must.") });
    const change = await runProofrun([...command, "--baseline", "branch=main", "--max-regression", "5"], {
      PROOFRUN_DATA_DIR,
      SUPPORT_AGENT_URL: `${agent.url}/v2`,
    });
    expect(change).toMatchObject({ code: 1, stdout: expect.stringContaining("REGRESSED  6 of 10 passed") });
    expect(change.stdout).toMatch(/Change +-30 points over 10 cases/);
  }, 120_000);

  it("shows failures with reasons and errors apart, in plain lines and in each report", async () => {
    const agent = await agentServer(({ body }) => (body.input === "Crash" ? { status: 400, body: "No." } : body.input));
    const { file, beside, read } = written(suiteOf({ url: agent.url }, ["OK", "Wrong", "Crash"]));
    const reports = ["--junit", beside("out/junit.xml"), "--json", beside("r.json"), "--markdown", beside("r.md")];
    const { code, stdout, stderr } = await runProofrun(
      ["eval", file, ...reports],
      settingsFor(await server.workspace()),
    );

    expect(code).toBe(1);
    expect(stdout).toMatch(/Failed \(1\)\s+✗ Case 2\s+Input +Wrong\s+Answer +Wrong\s+Contains +0.00 < 1.00 +.*"OK"/);
    expect(stdout).toMatch(/Errored \(1\)\s+! ENDPOINT_STATUS\s+Cause .*HTTP 400.*\s+Cases +Case 3/);
    expect(stderr).toContain("3/3  1 passed, 1 failed, 1 errored\n");
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]/u);
    expect(read("out/junit.xml")).toContain('<testsuites name="Checks" tests="4" failures="2" errors="1"');
    expect(read("r.md")).toContain("## ❌ Checks: failed");
    expect(JSON.parse(read("r.json"))).toMatchObject({
      verdict: "FAILED",
      exitCode: 1,
      caseRuns: [{ status: "PASSED" }, { status: "FAILED" }, { status: "ERRORED" }],
    });
  });

  it("marks, filters, repeats and publishes a run, and publishes only once", async () => {
    const scopes = ["run", "eval_suite", "test_case", "target", "model"].map((resource) => `${resource}:write`);
    const api = await (await server.workspace()).withScopes(scopes);
    const cases = [
      { input: "OK", expectedOutput: "OK", tags: ["smoke"] },
      { input: "Wrong", expectedOutput: "OK" },
    ];
    const { file, beside, read } = written(suiteOf({ url: (await agentServer()).url }, [], { cases }));
    const flags = "--publish --tag smoke --trials 3 --label branch=main --revision abc123 --json".split(" ");
    const first = await runProofrun(["eval", file, ...flags, beside("r.json")], settingsFor(api));
    const second = await runProofrun(["eval", file, ...flags, beside("r.json")], settingsFor(api));

    expect(first).toMatchObject({ code: 0, stderr: expect.stringContaining("cases 2 created") });
    expect(second).toMatchObject({ code: 0, stderr: expect.stringContaining("nothing changed") });
    const run = { labels: { branch: "main" }, revision: "abc123", counts: { total: 3, passed: 3 } };
    expect(JSON.parse(read("r.json")).run).toMatchObject(run);
  });

  it("exits with 2 when there is no baseline, and compares with one given by id", async () => {
    const settings = settingsFor(await (await server.workspace()).withScopes(["run:write"]));
    const { file } = written(suiteOf({ url: (await agentServer()).url }));
    const first = await runProofrun(["eval", file, "--label", "branch=main", "--baseline", "branch=main"], settings);
    expect(first).toMatchObject({ code: 2, stdout: expect.stringContaining("No baseline was found") });

    const [, id = ""] = /\(run (.*)\)/.exec(first.stderr) ?? [];
    const second = await runProofrun(["eval", file, "--baseline", id], settings);
    expect(second).toMatchObject({ code: 0, stdout: expect.stringContaining(`run ${id}`) });
  });

  it("sends a secret from the environment, and prints it nowhere, even when the agent says it back", async () => {
    const agent = await agentServer(({ headers }) => `You sent ${headers.authorization}`);
    const { file, beside, read } = written(
      suiteOf({ url: agent.url, headers: { authorization: `Bearer \${AGENT_PASS}` } }),
    );
    const settings = { ...settingsFor(await server.workspace()), AGENT_PASS: "hunter2-hunter2" };
    const reports = ["junit", "json", "markdown"];
    const flags = reports.flatMap((name) => [`--${name}`, beside(name)]);
    const { stdout, stderr } = await runProofrun(["eval", file, ...flags], settings);

    expect(agent.requests[0]?.headers.authorization).toBe("Bearer hunter2-hunter2");
    for (const text of [stdout, ...reports.map(read)]) expect(text).toContain("You sent Bearer [redacted]");
    expect([stdout, stderr, ...reports.map(read)].join()).not.toContain("hunter2");
  });

  it("places what the server refuses at its line, or at its row in a data file", async () => {
    const lines = [
      "name: Checks",
      "target: { url: 'http://127.0.0.1:1' }",
      "cases:",
      "  - cases.csv",
      "  - input: Hi",
      "    metrics: [Nope]",
    ];
    const { file, beside } = written(lines.join("\n"));
    fs.writeFileSync(beside("cases.csv"), "question,expected\nOne,OK\nTwo,\n");
    const { code, stderr } = await runProofrun(["eval", file], settingsFor(await server.workspace()));

    expect(code).toBe(2);
    expect(stderr).toContain('cases.csv, row 3, column "expected": Expect something');
    expect(stderr).toContain("suite.yaml:6: cases.1.metrics.0.name: ");
  });

  it("cancels the run on Ctrl-C", async () => {
    const api = await server.workspace();
    const agent = await agentServer(({ body }) => (body.input === "OK" ? "OK" : hang));
    const command = spawnProofrun(
      ["eval", written(suiteOf({ url: agent.url }, ["OK", "Slow"])).file],
      settingsFor(api),
    );
    const [, id = ""] = await command.prints(/\(run (.*)\)[\s\S]*1\/2/);
    command.child.kill("SIGINT");

    expect(await command.ended).toMatchObject({ code: 2, stdout: expect.stringContaining("CANCELLED") });
    expect(await readRun(api, id)).toMatchObject({ status: "CANCELLED", counts: { passed: 1, cancelled: 1 } });
  });

  it("follows a run through a restart of the server", async () => {
    const database = await createDatabase();
    onTestFinished(async () => void (await database.drop()));
    const first = await startServer({ DATABASE_URL: database.url }, { worker: false });
    const command = spawnProofrun(
      ["eval", written(suiteOf({ url: (await agentServer()).url })).file],
      settingsFor(first.admin),
    );
    await command.prints(/waiting for a worker/);
    await first.stop();
    await command.prints(/waiting for the server to come back/);
    const second = await startServer({ DATABASE_URL: database.url, PORT: new URL(first.url).port });
    onTestFinished(second.stop);

    expect(await command.ended).toMatchObject({ code: 0, stdout: expect.stringContaining("PASSED  1 of 1 passed.") });
  });

  it.each([
    ["every case errors", [], /INCONCLUSIVE/],
    ["no case has the tag", ["--tag", "missing"], /no enabled test case/],
    ["a limit has no baseline", ["--max-regression", "5"], /needs a --baseline/],
    ["a report would replace the suite", ["--json", "FILE"], /would write over/],
  ])("exits with 2 when %s", async (_, flags, message) => {
    const { file } = written(
      suiteOf({ url: (await agentServer(() => ({ status: 400 }))).url }, ["OK"], { passThreshold: 0 }),
    );
    const args = ["eval", file, ...flags.map((flag) => flag.replace("FILE", file))];
    const { code, stdout, stderr } = await runProofrun(args, settingsFor(await server.workspace()));
    expect(stdout + stderr).toMatch(message);
    expect(code).toBe(2);
  });
});
