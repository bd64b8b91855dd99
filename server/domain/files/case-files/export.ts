import { Refusal } from "../../../platform/core/errors.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { slugOf } from "../../../platform/core/slug.ts";
import type { CaseRun } from "../../../platform/db/client.ts";
import { everyPage, type Page } from "../../../platform/db/page.ts";
import { type CaseFilter, listTestCases } from "../../catalog/cases/cases.ts";
import { findOwner, type OwnerRef } from "../../catalog/cases/owner.ts";
import { fieldsOf } from "../../catalog/cases/rows.ts";
import { contentOf } from "../../catalog/content/stored.ts";
import { answerOf, errorOf, scoresOf } from "../../results/runs/results.ts";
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
  const cases = await gathered((page) => listTestCases(caller, owner, filter, page), fieldsOf);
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
  const results = await gathered((page) => listCaseRuns(caller, run, filter, page), resultOf);
  return inThread("writeResults", fileStem(run.name, "results"), format, results);
}

function fileStem(name: string, contents: string): string {
  return `${slugOf(name) || "proofrun"}-${contents}`;
}

async function gathered<Row extends { id: string }, Item>(
  list: (page: Page) => Promise<Row[]>,
  itemOf: (row: Row) => Item,
): Promise<Parcel<Item>[]> {
  const parcels: Parcel<Item>[] = [];
  let size = 0;
  for await (const rows of everyPage(list)) {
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

/** Leaves out the transcript and the verdicts on each item, which are most of a case run and are not exported. */
function resultOf(caseRun: CaseRun): CaseResult {
  const { key, name, tags, trial, status } = caseRun;
  const { input, expectedOutput } = contentOf(caseRun);
  const whole = answerOf(caseRun);
  const answer = whole && {
    output: whole.output,
    toolCalls: whole.toolCalls,
    statusCode: whole.statusCode,
    latencyMs: whole.latencyMs,
    usage: whole.usage,
    conversation: whole.conversation,
  };
  const scores = scoresOf(caseRun).map((score) => ({ ...score, details: null }));
  const content = { input, expectedOutput };
  return { key, name, tags, trial, status, content, answer, scores, error: errorOf(caseRun) };
}
