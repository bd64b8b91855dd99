import { Command } from "commander";
import { amount, repeated } from "../terminal/options.ts";

export interface PairwiseFlags {
  experiment?: string;
  rubric?: string;
  judge?: string;
  file?: string;
  envFile?: string[];
  maxCost?: number;
  cache: boolean;
  json?: boolean;
}

export function pairwiseCommand(): Command {
  return new Command("pairwise")
    .description("Have a judge compare two runs' stored answers, each pair in both orders")
    .argument("<baseline>", "a run's id, or with --experiment, a variant's letter")
    .argument("<candidate>", "the run or the variant whose wins are counted")
    .option("--experiment <id>", "the experiment that the letters belong to")
    .option("--rubric <text>", "what makes an answer better (default: each case's rubric, or a general one)")
    .option("--judge <name>", "the model that judges (default: the file's judge, or the candidate's)")
    .option("--file <suite>", "a suite file whose models the judge is among")
    .option("--env-file <file>", "read the suite file's variables from here too", repeated)
    .option("--max-cost <amount>", "start no call once the judging has cost this much", amount)
    .option("--no-cache", "ask the judge again, even where it has answered the same question")
    .option("--json", "print the results as JSON")
    .action(async (baseline: string, candidate: string, flags: PairwiseFlags) =>
      (await import("./pairwise.ts")).judgePairwise(baseline, candidate, flags),
    );
}
