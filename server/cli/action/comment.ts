import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { code } from "../reports/markdown.ts";
import { callGitHub, GitHubError, listAll } from "./github.ts";
import type { Job } from "./job.ts";

/** GitHub refuses a comment of more than 65,536 characters. */
const REPORT_LENGTH = 60_000;

const user = z.object({ login: z.string(), type: z.string() });
const commentPage = z.array(z.object({ id: z.int(), body: z.string().nullish(), user: user.nullable() }));

/** Puts the report in the job's summary and in the pull request's one comment. The verdict stands if that is refused. */
export async function comment(job: Job): Promise<void> {
  const report = reportOf(job);
  if (process.env.GITHUB_STEP_SUMMARY) appendFileSync(process.env.GITHUB_STEP_SUMMARY, report);
  if (!job.pullRequest) return;

  const { number, headSha } = job.pullRequest;
  const marker = `<!-- proofrun ${job.key} -->`;
  const body = `${marker}\n${shortened(report)}\nCommit ${headSha}. [The job](${job.url}) has the log and the full reports.`;
  try {
    const id = await findOwnComment(number, marker);
    if (id) await callGitHub("PATCH", `/{repo}/issues/comments/${id}`, { body });
    else await callGitHub("POST", `/{repo}/issues/${number}/comments`, { body });
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
    console.log(
      `${error.message} A comment needs "pull-requests: write", which a fork's job never has. See the summary.`,
    );
  }
}

/** A job that broke off has to replace the last commit's verdict too. */
function reportOf({ reportsFolder, suite }: Job): string {
  const file = join(reportsFolder, "report.md");
  const report = existsSync(file) ? readFileSync(file, "utf8") : "";
  return report || `## ⚠️ ${code(suite)}: no verdict\n\nThe suite could not be run. The job's log says why.\n`;
}

/** Cuts between lines, since what is quoted in a line would be Markdown again without its closing mark. */
function shortened(report: string): string {
  if (report.length <= REPORT_LENGTH) return report;
  return `${report.slice(0, report.lastIndexOf("\n", REPORT_LENGTH))}\n\nThe rest is in the job's summary.\n`;
}

/** Anyone can write the marker, and could then edit the verdict. The job's own token is a bot's, and has no `/user`. */
async function findOwnComment(number: number, marker: string): Promise<number | undefined> {
  const own = await callGitHub("GET", "/user").then(
    async (reply) => user.parse(await reply.json()),
    () => null,
  );
  const comments = await listAll(`/{repo}/issues/${number}/comments`, commentPage);
  const marked = comments.filter(({ body }) => body?.startsWith(marker));
  return marked.find(({ user }) => (own ? user?.login === own.login : user?.type === "Bot"))?.id;
}
