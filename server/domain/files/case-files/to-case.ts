import { isJsonObject, type Json, type JsonObject } from "../../../platform/core/json.ts";
import { asText } from "../../../platform/core/json-path.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import type { TestCaseInput } from "../../catalog/content/input.ts";
import { unescapeCell } from "./cell-escapes.ts";
import type { CaseField } from "./fields/columns.ts";
import { asToolMocks, asTurns } from "./fields/conversations.ts";
import { asHistory, isChat, splitChat } from "./fields/messages.ts";
import {
  asBoolean,
  asCommaList,
  asList,
  asMetric,
  asNumber,
  asObject,
  asToolCall,
  BadValue,
  decoded,
} from "./fields/values.ts";
import { nameFrom } from "./keys.ts";
import { type Convention, type Destination, isPresent, type Mapping } from "./mapping.ts";
import { splitColumn } from "./nested.ts";
import { applyAssertions } from "./other-tools/promptfoo/apply-assertions.ts";
import {
  type Assertion,
  isFileReference,
  looksLikeAssertion,
  readAssertions,
} from "./other-tools/promptfoo/assertions.ts";

/** A case as its record gives it: no defaults are filled in, and its schema has not checked it. */
export type Draft = Partial<TestCaseInput> & { variables: JsonObject; metadata: JsonObject };

/** How one record is read, and where to report on it. */
export interface Reading extends Mapping {
  isTable: boolean;
  note(message: string): void;
  problem(column: string, message: string): void;
}

/** Where a case keeps what its file had and Proofrun could not use, by column. */
export const NOT_IMPORTED = "notImported";

export function toDraft(values: JsonObject, reading: Reading): Draft {
  const { convention, destinations, isTable, note } = reading;
  const fields: Partial<Record<CaseField, Json>> = {};
  const beside = { variables: new Map<string, Json>(), metadata: new Map<string, Json>() };
  const lost = new Map<string, Json>();
  const assertions: (Assertion & { column: string })[] = [];

  function take(column: string, destination: Destination, value: Json): void {
    const [, group, name = ""] = /^(variables|metadata)\.(.*)$/s.exec(destination) ?? [];
    if (destination === "assertions") {
      const variables = Object.entries(values).map(([each, given]) => [splitColumn(each).leaf, given]);
      for (const read of readAssertions(value, Object.fromEntries(variables))) assertions.push({ ...read, column });
    } else if (destination === "unsupported") {
      lost.set(column, value);
      note(`"${column}" is a promptfoo setting that cases do not have. It is kept in metadata.${NOT_IMPORTED}.`);
    } else if (convention === "promptfoo" && [value].flat().some(isFileReference)) {
      if (destination === "input") throw new BadValue("Names a file, which is never read. Put the prompt itself here.");
      lost.set(column, value);
      note(`"${column}" names a file, which is never read, so the case goes without it. Put the file's text there.`);
    } else if (group === "variables") {
      beside.variables.set(name, value);
    } else if (group === "metadata") {
      const trimmed = isTable && typeof value === "string" ? value.trim() : value;
      beside.metadata.set(name, column.endsWith("[]") ? asCommaList(value) : trimmed);
    } else if (destination === "metadata" && !isJsonObject(decoded(value))) {
      beside.metadata.set(column, value);
    } else if (destination !== "ignore") {
      const field = destination as CaseField;
      for (const [key, read] of Object.entries(readField(field, value, reading))) {
        // A chat's history and answer yield to columns of their own.
        if (key === field || !(key in fields)) fields[key as CaseField] = read;
      }
      // promptfoo sends the context to the target, and a case's context goes only to the judge.
      if (convention === "promptfoo" && field === "context") beside.variables.set(splitColumn(column).leaf, value);
      if (field === "name" && asText(value).trim().length > LIMITS.nameLength) beside.metadata.set(column, value);
    }
  }

  for (const [column, cell] of Object.entries(values)) {
    const destination = destinations.get(column);
    if (!destination || !isPresent(cell)) continue;
    try {
      take(column, destination, convention === "proofrun" && isTable ? unescapeCell(asText(cell)) : cell);
    } catch (error) {
      if (!(error instanceof BadValue)) throw error;
      reading.problem(column, error.message);
    }
  }

  const { metricThresholds, metricOptions, ...own } = fields;
  const draft = own as Partial<TestCaseInput>;
  for (const [field, setting, map] of [
    ["metricThresholds", "threshold", metricThresholds],
    ["metricOptions", "options", metricOptions],
  ] as const) {
    for (const [name, value] of Object.entries(map ?? {})) {
      const metric = draft.metrics?.find((each) => each.name === name);
      if (metric) Object.assign(metric, { [setting]: asNumber(value) });
      else reading.problem(columnOf(field, destinations) ?? field, `${name} is not among the case's metrics.`);
    }
  }

  if (assertions.length > 0) {
    const { unused, ...grading } = applyAssertions(assertions, draft, note);
    for (const { column, source } of unused) lost.set(column, [lost.get(column) ?? [], source].flat());
    Object.assign(draft, grading);
  }
  if (lost.size > 0) beside.metadata.set(NOT_IMPORTED, Object.fromEntries(lost));
  return {
    ...draft,
    variables: { ...draft.variables, ...Object.fromEntries(beside.variables) },
    metadata: { ...draft.metadata, ...Object.fromEntries(beside.metadata) },
  };
}

