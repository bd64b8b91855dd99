import { Command } from "commander";

export function initCommand(): Command {
  return new Command("init")
    .description("Write a first suite file for the agent in this folder")
    .argument("[module]", "the agent, such as src/agent.ts or agent.py#answer (default: look for it)")
    .option("--output <file>", "where to write it", "proofrun.yaml")
    .action(async (module: string | undefined, { output }) => (await import("./init.ts")).init(module, output));
}
