import { createWriteStream } from "node:fs";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { Command, Option } from "commander";
import { FILE_FORMATS, type FileFormat, formatOf } from "../domain/files/case-files/formats/file-formats.ts";
import { messageOf, SetupError } from "../platform/core/errors.ts";
import { printable } from "./terminal/print.ts";

interface Flags {
  target?: string;
  suite?: string;
  run?: string;
  queue?: string;
  reviews?: boolean;
  format?: FileFormat;
  tag?: string;
}

export function exportCommand(): Command {
  return new Command("export")
    .description("Write the test cases of a target or a suite, the results of a run, or people's reviews")
    .argument("[file]", "where to write; standard output unless given")
    .option("--target <id>", "export this target's own cases")
    .option("--suite <id>", "export this suite's cases")
    .option("--run <id>", "export this run's results")
    .addOption(new Option("--queue <id>", "export the labels given in this review queue").conflicts("tag"))
    .addOption(new Option("--reviews", "export the reviews of that target, suite or run instead").conflicts("tag"))
    .addOption(new Option("--format <format>", "the file's extension unless given, or else json").choices(FILE_FORMATS))
    .option("--tag <tag>", "only cases with this tag")
    .action(exportFile);
}

async function exportFile(path: string | undefined, flags: Flags): Promise<void> {
  const { target, suite, run, queue } = flags;
  if ([target, suite, run, queue].filter(Boolean).length !== 1) {
    throw new SetupError("Say what to export, with one of --target ID, --suite ID, --run ID and --queue ID.");
  }
  const format = flags.format ?? (path ? formatOf(path) : "json");
  if (!format) throw new SetupError(`Give --format, or end the file's name in one of: .${FILE_FORMATS.join(", .")}.`);
  const toTerminal = !path && process.stdout.isTTY;
  if (toTerminal && format === "xlsx") throw new SetupError("A workbook is not text. Name a file to write it to.");

  const { withServer } = await import("./client/connect.ts");
  const { download, reviewsRoute } = await import("./client/download.ts");
  const route = queue || flags.reviews ? reviewsRoute({ target, suite, run, queue, format }) : routeOf(flags, format);
  await withServer({ worker: false }, async (client) => {
    const content = await download(client, route);
    await save(content, path, toTerminal).catch((error) => {
      // A reader such as `head` may have had enough.
      if (error.code !== "EPIPE") throw new SetupError(`Cannot write ${path ?? "the export"} (${messageOf(error)}).`);
    });
  });
  if (path) console.log(printable(`Wrote ${path}.`));
}

async function save(content: Readable, path: string | undefined, toTerminal: boolean): Promise<void> {
  if (toTerminal) process.stdout.write(printable(await text(content)));
  else await pipeline(content, path ? createWriteStream(path) : process.stdout);
}

function routeOf({ target, suite, run, tag }: Flags, format: FileFormat): string {
  const kind = run ? "eval_runs" : suite ? "eval_suites" : "targets";
  const query = new URLSearchParams({ format, ...(tag && { tag }) });
  return `/api/v1/${kind}/${encodeURIComponent(run ?? suite ?? target ?? "")}/export?${query}`;
}
