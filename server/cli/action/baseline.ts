import { rmSync, writeFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { z } from "zod";
import { messageOf, SetupError } from "../../platform/core/errors.ts";
import { readSnapshot } from "../eval/baseline-file.ts";
import { callGitHub, GitHubError, listAll } from "./github.ts";
import { baselineArtifact, type Job } from "./job.ts";

const artifact = z.object({
  id: z.int(),
  expired: z.boolean(),
  created_at: z.string(),
  workflow_run: z
    .object({
      repository_id: z.int(),
      head_repository_id: z.int().nullable(),
      head_branch: z.string().nullable(),
      head_sha: z.string(),
    })
    .nullish(),
});
const artifactPage = z.object({ artifacts: z.array(artifact) }).transform(({ artifacts }) => artifacts);

/** Saves the report of the commit that a change is based on, or else the newest of that branch, if there is one. */
export async function fetchBaseline(job: Job): Promise<void> {
  for (const earlier of [job.baselineFile, job.reportsFolder]) rmSync(earlier, { recursive: true, force: true });
  const listing = listAll("/{repo}/actions/artifacts", artifactPage, { name: baselineArtifact(job) });
  const newestFirst = (await listing.catch(withAdvice))
    // A fork can call its branch "main" too, and upload what it likes from a pull request.
    .filter(
      ({ workflow_run: run }) => run?.head_branch === job.base.branch && run.head_repository_id === run.repository_id,
    )
    .filter(({ expired }) => !expired)
    .sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at));
  const chosen = newestFirst.find(({ workflow_run: run }) => run?.head_sha === job.base.sha) ?? newestFirst[0];
  if (!chosen) return console.log(`The branch ${job.base.branch} has no baseline. Run this workflow on it.`);

  const zip = await (await callGitHub("GET", `/{repo}/actions/artifacts/${chosen.id}/zip`)).arrayBuffer();
  try {
    const files = unzipSync(new Uint8Array(zip), { filter: ({ name }) => name === "report.json" });
    writeFileSync(job.baselineFile, files["report.json"] ?? "");
    readSnapshot(job.baselineFile);
    console.log(`The baseline is the run of ${chosen.workflow_run?.head_sha} on ${job.base.branch}.`);
  } catch (error) {
    // Failing here would also keep the branch's own job from replacing it.
    rmSync(job.baselineFile, { force: true });
    console.log(`The baseline of ${job.base.branch} cannot be used. ${messageOf(error)}`);
  }
}

function withAdvice(error: unknown): never {
  const isRefused = error instanceof GitHubError && error.status === 403;
  throw isRefused ? new SetupError(`${error.message} Give the job the permission "actions: read".`) : error;
}
