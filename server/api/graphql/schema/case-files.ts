import {
  exportResults,
  exportReviews,
  exportTestCases,
  type ExportedFile as FileValue,
} from "../../../domain/files/case-files/export.ts";
import { CASE_FIELDS } from "../../../domain/files/case-files/fields/columns.ts";
import type { FileFormat as FileFormatValue } from "../../../domain/files/case-files/formats/file-formats.ts";
import { type CaseImport, importColumns, importTestCases } from "../../../domain/files/case-files/import.ts";
import type { ColumnMapping as ColumnMappingValue } from "../../../domain/files/case-files/read-cases.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { builder } from "../builder.ts";
import { TestCasePreview } from "./case-preview.ts";
import { CaseRunStatus } from "./case-runs.ts";

const COLUMN = "A column's header, or a record's key.";
const FIELD = `One of ${CASE_FIELDS.join(", ")}; or variables.NAME, metadata.NAME, assertions (promptfoo's) or ignore.`;

const FileFormat = builder.enumType("FileFormat", {
  description: "A format to export in.",
  values: {
    CSV: { value: "csv", description: "Comma-separated values, in UTF-8 with a byte-order mark." },
    TSV: { value: "tsv", description: "Tab-separated values, in UTF-8 with a byte-order mark." },
    XLSX: { value: "xlsx", description: "An Excel workbook." },
    JSON: { value: "json", description: "A list of objects." },
    JSONL: { value: "jsonl", description: "JSON Lines: an object on each line." },
    YAML: { value: "yaml", description: "A list of mappings." },
  } as const satisfies Record<string, { value: FileFormatValue; description: string }>,
});

const ColumnMapping = builder.objectRef<ColumnMappingValue>("ColumnMapping").implement({
  description: "Where a column of a file went.",
  fields: (t) => ({
    column: t.exposeString("column", { description: COLUMN }),
    field: t.exposeString("field", { description: `${FIELD} A promptfoo setting with no equivalent is unsupported.` }),
  }),
});

const ColumnMappingInput = builder.inputType("ColumnMappingInput", {
  description: "Where a column of a file should go.",
  fields: (t) => ({
    column: t.string({ required: true, description: COLUMN }),
    field: t.string({ required: true, description: FIELD }),
  }),
});

const AnswerQuality = builder.enumType("AnswerQuality", {
  description: "What the answers that a log records are worth.",
  values: {
    GOOD: { description: "They are what the cases expect." },
    BAD: { description: "They are kept as what went wrong, and the cases fail until the agent does better." },
  } as const,
});

const ReferencedFileInput = builder.inputType("ReferencedFileInput", {
  description: "A file that the imported one names, as either `text` or `base64`.",
  fields: (t) => ({
    path: t.string({ required: true, description: "From the imported file's folder, such as prompts/short.txt." }),
    text: t.string({ description: "The file's text." }),
    base64: t.string({ description: "The file's bytes, in base64." }),
  }),
});

const ImportTestCasesInput = builder.inputType("ImportTestCasesInput", {
  description: "A file of at most 45 MiB, as either `text` or `base64`, for either a target or a suite.",
  fields: (t) => ({
    targetId: t.id({ description: "The target that the cases belong to." }),
    suiteId: t.id({ description: "The suite that the cases belong to." }),
    fileName: t.string({
      required: true,
      description: "Its extension gives the format: csv, tsv, xlsx, json, jsonl or yaml.",
    }),
    text: t.string({ description: "The file's text." }),
    base64: t.string({ description: "The file's bytes, in base64." }),
    mapping: t.field({ type: [ColumnMappingInput], description: "Columns that are left out are recognised by name." }),
    sheet: t.string({
      description: "The sheet of a workbook. The default is the first visible one with known columns.",
    }),
    defaultMetrics: t.stringList({
      description: "For cases that name no metric. The default is GEval, and in a suite what its rubric type supplies.",
    }),
    answers: t.field({
      type: AnswerQuality,
      description: "For logs of conversations. By default an answer is good, unless its log has tool calls.",
    }),
    files: t.field({
      type: [ReferencedFileInput],
      description: "What a promptfoo file's file:// references name. The server reads no file of its own.",
    }),
    dryRun: t.boolean({ description: "Check the file and report what would change, but store nothing." }),
  }),
});

