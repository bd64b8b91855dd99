import { Command, InvalidArgumentError, Option } from "commander";
import { amount, repeated } from "../terminal/options.ts";

export type Labels = Record<string, string>;

export interface EvalFlags {
  label?: Labels;
  revision?: string;
  envFile?: string[];
  plugin?: string[];
  tag?: string[];
  trials?: number;
  limit?: number;
  maxCost?: number;
  dryRun?: boolean;
  cache: boolean;
  publish?: boolean;
  /** A report's path, a run's id, or labels. */
  baseline?: string | Labels;
  maxRegression?: number;
  failOn?: "drop" | "significant";
  threshold?: number;
  strict?: boolean;
  junit?: string;
  json?: string;
  markdown?: string;
}

export function evalCommand(): Command {
  return new Command("eval")
    .description("Run a suite file. Exits with 0 if it passed, 1 if it failed or regressed, and 2 if it could not tell")
    .argument("<file>", "a YAML or JSON suite file")
    .option("--label <name=value>", "mark the run, such as branch=main; repeat for more", label)
    .option("--revision <revision>", "the revision of the target (default for an agent in code: the git commit)")
    .option("--env-file <file>", "read variables for the suite file and its agents; repeat for more", repeated)
    .option("--plugin <path>", "with no server: a plugin file, folder or package; repeat for more", repeated)
    .option("--tag <tag>", "only run cases with this tag; repeat for more", repeated)
    .option("--trials <count>", "how many times to run each case, in place of the file's number", count)
    .option("--limit <count>", "only run a sample of this many cases, the same one each time", count)
    .option("--max-cost <amount>", "stop starting calls at this cost, and exit with 2; the models need prices", amount)
    .option("--dry-run", "check the file and count the calls, without making any")
    .option("--no-cache", "ask the judge again, even where it has judged the same answer before")
    .option("--publish", "also make the file the shared suite, with its target and cases")
    .option(
      "--baseline <file|id|name=value>",
      "compare with a --json report, a run, or the newest with a label",
      baseline,
    )
    .option("--max-regression <points>", "how far the pass rate may fall from the baseline's (default: 0)", points)
    .addOption(
      new Option("--fail-on <rule>", "significant excuses a fall that could be chance (default: drop)").choices([
        "drop",
        "significant",
      ]),
    )
    .option("--threshold <percent>", "the pass rate to reach, in place of the file's passThreshold", points)
    .option("--strict", "exit with 2 in place of 0 if the run has any warning")
    .option("--junit <file>", "write a JUnit XML report")
    .option("--json <file>", "write a JSON report")
    .option("--markdown <file>", "write a Markdown report")
    .action(async (file: string, flags: EvalFlags) => (await import("./evaluate.ts")).evaluate(file, flags));
}

function label(text: string, earlier: Labels = {}): Labels {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name || value === undefined) throw new InvalidArgumentError("It must be NAME=VALUE, such as branch=main.");
  return { ...earlier, [name]: value };
}

function baseline(text: string, earlier?: string | Labels): string | Labels {
  const isLabel = text.includes("=");
  if (isLabel && typeof earlier !== "string") return label(text, earlier);
  if (earlier || !text) {
    throw new InvalidArgumentError("It must be a report's file, one run's id, or labels such as branch=main.");
  }
  return text;
}

function count(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError("It must be a whole number, 1 or more.");
  return Number(text);
}

function points(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text) || Number(text) > 100) {
    throw new InvalidArgumentError("It must be a number of percentage points, from 0 to 100.");
  }
  return Number(text);
}
