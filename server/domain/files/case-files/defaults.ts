import type { Mapping } from "./mapping.ts";
import type { Draft } from "./to-case.ts";

export interface Defaults {
  /** For cases that name no metric. GEval unless given; `[]` for a suite, whose rubric type supplies the metrics. */
  defaultMetrics?: readonly string[] | undefined;
  /**
   * Whether cases get a stand-in where the file has no expected outputs. True unless given. With `unlessChecked`, only
   * those do that expect nothing else.
   */
  expectedOutputRequired?: boolean | "unlessChecked" | undefined;
}

/** Gives a case the metrics and the expected output that it needs and its file lacks. */
export function fillDefaults(draft: Draft, mapping: Mapping, options: Defaults, note: (message: string) => void): void {
  // Each expectation in a conversation brings its own metric, and a stand-in would be no check of one.
  if (isConversation(draft)) return;
  fillMetrics(draft, options, note);
  if (needsExpectedOutput(draft, options)) standIn(draft, mapping, note);
}

export function isConversation({ turns, user }: Draft): boolean {
  return Boolean(turns?.length || user);
}

function fillMetrics(draft: Draft, options: Defaults, note: (message: string) => void): void {
  const { defaultMetrics = ["GEval"] } = options;
  if (draft.metrics?.length || defaultMetrics.length === 0) return;
  draft.metrics = defaultMetrics.map((name) => ({ name }));
  if (draft.expectedToolCalls?.length && !defaultMetrics.includes("ToolCorrectness")) {
    const flags = [...defaultMetrics, "ToolCorrectness"].map((name) => `--metric ${name}`).join(" ");
    note(`The expected tool calls are stored, but only ToolCorrectness checks them. To add it, use ${flags}.`);
  }
}

function needsExpectedOutput(draft: Draft, { expectedOutputRequired = true }: Defaults): boolean {
  if (expectedOutputRequired !== "unlessChecked") return expectedOutputRequired;
  return !(draft.rubric || draft.expectedStatus || draft.expectedToolCalls?.length || draft.metrics?.length);
}

/** A blank cell in a column of expected outputs is an oversight, and is left for the case's rules to refuse. */
function standIn(draft: Draft, { destinations }: Mapping, note: (message: string) => void): void {
  const fields = [...destinations.values()];
  const hasChecks = Boolean(draft.rubric) || fields.includes("assertions");
  if (draft.expectedOutput?.trim() || (fields.includes("expectedOutput") && !hasChecks)) return;
  const hasRubric = draft.rubric || draft.metrics?.some(({ options }) => options?.rubric);
  draft.expectedOutput = hasRubric ? "An answer that meets the rubric." : "A correct and complete answer.";
  const advice = " A judge has only its own knowledge to go on. If a column holds it, use --map expectedOutput=COLUMN.";
  note(`The file gives no expected output, so it reads "${draft.expectedOutput}"${hasChecks ? "" : advice}`);
}
