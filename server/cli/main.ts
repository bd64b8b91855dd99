#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { Command, CommanderError } from "commander";
import { Refusal, SetupError } from "../platform/core/errors.ts";
import { VERSION } from "../platform/core/package.ts";
import { backupCommand, restoreCommand } from "./backup/command.ts";
import { connectCommand } from "./connect/command.ts";
import { evalCommand } from "./eval/command.ts";
import { exportCommand } from "./export.ts";
import { freezeCommand } from "./freeze.ts";
import { generateCommand } from "./generate.ts";
import { importCommand } from "./import.ts";
import { initCommand } from "./init/command.ts";
import { mcpCommand } from "./mcp.ts";
import { metricCommand } from "./metric/command.ts";
import { pairwiseCommand } from "./pairwise/command.ts";
import { auditCommand } from "./people/audit.ts";
import { peopleCommand } from "./people/people.ts";
import { queueCommand } from "./people/queue.ts";
import { tokenCommand } from "./people/token.ts";
import { serveCommand, workerCommand } from "./serve/command.ts";
import { printable } from "./terminal/print.ts";

/** Exit code 1 is kept for a verdict, so that a script can tell "it failed" from "could not tell". */
const COULD_NOT_TELL = 2;

// Where memory is plentiful, V8 lets the heap reach four times what is in use before it collects.
setFlagsFromString("--heap-growing-percent=50");
// Prisma's query compiler is large, and runs once for each kind of query. Checking and optimising all of it costs more than it saves.
setFlagsFromString("--wasm-lazy-validation");
setFlagsFromString("--wasm-tiering-budget=100000000");

const program = new Command("proofrun")
  .description("Tells you whether your LLM agents, teams and workflows are still good after a change.")
  .version(VERSION);

const commands = [
  serveCommand,
  workerCommand,
  initCommand,
  evalCommand,
  pairwiseCommand,
  connectCommand,
  importCommand,
  generateCommand,
  exportCommand,
  freezeCommand,
  mcpCommand,
  metricCommand,
  tokenCommand,
  backupCommand,
  restoreCommand,
  peopleCommand,
  queueCommand,
  auditCommand,
];
for (const command of commands) program.addCommand(command());
throwInsteadOfExiting(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof SetupError || error instanceof Refusal) console.error(`proofrun: ${printable(error.message)}`);
  else if (!(error instanceof CommanderError)) console.error(error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : COULD_NOT_TELL;
}

function throwInsteadOfExiting(command: Command): void {
  command.exitOverride().commands.forEach(throwInsteadOfExiting);
}
