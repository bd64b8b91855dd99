import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { messageOf, SetupError } from "../../platform/core/errors.ts";
import { readVariables } from "../../platform/core/settings.ts";

const variables = z.object({
  GITHUB_API_URL: z.url(),
  GITHUB_REPOSITORY: z.string(),
  PROOFRUN_ACTION_TOKEN: z.string("The action needs its `token` input."),
});

const PAGE_SIZE = 100;
const ATTEMPTS = 3;
const TIMEOUT_MS = 120_000;

export class GitHubError extends SetupError {
  constructor(
    message: string,
    readonly status: number | null,
  ) {
    super(message);
  }
}

/** Calls GitHub's REST API. In a path, `{repo}` is the job's repository. A redirect to another host loses the token. */
export async function callGitHub(method: string, path: string, body?: object): Promise<Response> {
  const { GITHUB_API_URL, GITHUB_REPOSITORY, PROOFRUN_ACTION_TOKEN } = readVariables(variables, process.env);
  const url = GITHUB_API_URL + path.replace("{repo}", `repos/${GITHUB_REPOSITORY}`);
  const headers = {
    authorization: `Bearer ${PROOFRUN_ACTION_TOKEN}`,
    accept: "application/vnd.github+json",
    "content-type": "application/json",
  };
  for (let attempt = 1; ; attempt++) {
    const request = { method, headers, body: JSON.stringify(body), signal: AbortSignal.timeout(TIMEOUT_MS) };
    const reply = await fetch(url, request).catch((error) => messageOf(error.cause ?? error));
    if (typeof reply !== "string" && reply.ok) return reply;
    const status = typeof reply === "string" ? null : reply.status;
    // A POST that seemed to fail may have made its comment.
    if ((status !== null && status < 500) || method === "POST" || attempt === ATTEMPTS) {
      const cause = typeof reply === "string" ? reply : `${status} ${(await reply.text()).slice(0, 200)}`;
      throw new GitHubError(`GitHub did not serve ${method} ${url} (${cause}).`, status);
    }
    await sleep(attempt * 1000);
  }
}

/** Every item of a list. `itemsIn` takes them out of one page. */
export async function listAll<Item>(path: string, itemsIn: z.ZodType<Item[]>, query = {}): Promise<Item[]> {
  const all: Item[] = [];
  for (let page = 1; ; page++) {
    const search = new URLSearchParams({ ...query, per_page: String(PAGE_SIZE), page: String(page) });
    const items = itemsIn.parse(await (await callGitHub("GET", `${path}?${search}`)).json());
    all.push(...items);
    if (items.length < PAGE_SIZE) return all;
  }
}