export function columnOf(field: string, destinations: Mapping["destinations"]): string | undefined {
  return [...destinations].find(([, destination]) => destination === field)?.[0];
}

/** The field's value, and for a chat also the other fields that it holds. */
function readField(field: CaseField, value: Json, reading: Reading): JsonObject {
  const { convention, isTable } = reading;
  const structure = () => (isTable && convention !== "proofrun" ? decoded(value) : value);
  switch (field) {
    case "input":
      return readInput(value, structure());
    case "expectedOutput":
      return { expectedOutput: readExpected(value, reading) };
    case "key":
    case "judgeModelId":
      return { [field]: asText(value).trim() };
    case "name": {
      const name = asText(value).trim();
      return { name: name.length > LIMITS.nameLength ? nameFrom(name) : name };
    }
    case "rubric":
      return { rubric: Array.isArray(value) ? value.map(asText).join("\n") : asText(value) };
    case "history":
      return { history: asHistory(decoded(value)) };
    case "turns":
      return { turns: asTurns(value) };
    case "toolMocks":
      return { toolMocks: asToolMocks(value) };
    case "context":
      return { context: readContext(value, convention) };
    case "expectedToolCalls":
      return { expectedToolCalls: asList(value, /[,;\n]/).map(asToolCall) };
    case "metrics":
      return { metrics: asList(value, /[,;\n]/).map(asMetric) };
    case "tags":
      return { tags: convention === "promptfoo" ? asCommaList(value) : asList(value, /[,;\n]/).map(asText) };
    case "expectedStatus":
      return { expectedStatus: asNumber(value) };
    case "mustPass":
    case "enabled":
      return { [field]: asBoolean(value) };
    default:
      return { [field]: asObject(value) };
  }
}

function readInput(value: Json, structure: Json): JsonObject {
  if (isChat(structure)) {
    const { history, input, answer } = splitChat(structure);
    return {
      input,
      history: history.map((message) => ({ ...message })),
      ...(answer ? { expectedOutput: answer } : {}),
    };
  }
  if (Array.isArray(value))
    throw new BadValue("Must be text or a list of chat messages. Give each prompt its own case.");
  return { input: asText(value) };
}

function readExpected(value: Json, { convention, destinations, note }: Reading): string {
  if (convention === "plain" && typeof value === "string" && looksLikeAssertion(value)) {
    note("The expected output looks like a promptfoo assertion. If it is one, use --map assertions=COLUMN.");
  }
  // Under these names a list holds the acceptable answers. Under any other, the list is itself the answer.
  const offersChoice = /(ideal|answers|truths)$/i.test(columnOf("expectedOutput", destinations) ?? "");
  const choices = offersChoice ? decoded(value) : null;
  if (!Array.isArray(choices)) return asText(value);
  if (choices.length <= 1) return asText(choices[0] ?? "");
  note("Several answers are acceptable. The expected output lists them all, which suits GEval but not ExactMatch.");
  return ["Any one of these answers:", ...choices.map((choice) => `- ${asText(choice)}`)].join("\n");
}

function readContext(value: Json, convention: Convention): string[] {
  // DeepEval joins items with "|". A line that starts with one is part of a Markdown table.
  const isJoined = convention === "deepeval" && typeof value === "string" && /\|/.test(value) && !/^\|/m.test(value);
  const items = asList(value, isJoined ? /\|/ : /\n/).map(asText);
  if (convention !== "deepeval") return items;
  return items.map((item) => item.replace(/^deepeval_source=(.*?),deepeval_context=/s, "$1: "));
}
