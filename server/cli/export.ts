import { writeFile } from "node:fs/promises";
import { Command, Option } from "commander";
import { FILE_FORMATS, type FileFormat, formatOf } from "../domain/files/case-files/file-formats.ts";
import { messageOf, SetupError } from "../platform/core/errors.ts";
import type { Client } from "./client/client.ts";
import { graphql } from "./generated/index.ts";
import { printable } from "./terminal/print.ts";

const EXPORT_CASES = graphql(`
  query ExportTestCases($targetId: ID, $suiteId: ID, $format: FileFormat!, $tag: String) {
    file: exportTestCases(targetId: $targetId, suiteId: $suiteId, format: $format, tag: $tag) { base64 }
  }
`);

const EXPORT_RESULTS = graphql(`
  query ExportResults($runId: ID!, $format: FileFormat!, $tag: String) {
    file: exportResults(runId: $runId, format: $format, tag: $tag) { base64 }
  }
`);

interface Flags {
  target?: string;
  suite?: string;
  run?: string;
  format?: FileFormat;
  tag?: string;
}

export function exportCommand(): Command {
  return new Command("export")
    .description("Write the test cases of a target or a suite, or the results of a run")
    .argument("[file]", "where to write; standard output unless given")
    .option("--target <id>", "export this target's own cases")
    .option("--suite <id>", "export this suite's cases")
    .option("--run <id>", "export this run's results")
    .addOption(new Option("--format <format>", "the file's extension unless given, or else json").choices(FILE_FORMATS))
    .option("--tag <tag>", "only cases with this tag")
    .action(exportFile);
}

async function exportFile(path: string | undefined, flags: Flags): Promise<void> {
  if ([flags.target, flags.suite, flags.run].filter(Boolean).length !== 1) {
    throw new SetupError("Say what to export, with one of --target ID, --suite ID and --run ID.");
  }
  const format = flags.format ?? (path ? formatOf(path) : "json");
  if (!format) throw new SetupError(`Give --format, or end the file's name in one of: .${FILE_FORMATS.join(", .")}.`);
  const toTerminal = !path && process.stdout.isTTY;
  if (toTerminal && format === "xlsx") throw new SetupError("A workbook is not text. Name a file to write it to.");

  const { withServer } = await import("./client/connect.ts");
  const bytes = await withServer({ worker: false }, (client) => fetchFile(client, flags, format));
  if (!path) return void process.stdout.write(toTerminal ? printable(bytes.toString()) : bytes);
  await writeFile(path, bytes).catch((error) => {
    throw new SetupError(`Cannot write ${path} (${messageOf(error)}).`);
  });
  console.log(printable(`Wrote ${path}.`));
}

async function fetchFile(client: Client, { target, suite, run, tag }: Flags, format: FileFormat): Promise<Buffer> {
  const shared = { format: format.toUpperCase() as Uppercase<FileFormat>, tag };
  const { file } = run
    ? await client.request(EXPORT_RESULTS, { runId: run, ...shared })
    : await client.request(EXPORT_CASES, { targetId: target, suiteId: suite, ...shared });
  return Buffer.from(file.base64, "base64");
}
