import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { fingerprint } from "../../platform/core/json.ts";
import { readVariables } from "../../platform/core/settings.ts";
import { slugOf } from "../../platform/core/slug.ts";

const variables = z.object({
  PROOFRUN_ACTION_SUITE: z.string("The action needs its `suite` input."),
  PROOFRUN_ACTION_NAME: z.string().optional(),
  GITHUB_EVENT_NAME: z.string(),
  GITHUB_EVENT_PATH: z.string(),
  GITHUB_REF: z.string(),
  GITHUB_SHA: z.string(),
  GITHUB_SERVER_URL: z.string(),
  GITHUB_REPOSITORY: z.string(),
  GITHUB_RUN_ID: z.string(),
  RUNNER_TEMP: z.string(),
});

const commit = z.object({ ref: z.string(), sha: z.string() });
const payload = z.object({
  repository: z.object({ default_branch: z.string() }).optional(),
  pull_request: z.object({ number: z.int(), base: commit, head: commit }).optional(),
  merge_group: z.object({ base_ref: z.string(), base_sha: z.string() }).optional(),
});

/** Other events, such as a comment, run under the default branch's name whatever code they check out. */
const EVENTS_OF_A_BRANCH = ["push", "schedule", "workflow_dispatch"];

/** What the action knows of the job that it runs in. */
export interface Job {
  suite: string;
  /** Marks its artifacts and its comment. It holds only letters, digits, `_` and `-`. */
  key: string;
  sha: string;
  url: string;
  /** The branch whose own code this is. Null for a change that is only proposed. */
  branch: string | null;
  pullRequest: { number: number; headSha: string } | null;
  /** What to compare with. */
  base: { branch: string; sha: string | null };
  baselineFile: string;
  reportsFolder: string;
}

export function readJob(environment: NodeJS.ProcessEnv): Job {
  const env = readVariables(variables, environment);
  const event = payload.parse(JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, "utf8")));
  const { pull_request: pull, merge_group: queued, repository } = event;
  const name = env.PROOFRUN_ACTION_NAME ?? env.PROOFRUN_ACTION_SUITE;
  // "a/b.yaml" and "a-b.yaml" have one slug, and must not have one baseline.
  const key = `${slugOf(name)}-${fingerprint(name).slice(0, 6)}`;
  const isOfBranch = EVENTS_OF_A_BRANCH.includes(env.GITHUB_EVENT_NAME) && env.GITHUB_REF.startsWith("refs/heads/");
  // A scheduled run's event may name no repository, and is always on the default branch.
  const baseRef = pull?.base.ref ?? queued?.base_ref ?? repository?.default_branch ?? env.GITHUB_REF;
  return {
    suite: env.PROOFRUN_ACTION_SUITE,
    key,
    sha: env.GITHUB_SHA,
    url: `${env.GITHUB_SERVER_URL}/${env.GITHUB_REPOSITORY}/actions/runs/${env.GITHUB_RUN_ID}`,
    branch: isOfBranch ? branchOf(env.GITHUB_REF) : null,
    pullRequest: pull ? { number: pull.number, headSha: pull.head.sha } : null,
    base: { branch: branchOf(baseRef), sha: pull?.base.sha ?? queued?.base_sha ?? null },
    baselineFile: join(env.RUNNER_TEMP, `proofrun-${key}-baseline.json`),
    reportsFolder: join(env.RUNNER_TEMP, `proofrun-${key}`),
  };
}

export function baselineArtifact({ key }: Job): string {
  return `proofrun-baseline-${key}`;
}

function branchOf(ref: string): string {
  return ref.replace(/^refs\/heads\//, "");
}
