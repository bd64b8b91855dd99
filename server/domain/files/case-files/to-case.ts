import { isJsonObject, type Json, type JsonObject } from "../../../platform/core/json.ts";
import { asText } from "../../../platform/core/json-path.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import type { TestCaseInput } from "../../catalog/content/input.ts";
import { NOT_IMPORTED } from "../../catalog/content/not-imported.ts";
import { unescapeCell } from "./cell-escapes.ts";
import type { CaseField } from "./fields/columns.ts";
import { asMessages } from "./fields/messages.ts";
import { asCommaList, asNumber, BadValue, decoded } from "./fields/values.ts";
import { columnOf, type Destination, isPresent } from "./mapping.ts";
import { splitColumn } from "./nested.ts";
import { type AnswerQuality, caseOfChat } from "./other-tools/chat-logs.ts";
import { applyAssertions } from "./other-tools/promptfoo/apply-assertions.ts";
import { type Assertion, readAssertions } from "./other-tools/promptfoo/assertions.ts";
import { isFileReference } from "./other-tools/promptfoo/references.ts";
import type { Render } from "./other-tools/promptfoo/template/render.ts";
import { type FieldReading, readField } from "./read-field.ts";

/** A case as its record gives it: no defaults are filled in, and its schema has not checked it. */
export type Draft = Partial<TestCaseInput> & { variables: JsonObject; metadata: JsonObject };

/** How one record is read, and where to report on it. */
export interface Reading extends FieldReading {
  answers: AnswerQuality | undefined;
  render: Render;
  problem(column: string, message: string): void;
}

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
      for (const read of readAssertions(value, Object.fromEntries(variables), reading.render))
        assertions.push({ ...read, column });
    } else if (destination === "unsupported") {
      lost.set(column, value);
      note(`"${column}" is a promptfoo setting that cases do not have. It is kept in metadata.${NOT_IMPORTED}.`);
    } else if (convention === "promptfoo" && [value].flat().some(isFileReference)) {
      if (destination === "input") throw new BadValue("Names a file that was not read. Put the prompt itself here.");
      lost.set(column, value);
      note(`"${column}" names a file that was not read, so the case goes without it. Put the file's text there.`);
    } else if (group === "variables") {
      beside.variables.set(name, value);
    } else if (group === "metadata") {
      const trimmed = isTable && typeof value === "string" ? value.trim() : value;
      beside.metadata.set(name, column.endsWith("[]") ? asCommaList(value) : trimmed);
    } else if (destination === "metadata" && !isJsonObject(decoded(value))) {
      beside.metadata.set(column, value);
    } else if (destination !== "ignore") {
      const field = destination as CaseField;
      fields[field] = readField(field, value, reading);
      // promptfoo sends the context to the target, and a case's context goes only to the judge.
      if (convention === "promptfoo" && field === "context") beside.variables.set(splitColumn(column).leaf, value);
      if (field === "name" && asText(value).trim().length > LIMITS.nameLength) beside.metadata.set(column, value);
    }
  }

  function inColumn(column: string, read: () => void): void {
    try {
      read();
    } catch (error) {
      if (!(error instanceof BadValue)) throw error;
      reading.problem(column, error.message);
    }
  }

  for (const [column, cell] of Object.entries(values)) {
    const destination = destinations.get(column);
    if (!destination || !isPresent(cell)) continue;
    const value = convention === "proofrun" && isTable ? unescapeCell(asText(cell)) : cell;
    inColumn(column, () => take(column, destination, value));
  }

  const { metricThresholds, metricOptions, input, ...own } = fields;
  const draft = own as Partial<TestCaseInput>;
  if (typeof input === "string") draft.input = input;
  else if (input) inColumn(columnOf("input", destinations) ?? "input", () => addChat(draft, input, reading));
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

/** What a chat holds yields to columns of its own. */
function addChat(draft: Partial<TestCaseInput>, chat: Json, reading: Reading): void {
  const { expectedOutput, metadata, ...rest } = caseOfChat(asMessages(chat), draft.expectedOutput ?? null, reading);
  Object.assign(draft, { ...rest, ...draft, metadata: { ...metadata, ...draft.metadata } });
  if (expectedOutput !== undefined) draft.expectedOutput = expectedOutput;
}
