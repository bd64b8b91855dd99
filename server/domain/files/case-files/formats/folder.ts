import type { Folder } from "./types.ts";

export interface SentFile {
  /** From the folder of the file that names it, with `/` between its parts. */
  path: string;
  bytes: Uint8Array;
}

/** The files that came with a request. The server's own disk is never read. */
export function folderOf(files: readonly SentFile[]): Folder {
  const byPath = new Map(files.map(({ path, bytes }) => [path, bytes]));
  return { read: (path) => byPath.get(path), list: () => [...byPath.keys()] };
}
