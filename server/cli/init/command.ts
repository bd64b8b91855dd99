import { Command } from "commander";
import { mapped } from "../terminal/options.ts";

export function initCommand(): Command {
  return new Command("init")
    .description("Write a first suite file for the agent in this folder, or from another tool's file")
    .argument("[module]", "the agent, such as src/agent.ts or agent.py#answer (default: look for it)")
    .option("--from <file>", "a promptfoo config, or any file of cases, to take the suite from")
    .option("--map <field=column>", "with --from, the column that holds a field; repeat for more", mapped)
    .option("--output <file>", "where to write it", "proofrun.yaml")
    .action(async (module: string | undefined, flags) => (await import("./init.ts")).init(module, flags));
}
