import { Command } from "commander";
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

const COMMANDS = [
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

/** Every command with its flags. Where Commander would exit, it throws a `CommanderError`. */
export function proofrunCommand(): Command {
  const program = new Command("proofrun")
    .description("Tells you whether your LLM agents, teams and workflows are still good after a change.")
    .version(VERSION);
  for (const command of COMMANDS) program.addCommand(command());
  throwInsteadOfExiting(program);
  return program;
}

function throwInsteadOfExiting(command: Command): void {
  command.exitOverride().commands.forEach(throwInsteadOfExiting);
}
