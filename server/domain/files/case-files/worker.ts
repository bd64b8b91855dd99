/** The entry point of a thread that reads and writes files, one at a time. */
import { chunks } from "../../../platform/core/batch.ts";
import { serveTasks } from "../../../platform/core/task-threads.ts";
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

serveTasks(TASKS);
