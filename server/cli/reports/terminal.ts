import type { Screen } from "../runs/progress.ts";
import { type Paint, paintFor } from "../terminal/print.ts";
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
const COLOURS = ["green", "red", "yellow"] as const;

interface Page {
  paint: Paint;
  /** A log is left to wrap its own lines, so that every line starts with Proofrun's words and not a model's. */
  width: number;
}

/** Prints what failed and why, then what errored, the warnings, the figures, and last the verdict, where the eye lands. */
export function printReport(report: Report, screen: Screen = process.stdout): void {
  const page = { paint: paintFor(screen), width: (screen.isTTY && screen.columns) || Number.POSITIVE_INFINITY };
  const { run, comparison, outcome } = report;
  const metrics = metricRows(run).map((row) => row.map((cell) => oneLine(cell, 60)));
  const sections = [
    ...failureSections(report).map((each) => failures(report, each, page)),
    errors(report, page),
    warnings(report, page),
    metrics.length > 0 ? columns([["Metric", "Mean", "Passed"], ...metrics], "", page) : [],
    columns([...figures(run), ...(comparison ? comparisonRows(comparison, oneLine) : [])], "", page),
    [verdictLine(outcome, page.paint)],
  ];
  for (const lines of sections) if (lines.length > 0) screen.write(`\n${lines.join("\n")}\n`);
}

export function verdictLine({ verdict, reason }: Report["outcome"], paint: Paint): string {
  return `${paint("bold", paint(COLOURS[EXIT_CODES[verdict]], verdict))}  ${reason}`;
}

function failures({ run }: Report, { title, total, shown }: FailureSection, page: Page): string[] {
  const tables = shown.map((caseRun) => [
    ...exchanges(caseRun).map(([label, text]) => [label, oneLine(text ?? "")]),
    ...(caseRun.toolCalls?.length ? [["Tools", oneLine(caseRun.toolCalls.map(({ name }) => name).join(", "))]] : []),
    ...shortfalls(caseRun).map(({ metric, score, reason }) => [
      oneLine(metric, 60),
      `${score}  ${oneLine(reason, 600)}`,
    ]),
  ]);
  const widths = widthsOf(tables.flat());
  const blocks = shown.map((caseRun, index) => [
    `  ${page.paint("red", "✗")} ${oneLine(caseTitle(run, caseRun))}${caseRun.mustPass ? page.paint("red", " (must pass)") : ""}`,
    ...columns(tables[index] ?? [], "    ", page, widths),
  ]);
  return section(title, total, shown.length, blocks, page);
}

function errors({ run, caseRuns }: Report, page: Page): string[] {
  const groups = errorGroups(run, caseRuns).slice(0, ERRORS_SHOWN);
  const blocks = groups.map(({ code, message, cases }) => [
    `  ${page.paint("yellow", "!")} ${code}`,
    ...columns(
      [
        ["Cause", oneLine(message, 800)],
        ["Cases", some(cases.map((name) => oneLine(name, 80)))],
      ],
      "    ",
      page,
    ),
  ]);
  return section("Errored", run.counts.errored, groups.flatMap(({ cases }) => cases).length, blocks, page);
}

function warnings({ run }: Report, page: Page): string[] {
  const blocks = run.warnings.map((warning) => {
    const cases = warnedCases(warning, (key) => oneLine(key, 80));
    const rows = [["Cause", oneLine(warning.message, 800)], ...(cases ? [["Cases", cases]] : [])];
    return [`  ${page.paint("yellow", "!")} ${warning.code}`, ...columns(rows, "    ", page)];
  });
  return section("Warnings", blocks.length, blocks.length, blocks, page);
}

function section(title: string, total: number, shown: number, blocks: string[][], { paint }: Page): string[] {
  if (total === 0) return [];
  const more = total > shown ? [[paint("dim", `  And ${total - shown} more. --json FILE has them all.`)]] : [];
  return [paint("bold", `${title} (${total})`), ...[...blocks, ...more].flatMap((block) => ["", ...block])];
}

function widthsOf(rows: string[][]): number[] {
  return (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
}

/** Lines up the cells, dims the first, and wraps the last under itself. */
function columns(rows: string[][], indent: string, { paint, width }: Page, widths = widthsOf(rows)): string[] {
  return rows.flatMap((row) => {
    const [label = "", ...middle] = row.slice(0, -1).map((cell, column) => cell.padEnd((widths[column] ?? 0) + 2));
    const margin = " ".repeat([indent, label, ...middle].join("").length);
    const [first, ...rest] = wrapped(row.at(-1) ?? "", Math.max(20, width - margin.length));
    return [[indent, paint("dim", label), ...middle, first].join("").trimEnd(), ...rest.map((line) => margin + line)];
  });
}

function wrapped(text: string, width: number): string[] {
  if (text.length <= width) return [text];
  return text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{${width}}`, "gu")) ?? [];
}
