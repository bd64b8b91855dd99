import { Command } from "commander";
import { repeated } from "../terminal/options.ts";

export interface ConnectFlags {
  revision?: string;
  envFile?: string[];
  publish?: boolean;
}

export function connectCommand(): Command {
  return new Command("connect")
    .description("Stay attached to the server, and run a published suite file's agents whenever a run needs them")
    .argument("<file>", "a YAML or JSON suite file")
    .option("--revision <revision>", "the revision of the code (default: the git commit)")
    .option("--env-file <file>", "read variables for the suite file and its agents; repeat for more", repeated)
    .option("--publish", "first make the file the shared suite, at this revision")
    .action(async (file: string, flags: ConnectFlags) => (await import("./connect.ts")).connect(file, flags));
}
