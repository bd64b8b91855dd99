import { styleText } from "node:util";
import { stringifyExact } from "../../platform/core/long-integers.ts";
import type { Usage } from "../../platform/core/usage.ts";

/** Models and users wrote some of what is printed, so a terminal gets no control characters. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "");
}

/** Prints a result as JSON or as lines. */
export function print(asJson: boolean | undefined, result: unknown, lines: string[]): void {
  console.log(asJson ? stringifyExact(result, 2) : printable(lines.join("\n")));
}

/** Lines up the cells of each column. */
export function table(rows: string[][]): string[] {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(width(column)))
      .join("  ")
      .trimEnd(),
  );
}

export function judgeLine(judgeModel: string | null, { calls, inputTokens, outputTokens }: Usage): string[] {
  if (judgeModel === null) return [];
  const spent = `${calls} ${calls === 1 ? "call" : "calls"}, ${inputTokens} tokens in and ${outputTokens} out`;
  return ["", `Judged by ${judgeModel}: ${spent}.`];
}

/** Colours text where the stream shows colours, which NO_COLOR and FORCE_COLOR have a say in. */
export function paintFor(stream: NodeJS.WritableStream): Paint {
  return (style, text) => styleText(style, text, { stream });
}

export type Paint = (style: "bold" | "dim" | "green" | "red" | "yellow", text: string) => string;
