import { type FailureSection, failureSections } from "./failures.ts";
import { EXIT_CODES, type Report } from "./outcome.ts";
import {
  caseTitle,
  comparisonRows,
  errorGroups,
  exchanges,
  figures,
  metricRows,
  oneLine,
  shortfalls,
  some,
  warnedCases,
} from "./words.ts";

const ERRORS_SHOWN = 10;
/** A comment on a pull request has a limit on its length. */
const MESSAGES_SHOWN = 6;
const MARKS = ["✅", "❌", "⚠️"];

/** For a pull request's comment or a job's summary. */
export function markdownReport(report: Report): string {
  const { run, outcome, comparison } = report;
  const facts = [...figures(run), ...(comparison ? comparisonRows(comparison, code) : [])];
  const metrics = metricRows(run).map(([metric, ...rest]) => `| ${[escaped(metric), ...rest].join(" | ")} |`);
  const blocks = [
    heading(run.name, outcome),
    outcome.reason,
    facts.map(([label, value]) => `- **${label}:** ${value}`).join("\n"),
    metrics.length > 0 ? ["| Metric | Mean | Passed |", "|---|--:|---|", ...metrics].join("\n") : "",
    ...failureSections(report).flatMap((each) => failures(report, each)),
    ...errors(report),
    ...warnings(report),
    `Run \`${run.id}\`${run.revision ? `, revision ${code(run.revision)}` : ""}`,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

export function heading(name: string, { verdict }: Report["outcome"]): string {
  return `## ${MARKS[EXIT_CODES[verdict]]} ${escaped(name)}: ${verdict.toLowerCase()}`;
}

function failures({ run }: Report, { title, total, shown }: FailureSection): string[] {
  const items = shown.flatMap((caseRun) => [
    `- ${code(caseTitle(run, caseRun))}${caseRun.mustPass ? " **must pass**" : ""}`,
    ...exchanges(caseRun)
      .slice(-MESSAGES_SHOWN)
      .map(([label, text]) => `  - ${label}: ${code(text ?? "")}`),
    ...shortfalls(caseRun).map(({ metric, score, reason }) => `  - **${escaped(metric)}** ${score}: ${code(reason)}`),
  ]);
  return section(title, total, shown.length, items);
}

function errors({ run, caseRuns }: Report): string[] {
  const groups = errorGroups(run, caseRuns).slice(0, ERRORS_SHOWN);
  const items = groups.flatMap((group) => [
    `- **${escaped(group.code)}** ${code(group.message)}`,
    `  - ${some(group.cases.map(code))}`,
  ]);
  return section("Errored", run.counts.errored, groups.flatMap(({ cases }) => cases).length, items);
}

function warnings({ run }: Report): string[] {
  const items = run.warnings.flatMap((warning) => [
    `- **${escaped(warning.code)}** ${code(warning.message)}`,
    ...(warning.caseCount > 0 ? [`  - ${warnedCases(warning, code)}`] : []),
  ]);
  return section("Warnings", run.warnings.length, run.warnings.length, items);
}

function section(title: string, total: number, shown: number, items: string[]): string[] {
  return total === 0
    ? []
    : [`### ${title} (${total})`, items.join("\n"), total > shown ? `And ${total - shown} more.` : ""];
}

/** A code span is the one place where nothing is a link, an image, HTML or a mention. Its fence outruns any inside it. */
export function code(text: string): string {
  const line = oneLine(text);
  if (!line) return "nothing";
  const longest = Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = "`".repeat(longest + 1);
  return longest > 0 ? `${fence} ${line} ${fence}` : fence + line + fence;
}

/** No backslash keeps GitHub from making a mention or a link of bare text, but a zero-width space does. */
function escaped(name: string): string {
  return oneLine(name)
    .replace(/[\\`*_[\]<>|&~#$!]/g, "\\$&")
    .replace(/@|:(?=\/\/)|www(?=\.)/gi, "$&&#8203;");
}
