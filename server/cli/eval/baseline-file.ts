import { readFileSync } from "node:fs";
import { snapshotInput } from "../../domain/results/comparisons/snapshot.ts";
import { messageOf, SetupError } from "../../platform/core/errors.ts";
import { isJsonObject, type Json } from "../../platform/core/json.ts";

/** Takes the snapshot out of an earlier `--json` report. It is checked here too, so that a bad one costs no run. */
export function readSnapshot(path: string): Json {
  const refusal = (cause: string) => new SetupError(`--baseline ${path}: ${cause}`);
  const report = readReport(path, refusal);
  if (!isJsonObject(report) || !("verdict" in report)) throw refusal("It is not a report that --json wrote.");
  if ("variants" in report) throw refusal("It is an experiment's report, and a variant is never a baseline.");
  if (!report.snapshot) {
    throw refusal(
      "It has no snapshot. Reports of release 1.0 do not say how each case was graded or whether the run was narrowed, so comparing with one could hide a fall. Run the baseline again with --json.",
    );
  }
  const [issue] = snapshotInput.safeParse(report.snapshot).error?.issues ?? [];
  if (issue) throw refusal(`${["snapshot", ...issue.path].join(".")}: ${issue.message}`);
  return report.snapshot;
}

function readReport(path: string, refusal: (cause: string) => Error): Json {
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw refusal(`It must be a report's file, one run's id, or labels such as branch=main (${messageOf(error)}).`);
  }
  if (!text.trim()) throw refusal("It is empty, as a report is when its run broke off. Run the baseline again.");
  try {
    return JSON.parse(text);
  } catch {
    throw refusal("It is not JSON. Give the file that --json wrote.");
  }
}
