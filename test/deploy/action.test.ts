import fs from "node:fs";
import path from "node:path";
import { unzipSync } from "fflate";
import { expect, it } from "vitest";
import { agentServer, settingsFor, suiteOf, written } from "../api/eval/suites.ts";
import { hang } from "../support/http-server.ts";
import { serverForFile } from "../support/server.ts";
import { type JobSetup, runAction } from "./action-runner.ts";
import { startGitHub } from "./github.ts";

const server = await serverForFile();
const pullRequest = {
  number: 7,
  title: "$(touch owned)",
  base: { ref: "main", sha: "an older commit" },
  head: { ref: "`touch owned`", sha: "def456" },
};

/** A repository whose suite has one case that always fails. Each job has a workspace of its own, so no state but the artifact. */
async function repository(fields = {}) {
  const github = await startGitHub();
  const agent = await agentServer(({ body }) => (body.input === "old" ? "No" : "OK"));
  const { file } = written(suiteOf({ url: agent.url }, ["old", "new", "fine"], fields));
  const workspace = path.dirname(file);
  const job = async (setup: Partial<JobSetup> = {}) => {
    const env = settingsFor(await server.workspace());
    return runAction({ github, workspace, env, ...setup, inputs: { suite: "suite.yaml", ...setup.inputs } });
  };
  return { github, agent, workspace, file, job };
}

it("passes an unchanged pull request, and turns its one comment to the case that a change broke", async () => {
  const { github, agent, workspace, job } = await repository({ name: "Checks @acme/all" });
  expect((await job()).outputs.artifact).toMatch(/^proofrun-baseline-suite-yaml/);
  const unchanged = await job({ pullRequest });
  expect([unchanged.code, unchanged.outputs.verdict], unchanged.log).toEqual([0, "PASSED"]);
  const [own] = github.comments;
  expect(own.body).toContain("✅");

  // The comment is now on the second page, behind a person's copy of it.
  const copies = Array.from({ length: 100 }, (_, index) => ({
    ...own,
    id: index + 1,
    user: { login: "sam", type: "User" },
  }));
  github.comments.splice(0, 1, ...copies, Object.assign(own, { id: 101 }));
  const answer = "No.\n::add-mask::a\n@everyone <img src=x> [pay](https://example.com) ``` $(touch owned)";
  agent.script(({ body }) => (body.input === "fine" ? "OK" : answer));
  const broken = await job({ pullRequest });
  expect([broken.code, broken.outputs.verdict]).toEqual([1, "REGRESSED"]);
  expect(github.comments.map(({ body }) => body.includes("✅"))).toEqual([...copies.map(() => true), false]);
  expect(own.body).toMatch(/Newly broken \(1\)\s+- `Case 2`.*Other failures \(1\)/s);
  expect(own.body.replace(/(`+).*?\1(?!`)/g, "")).not.toMatch(/@\w|<img|example\.com/);
  expect(broken.summary).toContain("Newly broken");
  expect(broken.log).not.toMatch(/^\s*::add-mask/m);
  expect(fs.readdirSync(workspace)).toEqual(["suite.yaml"]);
  expect(github.artifacts.filter(({ name }) => name.includes("baseline"))).toHaveLength(1);
  expect(github.storage.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
});

it("takes no baseline from a fork, another branch or a damaged artifact, and has no pass without one", async () => {
  const { github, job } = await repository();
  await job();
  const [{ name, zip }] = github.artifacts;
  github.artifacts[0].expired = true;
  github.upload(name, { "report.json": Buffer.from("{") }, { branch: "main", sha: "1" });
  github.upload(name, unzipSync(zip), { branch: "main", sha: "2", isFork: true });
  github.upload(name, unzipSync(zip), { branch: "topic", sha: "3" });
  const { code, log } = await job({ pullRequest });
  expect(log).toContain("cannot be used");
  expect([code, github.comments[0].body]).toEqual([2, expect.stringContaining("No baseline was found")]);
});

it("keeps a threshold that the file sets, and its verdict when it may not comment", async () => {
  const { github, job } = await repository({ passThreshold: 90 });
  await job();
  github.permissions.comments = false;
  expect(await job({ pullRequest })).toMatchObject({
    code: 1,
    log: expect.stringContaining("pull-requests: write"),
    summary: expect.stringContaining("90% must"),
  });
});

it("leaves no earlier pass standing when the suite cannot be run", async () => {
  const { github, job } = await repository({ passThreshold: 50 });
  expect((await job({ pullRequest, inputs: { "require-baseline": "false" } })).code).toBe(0);
  github.permissions.actions = false;
  expect(await job({ pullRequest })).toMatchObject({ code: 2, log: expect.stringContaining("actions: read") });
  expect(github.comments).toMatchObject([{ body: expect.stringContaining("no verdict") }]);
});

it("cancels the run when the job is cancelled, and keeps no baseline", async () => {
  const { github, agent, job } = await repository();
  const cancellation = new AbortController();
  agent.script(() => {
    cancellation.abort();
    return hang;
  });
  const { code, outputs } = await job({ signal: cancellation.signal });
  expect([code, outputs.verdict, github.artifacts]).toEqual([2, "CANCELLED", []]);
});
