import { messageOf } from "../../../../platform/core/errors.ts";
import type { Json } from "../../../../platform/core/json.ts";
import { parseExact } from "../../../../platform/core/long-integers.ts";
import { checkCount, findList, objectRecords } from "./objects.ts";
import { invalidAt, invalidFile } from "./problems.ts";
import type { ReadOptions, Records } from "./types.ts";

export function readJson(text: string, options: ReadOptions): Records {
  const { items, siblings } = findList(parseDocument(text), options);
  checkCount(items.length);
  const numbered = items.map((value, index) => ({ row: index + 1, value }));
  return objectRecords("item", numbered, siblings);
}

function parseDocument(text: string): Json {
  try {
    return parseExact(text);
  } catch (error) {
    const cause = messageOf(error).replace(/\s+/g, " ");
    const advice = cause.includes("after JSON") ? " If it has one object per line, name it .jsonl." : "";
    const message = `The file is not valid JSON: ${cause}.${advice}`;
    const position = /at position (\d+)/.exec(cause)?.[1];
    if (!position) throw invalidFile(message);
    throw invalidAt("line", text.slice(0, Number(position)).split("\n").length, message);
  }
}

export function readJsonLines(text: string): Records {
  const lines: { row: number; line: string }[] = [];
  for (let row = 1, start = 0; start < text.length; row++) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    const line = text.slice(start, end).trim();
    if (line) checkCount(lines.push({ row, line }));
    start = end;
  }
  const items = lines.map(({ row, line }) => {
    try {
      return { row, value: parseExact(line) as Json };
    } catch (error) {
      const advice = "A .jsonl file has one whole object on each line; name a JSON list .json.";
      throw invalidAt("line", row, `Not valid JSON: ${messageOf(error)}. ${advice}`);
    }
  });
  return objectRecords("line", items);
}
