/** The entry point of a thread that reads and writes files, one at a time. */
import { parentPort } from "node:worker_threads";
import { chunks } from "../../../platform/core/batch.ts";
import { Refusal } from "../../../platform/core/errors.ts";
import type { TestCaseFields } from "../../catalog/content/input.ts";
import type { FileFormat } from "./file-formats.ts";
import { folderOf, type SentFile } from "./formats/folder.ts";
import { type Parcel, pack, unpack } from "./parcels.ts";
import { type ReadCasesOptions, readCases, readColumns } from "./read-cases.ts";
import { writeCases } from "./write-cases.ts";
import { type CaseResult, writeResults } from "./write-results.ts";

const CASES_PER_PARCEL = 1000;

export type SentOptions = Omit<ReadCasesOptions, "folder"> & { files?: SentFile[] | undefined };

const withFolder = ({ files, ...options }: SentOptions) => ({ ...options, folder: files && folderOf(files) });

const TASKS = {
  async readColumns(bytes: Uint8Array, fileName: string, options: SentOptions) {
    return readColumns(bytes, fileName, withFolder(options));
  },
  async readCases(bytes: Uint8Array, fileName: string, options: SentOptions) {
    const { cases, ...file } = readCases(bytes, fileName, withFolder(options));
    return { ...file, parcels: Array.from(chunks(cases, CASES_PER_PARCEL), pack) };
  },
  async writeCases(name: string, format: FileFormat, cases: Parcel<TestCaseFields>[]) {
    return writeCases(name, format, await unpack(cases));
  },
  async writeResults(name: string, format: FileFormat, results: Parcel<CaseResult>[]) {
    return writeResults(name, format, await unpack(results));
  },
};

export type Tasks = typeof TASKS;
export type ResultOf<Task extends keyof Tasks> = Awaited<ReturnType<Tasks[Task]>>;
export type Outcome<Result> = { result: Result } | { refusal: Pick<Refusal, "code" | "message" | "issues"> };

async function perform(task: keyof Tasks, args: unknown[]): Promise<Outcome<unknown>> {
  try {
    return { result: await Reflect.apply(TASKS[task], undefined, args) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { refusal: { code: error.code, message: error.message, issues: error.issues } };
  }
}

parentPort?.on("message", async ({ task, args }) => parentPort?.postMessage(await perform(task, args)));
