import { Readable } from "node:stream";
import type { Context } from "hono";
import { z } from "zod";
import {
  type ExportedFile,
  exportResults,
  exportReviews,
  exportTestCases,
} from "../../domain/files/case-files/export.ts";
import { FILE_FORMATS } from "../../domain/files/case-files/formats/file-formats.ts";
import { type Caller, requireScope } from "../../domain/workspaces/caller.ts";
import { parse } from "../../platform/core/input.ts";
import type { Admitted } from "../access/admission.ts";
import type { Operation, Subject } from "./conventions/operation.ts";

const QUERY = {
  format: z.enum(FILE_FORMATS).default("json").describe("The file's format."),
  tag: z.string().optional().describe("Only the cases with this tag."),
  queue: z.string().optional().describe("The id of a review queue, in place of a run, a suite or a target."),
  run: z.string().optional().describe("The id of a run."),
  suite: z.string().optional().describe("The id of a suite."),
  target: z.string().optional().describe("The id of a target."),
  metric: z.string().optional().describe("A person's review of this metric's score replaces theirs of the whole."),
};
const { format, tag, ...OF_REVIEWS } = QUERY;

type Query = z.output<z.ZodObject<typeof QUERY>>;

/** An export as a plain download, which unlike a GraphQL reply is never held in memory. It is no MCP tool. */
export interface Download extends Pick<Operation, "name" | "path" | "summary" | "scopes" | "query"> {
  subject?: Omit<Subject<unknown>, "find">;
  write(caller: Caller, id: string, query: Query): Promise<ExportedFile>;
}

export const DOWNLOADS: Download[] = [
  {
    name: "export_eval_run",
    path: "/api/v1/eval_runs/{eval_run_id}/export",
    summary: "Download a run's results",
    scopes: ["run:read"],
    subject: { parameter: "eval_run_id", description: "The run's id." },
    query: { format, tag },
    write: (caller, id, { format, tag }) => exportResults(caller, id, format, { tag }),
  },
  {
    name: "export_eval_suite",
    path: "/api/v1/eval_suites/{eval_suite_id}/export",
    summary: "Download a suite's cases",
    scopes: ["test_case:read"],
    subject: { parameter: "eval_suite_id", description: "The suite's id." },
    query: { format, tag },
    write: (caller, suiteId, { format, tag }) => exportTestCases(caller, { suiteId }, format, { tag }),
  },
  {
    name: "export_target",
    path: "/api/v1/targets/{target_id}/export",
    summary: "Download a target's own cases",
    scopes: ["test_case:read"],
    subject: { parameter: "target_id", description: "The id of an agent, a team or a workflow." },
    query: { format, tag },
    write: (caller, targetId, { format, tag }) => exportTestCases(caller, { targetId }, format, { tag }),
  },
  {
    name: "export_reviews",
    path: "/api/v1/reviews/export",
    summary: "Download reviewed answers with their labels",
    scopes: ["review:read", "run:read"],
    query: { format, ...OF_REVIEWS },
    write: (caller, _, { format, queue, run, suite, target, metric }) =>
      exportReviews(caller, { queueId: queue, runId: run, suiteId: suite, targetId: target, metric }, format),
  },
];

export async function sendDownload(c: Context<Admitted>, { scopes, write }: Download): Promise<Response> {
  const { caller } = c.var;
  requireScope(caller, ...scopes);
  const query = parse(z.object(QUERY), c.req.query());
  const { fileName, mediaType, size, content } = await write(caller, c.req.param("id") ?? "", query);
  // The file stays open until it has been read, which it never is for a HEAD, or for a client that has gone.
  if (c.req.raw.signal.aborted || c.req.raw.method === "HEAD") content.destroy();
  c.req.raw.signal.addEventListener("abort", () => content.destroy());
  return c.body(Readable.toWeb(content.destroyed ? Readable.from([]) : content) as ReadableStream, 200, {
    "content-type": mediaType,
    "content-length": String(size),
    "content-disposition": `attachment; filename*=UTF-8''${encodeURIComponent(fileName)}`,
  });
}
