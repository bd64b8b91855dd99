import { Refusal } from "../../../platform/core/errors.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { slugOf } from "../../../platform/core/slug.ts";
import type { Run } from "../../../platform/db/client.ts";
import { everyPage } from "../../../platform/db/page.ts";
import { type CaseFilter, listTestCases } from "../../catalog/cases/cases.ts";
import { findOwner, type OwnerRef } from "../../catalog/cases/owner.ts";
import { fieldsOf } from "../../catalog/cases/rows.ts";
import { readCaseRuns } from "../../results/runs/read.ts";
import { errorOf } from "../../results/runs/results.ts";
import { type CaseRunFilter, getRun, listCaseRuns } from "../../results/runs/runs.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import type { FileFormat } from "./file-formats.ts";
import { mebibytes } from "./formats/problems.ts";
import { inThread } from "./in-thread.ts";
import { type Parcel, pack } from "./parcels.ts";
import type { WrittenFile } from "./write-records.ts";
import type { CaseResult } from "./write-results.ts";

/** A target's own cases or a suite's, as a file that imports to the same cases. */
export async function exportTestCases(
  caller: Caller,
  ref: OwnerRef,
  format: FileFormat,
  filter: CaseFilter,
): Promise<WrittenFile> {
  requireScope(caller, "test_case:read");
  const owner = await findOwner(caller, ref);
  const cases = await gathered(
    everyPage((page) => listTestCases(caller, owner, filter, page)),
    fieldsOf,
  );
  return inThread("writeCases", fileStem(owner.name, "cases"), format, cases);
}

/** A run's case runs as they stand, one record each. */
export async function exportResults(
  caller: Caller,
  runId: string,
  format: FileFormat,
  filter: CaseRunFilter,
): Promise<WrittenFile> {
  const run = await getRun(caller, runId);
  const results = await gathered(resultsOf(caller, run, filter), (result) => result);
  return inThread("writeResults", fileStem(run.name, "results"), format, results);
}

function fileStem(name: string, contents: string): string {
  return `${slugOf(name) || "proofrun"}-${contents}`;
}

async function gathered<Row, Item>(batches: AsyncIterable<Row[]>, itemOf: (row: Row) => Item): Promise<Parcel<Item>[]> {
  const parcels: Parcel<Item>[] = [];
  let size = 0;
  for await (const rows of batches) {
    const parcel = pack(rows.map(itemOf));
    parcels.push(parcel);
    size += parcel.length;
    if (size > LIMITS.exportBytes) {
      const excess = `There is more than ${mebibytes(LIMITS.exportBytes)} to export.`;
      throw new Refusal("TOO_LARGE", `${excess} Export a part at a time, such as one tag.`);
    }
  }
  return parcels;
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
    for await (const batch of readCaseRuns(caller, rows, EXPORTED)) {
      yield batch.map((row) => {
        const { key, name, tags, trial, status, content, answer, scores } = row;
        return { key, name, tags, trial, status, content, answer, scores, error: errorOf(row) };
      });
    }
  }
}
