import { ANSWER_NAMES, FIELD_NAMES, isKnownColumn, plainName } from "../../domain/files/case-files/fields/columns.ts";
import { asList, asToolCall, BadValue, decoded } from "../../domain/files/case-files/fields/values.ts";
import { quoted } from "../../domain/files/case-files/formats/problems.ts";
import { type FileRecord, readRecords } from "../../domain/files/case-files/formats/records.ts";
import { listed } from "../../engine/judging/metric.ts";
import type { Sample } from "../../engine/judging/plugin.ts";
import { Refusal, SetupError } from "../../platform/core/errors.ts";
import type { Json } from "../../platform/core/json.ts";
import { asText } from "../../platform/core/json-path.ts";
import { checkSample, readNamedFile } from "./samples.ts";

export interface LabelledSample {
  /** Such as "row 3". */
  place: string;
  sample: Sample;
  good: boolean;
}

const lines = (value: Json) => asList(value, /\n/).map(asText);
const calls = (value: Json) => asList(value, /[,\n]/).map(asToolCall);

/** Each field's column names, best first, and how to read it. A column goes to the first field that names it. */
const COLUMNS: [keyof Sample, readonly string[], (value: Json) => Json][] = [
  ["output", ["actualoutput", ...ANSWER_NAMES], asText],
  ["input", FIELD_NAMES.input, asText],
  ["expectedOutput", FIELD_NAMES.expectedOutput.filter((name) => !ANSWER_NAMES.includes(name)), asText],
  ["retrievedContext", ["retrievedcontext", "retrievedcontexts", "retrievalcontext"], lines],
  ["context", FIELD_NAMES.context, lines],
  ["rubric", FIELD_NAMES.rubric, asText],
  ["history", FIELD_NAMES.history, decoded],
  ["toolCalls", ["toolcalls", "toolscalled"], calls],
  ["expectedToolCalls", FIELD_NAMES.expectedToolCalls, calls],
];

const GOOD = ["1", "true", "yes", "pass", "passed", "good"];
const BAD = ["0", "false", "no", "fail", "failed", "bad"];

/** Reads every row of a file of labelled answers, or throws a `SetupError` that names the first bad one. */
export async function readLabelled(file: string, labelName: string): Promise<LabelledSample[]> {
  return labelledIn(await readNamedFile(file), file, labelName);
}

export function labelledIn(bytes: Buffer, file: string, labelName: string): LabelledSample[] {
  try {
    const { unit, columns, records } = readRecords(bytes, file, { isKnownColumn });
    const unused = new Map(columns.map((column) => [plainName(column), column]));
    function take(names: readonly string[]): string | undefined {
      const name = names.find((name) => unused.has(name)) ?? "";
      const column = unused.get(name);
      unused.delete(name);
      return column;
    }
    const label = take([plainName(labelName)]);
    // An export of reviews keeps here what a metric is given besides the usual columns.
    const rest = take(["proofrunsample"]);
    const readers = COLUMNS.map(([field, names, read]) => ({ field, column: take(names), read }));
    const found = `Its columns are ${quoted(columns)}.`;
    if (!label) throw new BadValue(`It has no column "${labelName}". ${found} Name the right one with --label.`);
    if (!readers[0]?.column) throw new BadValue(`It has no column of answers, such as "actual_output". ${found}`);

    return records.map(({ row, values }: FileRecord) => {
      const place = `${unit} ${row}`;
      try {
        const fields = readers.flatMap(({ field, column, read }) => {
          const value = column === undefined ? null : (values[column] ?? null);
          return value === null ? [] : [[field, read(value)]];
        });
        const sample = checkSample({
          output: "",
          ...Object.fromEntries(fields),
          ...Object(rest && decoded(values[rest] ?? null)),
        });
        if (sample.issues) throw new BadValue(listed(sample.issues));
        return { place, sample: sample.value, good: isGood(values[label]) };
      } catch (error) {
        throw error instanceof BadValue ? new BadValue(`In ${place}: ${error.message}`) : error;
      }
    });
  } catch (error) {
    if (!(error instanceof BadValue || error instanceof Refusal)) throw error;
    throw new SetupError(`Cannot calibrate on ${file}. ${error.message}`);
  }
}

function isGood(label: Json | undefined): boolean {
  const word = asText(label ?? "")
    .trim()
    .toLowerCase()
    .replace(/\.0+$/, "");
  if (GOOD.includes(word) || BAD.includes(word)) return GOOD.includes(word);
  throw new BadValue(`The label must be one of ${GOOD.join(", ")}, or one of ${BAD.join(", ")}.`);
}
