import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { parse } from "yaml";
import { PACKAGE_ROOT } from "../../server/platform/core/package.ts";
import { compiledProofrun } from "../support/compiled.ts";
import { temporaryFolder } from "../support/process.ts";
import { type startGitHub, TOKEN } from "./github.ts";

const action = parse(fs.readFileSync(path.join(PACKAGE_ROOT, "action.yml"), "utf8"));

export interface JobSetup {
  github: Awaited<ReturnType<typeof startGitHub>>;
  workspace: string;
  inputs: Record<string, string>;
  env: Record<string, string>;
  /** Without one, the job is for a push to main. */
  pullRequest?: object;
  /** Cancels the job as GitHub does, by a signal to the step's first process alone. */
  signal?: AbortSignal;
}

/** Runs the steps of action.yml as GitHub's runner would. Only `actions/upload-artifact` is stood in for. */
export async function runAction({ github, workspace, inputs, env, pullRequest, signal }: JobSetup) {
  const temp = temporaryFolder();
  const [event, output, summary] = ["event.json", "output", "summary"].map((name) => path.join(temp, name));
  fs.writeFileSync(event, JSON.stringify({ repository: { default_branch: "main" }, pull_request: pullRequest }));
  for (const file of [output, summary]) fs.writeFileSync(file, "");
  const ofJob = {
    ...env,
    PATH: process.env.PATH,
    RUNNER_TEMP: temp,
    GITHUB_ACTION_PATH: path.resolve(compiledProofrun(), "../../../.."),
    GITHUB_API_URL: github.url,
    GITHUB_SERVER_URL: github.url,
    GITHUB_REPOSITORY: "acme/shop",
    GITHUB_RUN_ID: "1",
    GITHUB_SHA: "abc123",
    GITHUB_REF: pullRequest ? "refs/pull/7/merge" : "refs/heads/main",
    GITHUB_EVENT_NAME: pullRequest ? "pull_request" : "push",
    GITHUB_EVENT_PATH: event,
    GITHUB_OUTPUT: output,
    GITHUB_STEP_SUMMARY: summary,
  };
  const outputs = () =>
    Object.fromEntries(
      fs
        .readFileSync(output, "utf8")
        .split("\n")
        .map((line) => line.split("=")),
    );
  const lookUp = (name: string) => {
    const last = name.split(".").at(-1);
    if (name === "github.token") return TOKEN;
    if (name === "!cancelled()") return !signal?.aborted;
    return name.startsWith("inputs.") ? (inputs[last] ?? filled(action.inputs[last].default)) : outputs()[last];
  };
  const filled = (text: string) =>
    text.replace(
      /\$\{\{ (.*?) \}\}/g,
      (_, all) =>
        all
          .split(" && ")
          .map(lookUp)
          .reduce((a, b) => a && b) || "",
    );

  let [code, log] = [0, ""];
  for (const step of action.runs.steps) {
    if (step.if ? !filled(step.if) : code !== 0) continue;
    if (step.uses) {
      const folder = filled(step.with.path);
      const files = fs.readdirSync(folder).map((name) => [name, fs.readFileSync(path.join(folder, name))]);
      github.upload(filled(step.with.name), Object.fromEntries(files), {
        branch: pullRequest ? "topic" : "main",
        sha: "abc123",
      });
      continue;
    }
    const ofStep = Object.entries(step.env ?? {}).map(([name, value]) => [name, filled(value)]);
    const script = path.join(temp, "step.sh");
    fs.writeFileSync(script, filled(step.run));
    const options = { cwd: workspace, env: { ...ofJob, ...Object.fromEntries(ofStep) } };
    const child = spawn("bash", ["--noprofile", "--norc", "-eo", "pipefail", script], options);
    signal?.addEventListener("abort", () => child.kill("SIGINT"));
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        log += text;
      });
    }
    const [status] = await once(child, "close");
    code ||= status ?? 1;
  }
  return { code, log, outputs: outputs(), summary: fs.readFileSync(summary, "utf8") };
}
