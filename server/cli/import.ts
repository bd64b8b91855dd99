import { Command, Option } from "commander";
import { SetupError } from "../platform/core/errors.ts";
import type { ColumnMappingInput, ImportTestCasesMutation } from "./generated/graphql.ts";
import { graphql } from "./generated/index.ts";
import { mapped, repeated } from "./terminal/options.ts";
import { print, table } from "./terminal/print.ts";

const IMPORT = graphql(`
  mutation ImportTestCases($input: ImportTestCasesInput!) {
    importTestCases(input: $input) {
      dryRun total created updated unchanged warnings
      mapping { column field }
      preview {
        key name input history { role content toolCalls { id name arguments } toolCallId isError } variables expectedOutput context rubric expectedStatus
        expectedToolCalls { name arguments } toolResults metrics { name label threshold options } mustPass tags metadata enabled
        turns {
          input expectedOutput context rubric expectedStatus expectedToolCalls { name arguments } metrics { name label threshold options }
        }
        user { goal knows persona maxTurns model } toolMocks { tool when result error times required }
      }
    }
  }
`);

const QUALITIES = { good: "GOOD", bad: "BAD" } as const;

interface Flags {
  target?: string;
  suite?: string;
  map?: ColumnMappingInput[];
  sheet?: string;
  metric?: string[];
  answers?: "good" | "bad";
  dryRun?: boolean;
  json?: boolean;
}

export function importCommand(): Command {
  return new Command("import")
    .description("Add a file's test cases to a target or a suite, and update those with the same keys")
    .argument("<file>", "CSV, TSV, xlsx, JSON, JSON Lines or YAML")
    .option("--target <id>", "the target that the cases belong to")
    .option("--suite <id>", "the suite that the cases belong to")
    .option("--map <field=column>", "the column that holds a field, such as input=Question; repeat for more", mapped)
    .option("--sheet <name>", "the sheet of a workbook")
    .option("--metric <name>", "for cases that name no metric, in place of GEval; repeat for more", repeated)
    .addOption(
      new Option("--answers <quality>", "what the answers in a log of conversations are").choices(["good", "bad"]),
    )
    .option("--dry-run", "check the file and report what would change, but store nothing")
    .option("--json", "print JSON, with the first ten cases")
    .action(importFile);
}

async function importFile(file: string, flags: Flags): Promise<void> {
  const { target, suite, map, sheet, metric, dryRun, json } = flags;
  if (!target === !suite) throw new SetupError("Say where the cases go, with either --target ID or --suite ID.");
  const { uploadOf } = await import("./files/upload.ts");
  const content = { ...(await uploadOf(file)), answers: flags.answers && QUALITIES[flags.answers] };
  const input = { targetId: target, suiteId: suite, ...content, mapping: map, sheet, defaultMetrics: metric, dryRun };
  const [{ withServer }, { ApiError }] = await Promise.all([
    import("./client/connect.ts"),
    import("./client/client.ts"),
  ]);
  try {
    const { importTestCases } = await withServer({ worker: false }, (client) => client.request(IMPORT, { input }));
    print(json, importTestCases, report(importTestCases));
  } catch (error) {
    if (!(error instanceof ApiError) || error.issues.length === 0) throw error;
    if (json) print(true, { issues: error.issues }, []);
    const issues = error.issues.map(({ field, message }) => `\n  ${field}: ${message}`);
    throw new SetupError(`Nothing was imported from ${file}.${issues.join("")}`);
  }
}

function report(result: ImportTestCasesMutation["importTestCases"]): string[] {
  const { dryRun, total, created, updated, unchanged, mapping, warnings } = result;
  const count = (number: number) => number.toLocaleString("en");
  const cases = `${count(total)} ${total === 1 ? "case" : "cases"}`;
  const changes = `${count(created)} new, ${count(updated)} updated, ${count(unchanged)} unchanged`;
  return [
    ...table([["Column", "Field"], ...mapping.map(({ column, field }) => [column, field])]),
    "",
    ...warnings.flatMap((warning) => [`Warning: ${warning}`, ""]),
    dryRun ? `Would import ${cases}: ${changes}. Nothing was stored.` : `Imported ${cases}: ${changes}.`,
  ];
}
