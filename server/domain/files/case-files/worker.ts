/** The entry point of a thread that reads and writes files, one at a time. */
import { parentPort } from "node:worker_threads";
import { chunks } from "../../../platform/core/batch.ts";
import { Refusal } from "../../../platform/core/errors.ts";
import { folderOf, type SentFile } from "./formats/folder.ts";
import { pack } from "./parcels.ts";
import { type ReadCasesOptions, readCases, readColumns } from "./read-cases.ts";
import { writeSpooled } from "./spool.ts";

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
  writeSpooled,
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
