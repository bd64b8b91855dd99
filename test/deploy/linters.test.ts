import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { PACKAGE_ROOT } from "../../server/platform/core/package.ts";
import { temporaryFolder } from "../support/process.ts";

const read = (file: string) => fs.readFileSync(path.join(PACKAGE_ROOT, file), "utf8");

/** What a linter has to say, which is nothing if it is content. `scripts/test-deploy.sh` installs them. */
function complaints(program: string, args: string[], options = {}) {
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    cwd: PACKAGE_ROOT,
    encoding: "utf8",
    ...options,
  });
  if (error) throw error;
  return status === 0 ? stdout + stderr : `Exit ${status}: ${stdout}${stderr}`;
}

it("actionlint accepts the documented workflow, and the action's own steps", () => {
  const repository = temporaryFolder();
  const workflows = path.join(repository, ".github", "workflows");
  for (const folder of [workflows, path.join(repository, ".git")]) fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(repository, "action.yml"), read("action.yml"));

  // As a local action, its metadata and the inputs that the workflow gives it are checked too.
  const [, documented] = /```yaml\n(name: Evals.*?)```/s.exec(read("docs/ci.md"));
  fs.writeFileSync(path.join(workflows, "evals.yml"), documented.replace("OWNER/proofrun@COMMIT", "./"));

  // actionlint does not look into a composite action's steps, so they are given to it as a workflow's.
  const { inputs, outputs, runs } = parse(read("action.yml"));
  const mapped = (record: object, to) => Object.fromEntries(Object.entries(record).map(([key, it]) => [key, to(it)]));
  const steps = {
    on: { workflow_call: { inputs: mapped(inputs, () => ({ type: "string" })) } },
    jobs: { action: { "runs-on": "ubuntu-latest", outputs: mapped(outputs, ({ value }) => value), steps: runs.steps } },
  };
  fs.writeFileSync(path.join(workflows, "steps.yml"), stringify(steps));
  expect(complaints("actionlint", [], { cwd: repository })).toBe("");
});

it("dockerfile-utils accepts the Dockerfile, and ShellCheck its commands", () => {
  expect(complaints("dockerfile-utils", ["lint", "Dockerfile"])).toBe("");
  const commands = read("Dockerfile").match(/(?<=^RUN )(.*\\\n)*.*/gm);
  expect(complaints("shellcheck", ["--shell=sh", "-"], { input: commands.join("\n") })).toBe("");
});

it("Compose accepts its file, but not without the secrets", () => {
  const check = (variables: object) =>
    complaints("docker-compose", ["--env-file=/dev/null", "config", "--quiet"], {
      env: { PATH: process.env.PATH, ...variables },
    });
  expect(check({ POSTGRES_PASSWORD: "a", PROOFRUN_SECRET_KEY: "b", PROOFRUN_ADMIN_TOKEN: "c" })).toBe("");
  expect(check({})).toContain("Set it in .env");
});
