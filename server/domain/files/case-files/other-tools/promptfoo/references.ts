import { posix } from "node:path";
import type { Json } from "../../../../../platform/core/json.ts";
import { BadValue } from "../../fields/values.ts";
import { textOf } from "../../formats/text.ts";
import type { Folder } from "../../formats/types.ts";

export interface NamedFile {
  path: string;
  /** In lower case, without its dot. */
  extension: string;
  bytes: Uint8Array;
}

const CODE = /^(package|exec):|\.([cm]?[jt]s|py|rb|go|sh|bash|bat|cmd|ps1|pl|exe)(:[\w.]+)?$/i;
const MEDIA = /\.(pdf|png|jpe?g|gif|webp|bmp|svg|mp[34]|m4a|wav|ogg|webm|mov)$/i;
const MAX_WILDCARDS = 3;

export function isFileReference(value: Json): value is string {
  return typeof value === "string" && /^\s*(file:\/\/|package:)/.test(value);
}

/**
 * The files that a reference names, which may hold `*` and `**`. Throws a `BadValue` whose message completes a sentence
 * about the reference, such as "names code, which is never run".
 */
export function filesAt(reference: string, folder: Folder | undefined): NamedFile[] {
  const written = reference.trim().replace(/^file:\/\//, "");
  if (CODE.test(written)) throw new BadValue("names code, which is never run");
  if (/^[a-z]+:\/\//i.test(written)) throw new BadValue("names a service, which an import never calls");
  if (MEDIA.test(written)) throw new BadValue("names a file that is not text");
  if (!folder) throw new BadValue("names a file, which only the proofrun command can read");
  const pattern = posix.normalize(written.replaceAll("\\", "/"));
  if (/^(\/|\.\.(\/|$)|[a-z]:)/i.test(pattern)) throw new BadValue("names a file outside its own folder");
  if (isHidden(pattern)) throw new BadValue("names a hidden file, which may hold secrets");

  const paths = pattern.includes("*") ? matching(pattern, folder) : [pattern];
  const files = paths.flatMap((path) => {
    if (CODE.test(path)) throw new BadValue("names code, which is never run");
    const bytes = folder.read(path);
    return bytes ? { path, extension: posix.extname(path).slice(1).toLowerCase(), bytes } : [];
  });
  if (files.length === 0) throw new BadValue("names a file that is not in its folder");
  return files;
}

export function textIn({ path, bytes }: NamedFile): string {
  try {
    return textOf(bytes);
  } catch {
    throw new BadValue(`names ${path}, which is empty or not UTF-8 text`);
  }
}

function isHidden(path: string): boolean {
  return /(^|\/)\./.test(path);
}

function matching(pattern: string, folder: Folder): string[] {
  const parts = pattern.split(/(\*\*\/|\*+)/);
  if (parts.length > 2 * MAX_WILDCARDS + 1) throw new BadValue(`has more than ${MAX_WILDCARDS} wildcards`);
  const source = parts.map((part, index) => {
    if (index % 2 === 0) return part.replace(/[^\w/]/g, "\\$&");
    return part === "**/" ? "(?:.*/)?" : "[^/]*";
  });
  const matches = new RegExp(`^${source.join("")}$`);
  const paths = folder.list(posix.dirname(`${parts[0]}*`));
  return paths.filter((path) => !isHidden(path) && matches.test(path)).sort();
}
