import { mkdtemp, open, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import type { Readable } from "node:stream";
import pLimit from "p-limit";
import type { JsonObject } from "../../../platform/core/json.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { slugOf } from "../../../platform/core/slug.ts";
import type { Run } from "../../../platform/db/client.ts";
import { everyPage } from "../../../platform/db/page.ts";
import { type CaseFilter, listTestCases } from "../../catalog/cases/cases.ts";
import { findOwner, type Owner, type OwnerRef } from "../../catalog/cases/owner.ts";
import { fieldsOf } from "../../catalog/cases/rows.ts";
import type { TestCaseFields } from "../../catalog/content/input.ts";
import { everyTestCase } from "../../catalog/content/read.ts";
import { labelledAnswers } from "../../queues/labels.ts";
import { standingReviews } from "../../results/reviews/search.ts";
import { readCaseRuns } from "../../results/runs/read.ts";
import { errorOf } from "../../results/runs/results.ts";
import { type CaseRunFilter, getRun, listCaseRuns } from "../../results/runs/runs.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import type { FileFormat } from "./formats/file-formats.ts";
import { inThread } from "./in-thread.ts";
import { spoolRecords } from "./spool.ts";
import { casesLayout } from "./write-cases.ts";
import { type Layout, MEDIA_TYPES } from "./write-records.ts";
import { type CaseResult, resultsLayout } from "./write-results.ts";
import { REVIEWS_LAYOUT } from "./write-reviews.ts";

export interface ExportedFile {
  fileName: string;
  mediaType: string;
  /** In bytes. */
  size: number;
  /** It comes from a file that is gone once this has been read or destroyed. */
  content: Readable;
}

/** Each export holds a batch in memory, and its file on disk. */
const inTurn = pLimit(4);

/** A target's own cases or a suite's, as a file that imports to the same cases. */
export async function exportTestCases(
  caller: Caller,
  ref: OwnerRef,
  format: FileFormat,
  filter: CaseFilter,
  mostBytes: number = LIMITS.downloadBytes,
): Promise<ExportedFile> {
  requireScope(caller, "test_case:read");
  const owner = await findOwner(caller, ref);
  const file = await written(format, casesLayout(format), casesOf(caller, owner, filter), mostBytes);
  return { ...file, fileName: fileName(owner.name, "cases", format) };
}

/** A run's case runs as they stand, one record each. */
export async function exportResults(
  caller: Caller,
  runId: string,
  format: FileFormat,
  filter: CaseRunFilter,
  mostBytes: number = LIMITS.downloadBytes,
): Promise<ExportedFile> {
  const run = await getRun(caller, runId);
  const file = await written(format, resultsLayout(format), resultsOf(caller, run, filter), mostBytes);
  return { ...file, fileName: fileName(run.name, "results", format) };
}

/** The reviewed answers of a queue or of some runs, one record each, as a file to calibrate a metric on. */
export async function exportReviews(
  caller: Caller,
  selection: unknown,
  format: FileFormat,
  mostBytes: number = LIMITS.downloadBytes,
): Promise<ExportedFile> {
  const file = await written(format, REVIEWS_LAYOUT, await labelledAnswers(caller, selection), mostBytes);
  return { ...file, fileName: `reviews.${format}` };
}

function fileName(name: string, contents: string, format: FileFormat): string {
  return `${slugOf(name) || "proofrun"}-${contents}.${format}`;
}

/** The file is whole before any of it is sent, so a refusal is never mistaken for a short export. */
function written<Item>(
  format: FileFormat,
  layout: Layout<Item>,
  batches: AsyncIterable<Item[]>,
  mostBytes: number,
): Promise<Omit<ExportedFile, "fileName">> {
  async function* records(): AsyncGenerator<JsonObject[]> {
    for await (const items of batches) yield items.map(layout.recordOf);
  }
  return inTurn(async () => {
    const folder = await mkdtemp(path.join(os.tmpdir(), "proofrun-export-"));
    const [spool, target] = [path.join(folder, "records"), path.join(folder, "file")];
    try {
      await spoolRecords(spool, records(), mostBytes);
      await inThread("writeSpooled", spool, target, format, layout.columns());
      const file = await open(target);
      return { mediaType: MEDIA_TYPES[format], size: (await file.stat()).size, content: file.createReadStream() };
    } finally {
      await rm(folder, { recursive: true });
    }
  });
}

async function* casesOf(caller: Caller, owner: Owner, filter: CaseFilter): AsyncGenerator<TestCaseFields[]> {
  for await (const rows of everyTestCase(caller.db, (page) => listTestCases(caller, owner, filter, page)))
    yield rows.map(fieldsOf);
}

const EXPORTED = [
  "content.input",
  "content.expectedOutput",
  "answer.output",
  "answer.toolCalls",
  "answer.statusCode",
  "answer.latencyMs",
  "answer.usage",
  "answer.conversation",
  "scores",
] as const;

async function* resultsOf(caller: Caller, run: Run, filter: CaseRunFilter): AsyncGenerator<CaseResult[]> {
  for await (const rows of everyPage((page) => listCaseRuns(caller, run, filter, page))) {
    const reviews = await standingReviews(caller, rows);
    for await (const batch of readCaseRuns(caller, rows, EXPORTED)) {
      yield batch.map((row) => {
        const { key, name, tags, trial, status, content, answer, scores } = row;
        return {
          key,
          name,
          tags,
          trial,
          status,
          content,
          answer,
          scores,
          error: errorOf(row),
          reviews: reviews.get(row.id),
        };
      });
    }
  }
}
