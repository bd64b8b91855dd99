import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { promisify } from "node:util";

/** New files count only if they are code, so that a report or a log that a run leaves behind changes nothing. */
const NEW_CODE = [
  "ts",
  "tsx",
  "mts",
  "cts",
  "js",
  "mjs",
  "cjs",
  "py",
  "sh",
  "rb",
  "go",
  "rs",
  "java",
  "kt",
  "cs",
  "php",
];
const INSTALLED = ["node_modules", "site-packages"];

/**
 * The commit that `folder` is checked out at. Uncommitted changes add `-dirty.` and a digest of them, so that no two
 * states of the code share a revision. Null outside a repository, and before its first commit.
 */
export async function gitRevision(folder: string): Promise<string | null> {
  async function git(...args: string[]): Promise<string> {
    const options = { cwd: folder, maxBuffer: Number.POSITIVE_INFINITY };
    return (await promisify(execFile)("git", ["--no-optional-locks", ...args], options)).stdout;
  }

  const commit = await git("rev-parse", "--verify", "HEAD").then(
    (text) => text.trim(),
    () => null,
  );
  if (!commit) return null;
  const patterns = [...NEW_CODE.map((ending) => `:/*.${ending}`), ...INSTALLED.map((name) => `:/!*${name}/*`)];
  const [changes, added] = await Promise.all([
    git("diff-index", "--patch", "--full-index", "HEAD", "--"),
    git("ls-files", "-z", "--others", "--exclude-standard", "--", ...patterns),
  ]);
  if (!changes && !added) return commit;

  const digest = createHash("sha256").update(changes).update(added);
  for (const file of added.split("\0").filter(Boolean))
    digest.update(await readFile(resolve(folder, file)).catch(() => ""));
  return `${commit}-dirty.${digest.digest("hex").slice(0, 8)}`;
}
