import { readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { isAbsolute, join, posix, relative, sep } from "node:path";
import { BadValue } from "../../domain/files/case-files/fields/values.ts";
import { requireImportable } from "../../domain/files/case-files/formats/problems.ts";
import type { Folder } from "../../domain/files/case-files/formats/types.ts";

export interface DiskFolder extends Folder {
  /** Every file that has been read, by its path within the folder. */
  opened: Map<string, Buffer>;
}

/** The folder of a file that names other files. A link cannot lead out of it, or to a hidden file. */
export function diskFolder(root: string): DiskFolder {
  const opened = new Map<string, Buffer>();
  let bytes = 0;

  function read(path: string): Buffer | undefined {
    if (opened.has(path)) return opened.get(path);
    const file = join(root, path);
    const stats = statOf(file);
    if (!stats?.isFile()) return undefined;
    const real = relative(realpathSync(root), realpathSync(file));
    if (isAbsolute(real) || real.split(sep).some((part) => part.startsWith("."))) {
      throw new BadValue("is a link to a file that is hidden or outside its own folder");
    }
    bytes += stats.size;
    requireImportable(bytes);
    opened.set(path, readFileSync(file));
    return opened.get(path);
  }

  function list(directory: string): string[] {
    if (!statOf(join(root, directory))?.isDirectory()) return [];
    return readdirSync(join(root, directory), { withFileTypes: true }).flatMap((entry) => {
      const path = posix.join(directory, entry.name);
      if (/^(\.|node_modules$)/.test(entry.name)) return [];
      return entry.isDirectory() ? list(path) : path;
    });
  }

  return { opened, read, list };
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
