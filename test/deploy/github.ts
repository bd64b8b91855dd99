import { zipSync } from "fflate";
import { onTestFinished } from "vitest";
import { type HttpReply, startHttpServer } from "../support/http-server.ts";

export const TOKEN = "the-token-of-the-job";
const REPOSITORY_ID = 1;

/** As much of GitHub's REST API as the action uses. Like GitHub, it serves an artifact from another host. */
export async function startGitHub() {
  const artifacts = [];
  const comments = [];
  const permissions = { actions: true, comments: true };
  const storage = await startHttpServer(({ path }) => ({
    raw: (response) => response.end(artifacts[Number(path.slice(1)) - 1].zip),
  }));
  const api = await startHttpServer<{ body: string }>(({ method, path, headers, body }): HttpReply => {
    const { pathname, searchParams: query } = new URL(path, "http://127.0.0.1");
    const [id] = /\d+/.exec(pathname) ?? [];
    const size = Math.min(Number(query.get("per_page") ?? 30), 100);
    const paged = (items: unknown[]) => items.slice((Number(query.get("page") ?? 1) - 1) * size).slice(0, size);
    const refused = { status: 403, body: { message: "Resource not accessible by integration" } };
    if (headers.authorization !== `Bearer ${TOKEN}`) return { status: 401 };
    if (pathname === "/user" || (pathname.includes("/actions/") && !permissions.actions)) return refused;
    if (method !== "GET" && !permissions.comments) return refused;
    if (body?.body.length > 65_536) return { status: 422, body: { message: "Body is too long" } };

    switch (`${method} ${pathname.replace("/repos/acme/shop", "").replace(/\d+/, "N")}`) {
      case "GET /actions/artifacts": {
        const named = artifacts.filter(({ name }) => name === query.get("name")).map(({ zip: _, ...rest }) => rest);
        return { body: { total_count: named.length, artifacts: paged(named) } };
      }
      case "GET /actions/artifacts/N/zip":
        return { status: 302, headers: { location: `${storage.url}/${id}` } };
      case "GET /issues/N/comments":
        return { body: paged(comments) };
      case "POST /issues/N/comments":
        comments.push({ id: comments.length + 1, user: { login: "github-actions[bot]", type: "Bot" }, ...body });
        return { status: 201, body: comments.at(-1) };
      case "PATCH /issues/comments/N":
        return { body: Object.assign(comments[Number(id) - 1], body) };
      default:
        return { status: 404 };
    }
  });
  onTestFinished(api.close);
  onTestFinished(storage.close);

  function upload(
    name: string,
    files: Record<string, Uint8Array>,
    from: { branch: string; sha: string; isFork?: boolean },
  ) {
    const id = artifacts.length + 1;
    const workflow_run = {
      repository_id: REPOSITORY_ID,
      head_repository_id: from.isFork ? 2 : REPOSITORY_ID,
      head_branch: from.branch,
      head_sha: from.sha,
    };
    const created_at = new Date(id * 1000).toISOString();
    artifacts.push({ id, name, expired: false, created_at, workflow_run, zip: zipSync(files) });
  }

  return { url: api.url, storage, artifacts, comments, permissions, upload };
}
