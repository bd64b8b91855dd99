// Part of `npm run lint`: fails if folders of the server import each other in a circle, at any depth.
import fs from "node:fs";
import path from "node:path";

/** For each folder, those that it imports, each with one import as an example. */
type Graph = Map<string, Map<string, string>>;

const RELATIVE_IMPORT = /(?:from|import)\s*\(?"(\.[^"]+)"/g;

const files = fs
  .readdirSync("server", { recursive: true, encoding: "utf8" })
  .map((file) => path.posix.join("server", ...file.split(path.sep)))
  .filter((file) => file.endsWith(".ts") && !file.includes("/generated/"));

/** Folders by their own files, so that a folder and one inside it cannot import each other. */
const byOwnFiles: Graph = new Map();
/** Folders with all that is inside them, against their siblings. */
const bySubtree: Graph = new Map();

for (const file of files) {
  for (const [, specifier = ""] of fs.readFileSync(file, "utf8").matchAll(RELATIVE_IMPORT)) {
    const imported = path.posix.join(path.posix.dirname(file), specifier);
    const example = `${file} imports ${imported}`;
    const [from, to] = [path.posix.dirname(file), path.posix.dirname(imported)];
    if (from === to) continue;
    link(byOwnFiles, from, to, example);
    link(bySubtree, branchOf(file, imported), branchOf(imported, file), example);
  }
}

const circle = findCircle(byOwnFiles) ?? findCircle(bySubtree);
if (circle) {
  console.error(["Folders import each other in a circle:", ...circle].join("\n  "));
  process.exitCode = 1;
}

function link(graph: Graph, from: string, to: string, example: string): void {
  graph.set(from, (graph.get(from) ?? new Map()).set(to, example));
}

/** The start of `file`, up to and including the first part in which it differs from `other`. */
function branchOf(file: string, other: string): string {
  const [parts, otherParts] = [file.split("/"), other.split("/")];
  return parts.slice(0, parts.findIndex((part, index) => part !== otherParts[index]) + 1).join("/");
}

/** The imports that make up one circle, if there is any. */
function findCircle(graph: Graph): string[] | undefined {
  const cleared = new Set<string>();

  function visit(folder: string, way: { folder: string; example: string }[]): string[] | undefined {
    const start = way.findIndex((step) => step.folder === folder);
    if (start >= 0) return way.slice(start).map(({ example }) => example);
    if (cleared.has(folder)) return undefined;
    for (const [next, example] of graph.get(folder) ?? []) {
      const circle = visit(next, [...way, { folder, example }]);
      if (circle) return circle;
    }
    cleared.add(folder);
    return undefined;
  }

  return [...graph.keys()].map((folder) => visit(folder, [])).find(Boolean);
}
