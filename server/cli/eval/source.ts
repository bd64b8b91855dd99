import { readFileSync } from "node:fs";
import { isMap, isScalar, isSeq } from "yaml";
import { parseYaml, type YamlDocument } from "../../domain/files/case-files/formats/yaml.ts";
import { type FieldIssue, messageOf, Refusal, SetupError } from "../../platform/core/errors.ts";
import { isJsonObject, type JsonObject } from "../../platform/core/json.ts";
import { tuneV8 } from "../../platform/core/v8.ts";

/** A suite file as it was written. Fields are dotted paths, as in a `FieldIssue`. */
export interface Source {
  value: JsonObject;
  /** An issue as editors and CI logs expect it: `suite.yaml:12: target.url: Must be…`. */
  place(issue: FieldIssue): string;
  /** How a number or a boolean was spelled. */
  spelling(field: string): string | undefined;
}

const MISTAKES_SHOWN = 20;
const LONG_FILE_BYTES = 500_000;

export function readSource(path: string): Source {
  const { value, contents, lineOf } = parsed(path);
  if (!isJsonObject(value)) throw new SetupError(`${path}:1: A suite file is an object with name, target and cases.`);
  if ("providers" in value || "prompts" in value) {
    const advice =
      "Providers become models, the prompt becomes the target's instructions, and `cases: FILE` reads the tests";
    throw new SetupError(`${path} looks like promptfoo's configuration. ${advice}. See docs/suite-files.md.`);
  }
  return {
    value,
    place({ field, message }) {
      return [`${path}:${lineOf(descend(contents, field).start)}`, field, message].filter(Boolean).join(": ");
    },
    spelling(field) {
      const { node, rest } = descend(contents, field);
      return !rest && isScalar(node) ? node.source : undefined;
    },
  };
}

export function mistakes(lines: string[]): SetupError {
  if (lines.length === 1) return new SetupError(lines.join());
  const more = lines.length > MISTAKES_SHOWN ? ["and more"] : [];
  return new SetupError(["The suite has mistakes.", ...lines.slice(0, MISTAKES_SHOWN), ...more].join("\n  "));
}

/** JSON is YAML too, so one parser gives the lines of both. */
function parsed(path: string): YamlDocument {
  try {
    const bytes = readFileSync(path);
    // Parsing it would set the heap's next limit before the command's server has had its turn.
    if (bytes.length > LONG_FILE_BYTES) tuneV8();
    return parseYaml(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    const [issue] = error instanceof Refusal ? error.issues : [];
    if (issue && "row" in issue) throw new SetupError(`${path}:${issue.row}: ${issue.message}`);
    throw new SetupError(`Cannot read ${path} (${messageOf(error)}).`);
  }
}

/** Follows a path as far as the document has it. `start` is where that part begins, which for a field is its key. */
function descend(node: unknown, rest: string, start = node): { node: unknown; start: unknown; rest: string } {
  const child = rest ? firstStep(node, rest) : undefined;
  return child ? descend(child.node, rest.slice(child.name.length + 1), child.start) : { node, start, rest };
}

function firstStep(node: unknown, path: string): { name: string; start: unknown; node: unknown } | undefined {
  if (isSeq(node)) {
    const [name = ""] = path.split(".", 1);
    const item = node.items[Number(name)];
    return item ? { name, start: item, node: item } : undefined;
  }
  // A key may itself hold dots, as gpt-4.1 does, so the longest that fits is taken.
  return (isMap(node) ? node.items : [])
    .map(({ key, value }) => ({ name: String(key), start: key, node: value }))
    .filter(({ name }) => `${path}.`.startsWith(`${name}.`))
    .sort((a, b) => b.name.length - a.name.length)[0];
}
