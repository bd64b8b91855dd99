import type { Json } from "../../../../platform/core/json.ts";
import type { RecordList, Records } from "../formats/types.ts";
import { adkRecords, casesInEvalSet, isAdk } from "./adk.ts";
import type { AnswerQuality } from "./chat-logs.ts";
import { hasSeveralOutputs, isLangfuse, langfuseRecords, langsmithRecords } from "./datasets.ts";
import { isOtlp, otlpRecords, requestInExport } from "./otlp.ts";
import { testsInConfig } from "./promptfoo/config.ts";
import { isPromptfoo, promptfooRecords, type Surroundings } from "./promptfoo/records.ts";
import { isPromptfooTable, promptfooRows } from "./promptfoo/table.ts";

/** How to read what happened in production. */
export interface TraceOptions {
  /** What the answers in a chat log are. By default they are good, unless the log has tool calls. */
  answers?: AnswerQuality | undefined;
  /** The workspace's, which apply to a file of traces as they do to those that an app sends. */
  redactionPatterns?: string[];
}

/** Finds the records of a JSON or YAML document that keeps them where only its own tool would. */
export function findToolsList(document: Json): RecordList | undefined {
  return testsInConfig(document) ?? casesInEvalSet(document) ?? requestInExport(document);
}

/** Rewrites another tool's records so that their columns can be mapped to a case's fields. Any others come back as they are. */
export function translated(
  file: Records,
  around: Surroundings,
  { answers, redactionPatterns = [] }: TraceOptions,
): Records {
  if (isOtlp(file)) return otlpRecords(file, answers, redactionPatterns);
  if (isPromptfoo(file)) return promptfooRecords(file, around);
  if (isPromptfooTable(file)) return promptfooRows(file, around);
  if (isAdk(file)) return adkRecords(file);
  if (isLangfuse(file)) return langfuseRecords(file);
  return hasSeveralOutputs(file) ? langsmithRecords(file) : file;
}