const TestCaseImport = builder.objectRef<CaseImport>("TestCaseImport").implement({
  description: "What an import did, or in a dry run would do.",
  fields: (t) => ({
    dryRun: t.exposeBoolean("dryRun", { description: "Whether nothing was stored." }),
    total: t.exposeInt("total", { description: "The cases in the file." }),
    created: t.exposeInt("created", { description: "How many cases have a new key." }),
    updated: t.exposeInt("updated", { description: "How many cases replaced a different case with the same key." }),
    unchanged: t.exposeInt("unchanged", { description: "How many cases were already there." }),
    mapping: t.expose("mapping", { type: [ColumnMapping], description: "Every column, in the file's order." }),
    warnings: t.exposeStringList("warnings", {
      description: "What was guessed, changed or could not be carried over.",
    }),
    preview: t.expose("preview", { type: [TestCasePreview], description: "The file's first ten cases." }),
  }),
});

type InlineFile = Pick<FileValue, "fileName" | "mediaType"> & { bytes: Buffer };

async function inline(exporting: Promise<FileValue>): Promise<InlineFile> {
  const { fileName, mediaType, content } = await exporting;
  return { fileName, mediaType, bytes: Buffer.concat(await content.toArray()) };
}

const ExportedFile = builder.objectRef<InlineFile>("ExportedFile").implement({
  description: "A file to save. No cell of a table in it is a spreadsheet formula.",
  fields: (t) => ({
    fileName: t.exposeString("fileName", { description: "A name to save it under." }),
    mediaType: t.exposeString("mediaType", { description: "Its media type." }),
    base64: t.string({ description: "Its bytes, in base64.", resolve: (file) => file.bytes.toString("base64") }),
    text: t.string({
      nullable: true,
      description: "Its text. Null for xlsx.",
      resolve: (file) => (file.fileName.endsWith(".xlsx") ? null : file.bytes.toString()),
    }),
  }),
});

builder.mutationField("importTestCases", (t) =>
  t.field({
    type: TestCaseImport,
    description:
      "Adds a file's cases and replaces those with the same keys, all or none. When it refuses a file, " +
      "`extensions.issues` gives the `row`, `column` and `message` of up to 100 mistakes.",
    args: { input: t.arg({ type: ImportTestCasesInput, required: true, description: "The file and its owner." }) },
    resolve: (_, { input: { targetId, suiteId, ...file } }, { caller }) =>
      importTestCases(caller, { targetId, suiteId }, file),
  }),
);

builder.queryField("importColumns", (t) =>
  t.field({
    type: [ColumnMapping],
    description: "Where each column of a file would go. It answers even for a file whose import needs a mapping first.",
    args: { input: t.arg({ type: ImportTestCasesInput, required: true, description: "The file and its owner." }) },
    resolve: (_, { input: { targetId, suiteId, ...file } }, { caller }) =>
      importColumns(caller, { targetId, suiteId }, file),
  }),
);

builder.queryFields((t) => {
  const format = () => t.arg({ type: FileFormat, required: true, description: "The file's format." });
  const tag = () => t.arg.string({ description: "Only cases with this tag." });
  return {
    exportTestCases: t.field({
      type: ExportedFile,
      description: "Either a target's own cases or a suite's, as a file that imports to exactly the same cases.",
      args: {
        targetId: t.arg.id({ description: "The target's id." }),
        suiteId: t.arg.id({ description: "The suite's id." }),
        format: format(),
        tag: tag(),
      },
      resolve: (_, { format, tag, ...owner }, { caller }) =>
        inline(exportTestCases(caller, owner, format, { tag }, LIMITS.exportBytes)),
    }),
    exportResults: t.field({
      type: ExportedFile,
      description: "A run's case runs as they stand, with their answers and scores.",
      args: {
        runId: t.arg.id({ required: true, description: "The run's id." }),
        format: format(),
        tag: tag(),
        statuses: t.arg({ type: [CaseRunStatus], description: "Only case runs with one of these statuses." }),
      },
      resolve: (_, { runId, format, ...filter }, { caller }) =>
        inline(exportResults(caller, runId, format, filter, LIMITS.exportBytes)),
    }),
    exportReviews: t.field({
      type: ExportedFile,
      description: "The answers that people have reviewed, with their labels, as a file to calibrate a metric on.",
      args: {
        queueId: t.arg.id({ description: "Those of this review queue. Without it, those of runs." }),
        runId: t.arg.id({ description: "Only those of this run." }),
        suiteId: t.arg.id({ description: "Only those of this suite's runs." }),
        targetId: t.arg.id({ description: "Only those of this target's runs." }),
        metric: t.arg.string({ description: "Where someone reviewed this metric's score, take that as their label." }),
        format: format(),
      },
      resolve: (_, { format, ...selection }, { caller }) =>
        inline(exportReviews(caller, selection, format, LIMITS.exportBytes)),
    }),
  };
});
