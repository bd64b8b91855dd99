import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, type Node, parseDocument, type Scalar } from "yaml";
import { isJsonObject, type Json } from "../../../../platform/core/json.ts";
import { LIMITS } from "../../../../platform/core/limits.ts";
import { exactNumber } from "../../../../platform/core/long-integers.ts";
import { findList, objectRecords } from "./objects.ts";
import { invalidAt, mebibytes, tooLarge } from "./problems.ts";
import type { ReadOptions, Records } from "./types.ts";

export interface YamlDocument {
  value: Json;
  /** The parser's node for the whole of `value`. */
  contents: Node | null;
  lineOf(node: unknown): number;
}

/** Refuses text that is not one valid document, naming the line. */
export function parseYaml(text: string): YamlDocument {
  const lineCounter = new LineCounter();
  const lineOf = (node: unknown) => lineCounter.linePos((isNode(node) && node.range?.[0]) || 0).line;
  // The parser's own search for repeated keys is quadratic, so `toJson` does it.
  const { contents, errors } = parseDocument(text, { lineCounter, prettyErrors: false, uniqueKeys: false });
  if (errors[0]) {
    const { code, message, pos } = errors[0];
    const cause = code === "MULTIPLE_DOCS" ? "A second document starts here. Make them one list" : message;
    throw invalidAt("line", lineCounter.linePos(pos[0]).line, `Not valid YAML: ${cause}.`);
  }
  return { value: toJson(contents, lineOf), contents, lineOf };
}

export function readYaml(text: string, options: ReadOptions): Records {
  const { value: document, contents, lineOf } = parseYaml(text);
  const { name, items, siblings } = findList(document, options);
  const list = name && isMap(contents) ? contents.get(name, true) : contents;
  const nodes = isSeq(list) ? list.items : [];
  const numbered = items.map((value, index) => {
    const node = nodes[index];
    // A record's own fields are mostly text, so `expected: 1.10` keeps its spelling as a table's cell would.
    for (const field of isMap(node) ? node.items : []) {
      if (!isScalar(field.value) || !isJsonObject(value)) continue;
      const { value: parsed, source } = field.value;
      if (parsed !== null && source && source !== String(parsed)) value[String(field.key)] = source;
    }
    return { row: lineOf(node ?? list), value };
  });
  return objectRecords("line", numbered, siblings);
}

/** Follows aliases and merge keys, and refuses a document that they would make larger than a request may be. */
function toJson(root: unknown, lineOf: (node: unknown) => number): Json {
  const anchors = new Map<string, { value: Json; size: number }>();
  let size = 0;

  function convert(node: unknown): Json {
    if (!isNode(node)) return null;
    const before = size;
    const value = contentOf(node);
    if (size > LIMITS.requestBytes) {
      throw tooLarge(`The file's aliases expand it to more than ${mebibytes(LIMITS.requestBytes)}`);
    }
    if (node.anchor) anchors.set(node.anchor, { value, size: size - before });
    return value;
  }

  function contentOf(node: Node): Json {
    size += 4;
    if (isAlias(node)) {
      const anchor = anchors.get(node.source);
      if (!anchor)
        throw invalidAt("line", lineOf(node), `*${node.source} names no anchor above it. Quote it if it is text.`);
      size += anchor.size;
      return anchor.value;
    }
    if (isScalar(node)) {
      size += node.source?.length ?? 0;
      return scalarValue(node);
    }
    if (isSeq(node)) return node.items.map(convert);
    const own = new Map<string, Json>();
    const merged: [string, Json][] = [];
    for (const pair of node.items) {
      const key = convert(pair.key);
      const value = convert(pair.value);
      if (typeof key === "object" && key !== null) {
        throw invalidAt("line", lineOf(pair.key), "A key must be text. Quote a value that starts with {{.");
      }
      if (key === "<<" && isScalar(pair.key) && pair.key.type === "PLAIN") {
        for (const base of [value].flat().reverse()) for (const entry of Object.entries(base ?? {})) merged.push(entry);
      } else if (own.has(String(key))) {
        throw invalidAt("line", lineOf(pair.key), `The key "${key}" is given twice.`);
      } else own.set(String(key), value);
    }
    return Object.fromEntries([...merged, ...own]);
  }

  return convert(root);
}

/** What JSON would not spell that way (007, 0x1F, +49, a date) or a double would change stays text, unless it is tagged `!!int`. */
function scalarValue({ value, source = "", tag }: Scalar): Json {
  if (tag === "tag:yaml.org,2002:int" && /^-?\d+$/.test(source)) return exactNumber(source);
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  const plain = /^-?(0|[1-9]\d{0,14}|(0|[1-9]\d*)?\.\d+)(e[+-]?\d{1,2})?$/i.test(source);
  return typeof value === "number" && (plain || source === String(value)) ? value : source;
}
