import { Command } from "commander";
import { SetupError } from "../platform/core/errors.ts";
import { graphql } from "./generated/index.ts";
import { printable } from "./terminal/print.ts";

const FROZEN = graphql(`query FrozenConversation($id: ID!) { caseRun(id: $id) { frozenYaml } }`);

export function freezeCommand(): Command {
  return new Command("freeze")
    .description("Print a simulated conversation as a case with scripted turns, for a suite file")
    .argument("<id>", "the case run's id, from the console or from eval --json")
    .action(printFrozen);
}

async function printFrozen(id: string): Promise<void> {
  const { withServer } = await import("./client/connect.ts");
  const { caseRun } = await withServer({ worker: false }, (client) => client.request(FROZEN, { id }));
  if (!caseRun.frozenYaml) throw new SetupError("Only a finished conversation with a simulated user can be frozen.");
  process.stdout.write(process.stdout.isTTY ? printable(caseRun.frozenYaml) : caseRun.frozenYaml);
}
