import { z } from "zod";
import { defaultChoice, parseChoiceKey } from "../../../engine/judging/choice.ts";
import type { MetricRegistry } from "../../../engine/judging/types.ts";
import { invalidField, Refusal } from "../../../platform/core/errors.ts";
import { list, name, parse, text, withDefault } from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { findOwner, type Owner, type OwnerRef } from "../../catalog/cases/owner.ts";
import { type CaseColumns, columnsOf } from "../../catalog/cases/rows.ts";
import { upsertTestCases } from "../../catalog/cases/write.ts";
import { type TestCaseFields, type TestCaseInput, testCaseInput } from "../../catalog/content/input.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { getWorkspace } from "../../workspaces/workspaces.ts";
import { requireImportable } from "./formats/problems.ts";
import { inThread } from "./in-thread.ts";
import { invalidCases } from "./locate.ts";
import { ANSWER_QUALITIES } from "./other-tools/chat-logs.ts";
import { unpack } from "./parcels.ts";
import type { ColumnMapping, ReadCasesOptions } from "./read-cases.ts";

const PREVIEWED = 10;

const importOptions = z.object({
  fileName: z.string().min(1).max(LIMITS.urlLength),
  mapping: list(z.object({ column: text, field: text })),
  sheet: name.nullish(),
  defaultMetrics: list(name, LIMITS.metricsPerCase),
  answers: z.enum(ANSWER_QUALITIES).nullish(),
  files: list(z.object({ path: z.string().min(1).max(LIMITS.nameLength) })),
  dryRun: withDefault(z.boolean(), false),
});

interface Content {
  text?: string | null;
  base64?: string | null;
}

export type ImportInput = Omit<z.input<typeof importOptions>, "files"> &
  Content & { files?: (Content & { path: string })[] | null };

export interface CaseImport {
  dryRun: boolean;
  total: number;
  created: number;
  updated: number;
  unchanged: number;
  mapping: ColumnMapping[];
  warnings: string[];
  /** The file's first cases. */
  preview: CaseColumns[];
}

/** Adds a file's cases and overwrites those with the same keys, all or none. Each issue names a row and a column. */
export async function importTestCases(caller: Caller, ref: OwnerRef, input: ImportInput): Promise<CaseImport> {
  requireScope(caller, "test_case:write");
  const { bytes, fileName, reading, defaultMetrics, dryRun } = opened(input);
  requireUsable(caller.app.metrics, defaultMetrics);
  const defaults = defaultsFor(await findOwner(caller, ref), defaultMetrics);
  const { redactionPatterns } = await getWorkspace(caller);
  const options = { ...reading, ...defaults, redactionPatterns };
  const { parcels, ...read } = await inThread("readCases", bytes, fileName, options);
  const file = { ...read, cases: await unpack(parcels) };
  respellMetrics(caller.app.metrics, file.cases);
  const { created, updated, unchanged } = await upsertTestCases(caller, ref, file.cases, { dryRun }).catch((error) => {
    throw error instanceof Refusal && error.issues.length > 0 ? invalidCases(file, error.issues) : error;
  });
  const first: TestCaseFields[] = file.cases.slice(0, PREVIEWED).map((each) => parse(testCaseInput, each));
  const counts = { total: file.cases.length, created, updated, unchanged };
  return { dryRun, ...counts, mapping: file.mapping, warnings: file.notes, preview: columnsOf(first) };
}

/** Where each column of a file would go. It answers even when the import is refused for want of a mapping. */
export async function importColumns(caller: Caller, ref: OwnerRef, input: ImportInput): Promise<ColumnMapping[]> {
  requireScope(caller, "test_case:read");
  const { bytes, fileName, reading } = opened(input);
  await findOwner(caller, ref);
  return inThread("readColumns", bytes, fileName, reading);
}

function opened(input: ImportInput) {
  // What is wrong with the files' own text is found later, by row and column.
  const { text: _text, base64: _base64, files: sent, ...options } = input;
  const paths = sent?.map(({ path }) => ({ path }));
  const { mapping, sheet, answers, files: _paths, ...rest } = parse(importOptions, { ...options, files: paths });
  const bytes = bytesOf(input, "");
  const files = sent?.map((file, index) => ({ path: file.path, bytes: bytesOf(file, `files.${index}.`) }));
  requireImportable((files ?? []).reduce((sum, file) => sum + file.bytes.length, bytes.length));
  return { ...rest, bytes, reading: { mapping, sheet: sheet ?? undefined, answers: answers ?? undefined, files } };
}

function requireUsable(registry: MetricRegistry, names: string[]): void {
  for (const [index, name] of names.entries()) {
    const [issue] = registry.checkChoice(defaultChoice(name));
    const needsOptions = `${name} needs options, so choose it in the file's metrics column.`;
    if (issue) throw invalidField(`defaultMetrics.${index}`, registry.get(name) ? needsOptions : issue.message);
  }
}

/** People type a metric's name in any letter case, and no two metrics' names differ only in that. "GEval:Tone" is REST's. */
function respellMetrics(registry: MetricRegistry, cases: TestCaseInput[]): void {
  const names = new Map(registry.list().map(({ name }) => [name.toLowerCase(), name]));
  for (const metric of cases.flatMap(({ metrics }) => metrics ?? [])) {
    if (typeof metric.name !== "string") continue;
    const { name, label } = parseChoiceKey(metric.name);
    const known = names.get(name.toLowerCase());
    if (known) Object.assign(metric, { name: known, label: metric.label ?? label });
  }
}

function bytesOf({ text, base64 }: Content, at: string): Uint8Array {
  if ((typeof text === "string") === (typeof base64 === "string")) {
    throw invalidField(`${at}text`, "Give the file as either text or base64.");
  }
  if (text && !text.isWellFormed()) throw invalidField(`${at}text`, "Is not valid Unicode.");
  const bytes = typeof text === "string" ? Buffer.from(text) : Buffer.from(base64 ?? "", "base64");
  requireImportable(bytes.length);
  // Buffer skips whatever is not base64, which would turn a mistake into a different file.
  if (base64 && bytes.toString("base64") !== base64.replace(/\s/g, ""))
    throw invalidField(`${at}base64`, "Is not base64.");
  return bytes;
}

/** A suite's rubric type supplies the metrics, and only a judge can grade a case that expects nothing. */
function defaultsFor({ grading }: Owner, metrics: string[]): ReadCasesOptions {
  if (!grading) return metrics.length > 0 ? { defaultMetrics: metrics } : {};
  const { rubricType } = grading;
  const isJudged = rubricType === "LLM_JUDGE" || (rubricType === "COMPOSITE" && grading.metrics.length === 0);
  return { defaultMetrics: metrics, expectedOutputRequired: isJudged && "unlessChecked" };
}
