import { Readable } from "node:stream";
import { type Context, Hono } from "hono";
import { z } from "zod";
import {
  type ExportedFile,
  exportResults,
  exportReviews,
  exportTestCases,
} from "../../domain/files/case-files/export.ts";
import { FILE_FORMATS, type FileFormat } from "../../domain/files/case-files/formats/file-formats.ts";
import { parse } from "../../platform/core/input.ts";
import type { Admitted } from "../access/admission.ts";

const query = z.object({ format: z.enum(FILE_FORMATS).default("json"), tag: z.string().optional() });

/** Exports as plain downloads, which unlike a GraphQL reply are never held in memory. */
export function downloadRoutes(): Hono<Admitted> {
  return new Hono<Admitted>()
    .get("/api/v1/eval_runs/:id/export", (c) =>
      download(c, (format, tag) => exportResults(c.var.caller, c.req.param("id"), format, { tag })),
    )
    .get("/api/v1/eval_suites/:id/export", (c) =>
      download(c, (format, tag) => exportTestCases(c.var.caller, { suiteId: c.req.param("id") }, format, { tag })),
    )
    .get("/api/v1/targets/:id/export", (c) =>
      download(c, (format, tag) => exportTestCases(c.var.caller, { targetId: c.req.param("id") }, format, { tag })),
    )
    .get("/api/v1/reviews/export", (c) => {
      const { queue, run, suite, target, metric } = c.req.query();
      const selection = { queueId: queue, runId: run, suiteId: suite, targetId: target, metric };
      return download(c, (format) => exportReviews(c.var.caller, selection, format));
    });
}

async function download(
  c: Context,
  write: (format: FileFormat, tag?: string) => Promise<ExportedFile>,
): Promise<Response> {
  const { format, tag } = parse(query, c.req.query());
  const { fileName, mediaType, size, content } = await write(format, tag);
  // The file stays open until it has been read, which it never is for a HEAD, or for a client that has gone.
  if (c.req.raw.signal.aborted || c.req.raw.method === "HEAD") content.destroy();
  c.req.raw.signal.addEventListener("abort", () => content.destroy());
  return c.body(Readable.toWeb(content.destroyed ? Readable.from([]) : content) as ReadableStream, 200, {
    "content-type": mediaType,
    "content-length": String(size),
    "content-disposition": `attachment; filename*=UTF-8''${encodeURIComponent(fileName)}`,
  });
}
