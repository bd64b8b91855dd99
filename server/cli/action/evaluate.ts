import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { readVariables } from "../../platform/core/settings.ts";
import { evalCommand } from "../eval/command.ts";
import { readSource } from "../eval/source.ts";
import { baselineArtifact, type Job } from "./job.ts";

const variables = z.object({
  PROOFRUN_ACTION_MAX_REGRESSION: z.string().default("0"),
  PROOFRUN_ACTION_FAIL_ON: z.string().default("drop"),
  PROOFRUN_ACTION_ARGS: z.string().default(""),
  PROOFRUN_ACTION_REQUIRE_BASELINE: z.stringbool().default(true),
  GITHUB_OUTPUT: z.string(),
});

type Variables = z.output<typeof variables>;

/** Runs `proofrun eval`, whose exit code is the step's, and says under which name its reports are to be kept. */
export async function evaluateSuite(job: Job): Promise<void> {
  const env = readVariables(variables, process.env);
  const inReports = (name: string) => join(job.reportsFolder, name);
  const options = [
    ...gateOptions(job, env),
    ...labelsOf(job, job.branch ?? `pr-${job.pullRequest?.number ?? job.sha}`).map((label) => `--label=${label}`),
    `--revision=${job.sha}`,
    ...env.PROOFRUN_ACTION_ARGS.split(/\s+/).filter(Boolean),
    `--json=${inReports("report.json")}`,
    `--markdown=${inReports("report.md")}`,
    `--junit=${inReports("junit.xml")}`,
  ];
  await evalCommand()
    .exitOverride()
    .parseAsync([...options, "--", job.suite], { from: "user" });

  // With --dry-run there is none, and the step fails, as a gate with no verdict must.
  const { verdict, run } = JSON.parse(readFileSync(inReports("report.json"), "utf8"));
  const isBaseline = job.branch !== null && ["PASSED", "FAILED"].includes(run?.status);
  const artifact = isBaseline ? baselineArtifact(job) : `proofrun-reports-${job.key}`;
  appendFileSync(env.GITHUB_OUTPUT, `verdict=${verdict}\nreports=${job.reportsFolder}\nartifact=${artifact}\n`);
}

function gateOptions(job: Job, env: Variables): string[] {
  const hasFile = existsSync(job.baselineFile);
  const mayGoWithout = job.branch === job.base.branch || !env.PROOFRUN_ACTION_REQUIRE_BASELINE;
  if (!hasFile && mayGoWithout) return [];
  // With no artifact, a server that outlives the job may still have the run. If none has, the gate is inconclusive.
  const baselines = hasFile ? [job.baselineFile] : labelsOf(job, job.base.branch);
  return [
    ...baselines.map((baseline) => `--baseline=${baseline}`),
    `--max-regression=${env.PROOFRUN_ACTION_MAX_REGRESSION}`,
    `--fail-on=${env.PROOFRUN_ACTION_FAIL_ON}`,
    // The default of 100 would fail every change for what was failing before it.
    ...("passThreshold" in readSource(job.suite).value ? [] : ["--threshold=0"]),
  ];
}

function labelsOf({ key }: Job, branch: string): string[] {
  return [`branch=${branch}`, `job=${key}`];
}
