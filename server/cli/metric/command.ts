import { Command, InvalidArgumentError } from "commander";
import { repeated } from "../terminal/options.ts";

/** `proofrun metric`, which needs a server only to fetch reviews. Each action loads its own code, so help is quick. */
export function metricCommand(): Command {
  const metric = new Command("metric").description("List, try and calibrate metrics, with no server");

  withPlugins(metric.command("list"))
    .description("List the built-in metrics and those of your plugins")
    .action(async (flags) => (await import("./list.ts")).listMetrics(flags));

  withScoring(metric.command("try"))
    .description("Score one answer. Exits with 0 if it passes, 1 if it fails and 2 otherwise")
    .argument("<metric>", "the metric's name")
    .option("--input <text>", "the prompt")
    .option("--output <text>", "the answer to score")
    .option("--expected <text>", "the expected output")
    .option("--context <text>", "a line of context; repeat for more", repeated)
    .option("--sample <file>", "a JSON or YAML object with any fields of a sample, such as toolCalls")
    .action(async (name, flags) => (await import("./try.ts")).tryMetric(name, flags));

  withScoring(metric.command("calibrate"))
    .description("Score labelled answers, and report how well the metric and its judge agree with the labels")
    .argument("[file]", "CSV, TSV, xlsx, JSON, JSON Lines or YAML, with an answer and a label in each row")
    .option("--queue <id>", "in place of a file, the labels given in this review queue on the server")
    .option("--run <id>", "in place of a file, the reviews of this run on the server")
    .option("--suite <id>", "in place of a file, the reviews of this suite's runs on the server")
    .option("--metric <name>", "the metric to calibrate", "GEval")
    .option("--label <column>", "the column that says whether an answer is good", "label")
    .option("--concurrency <calls>", "judge calls in flight", numeric, 8)
    .action(async (file, flags) => (await import("./calibrate.ts")).calibrateMetric(file, flags));

  return metric;
}

function withPlugins(command: Command): Command {
  return command
    .option("--plugin <path>", "a plugin file, folder or package, besides PROOFRUN_PLUGINS; repeat for more", repeated)
    .option("--json", "print JSON");
}

function withScoring(command: Command): Command {
  return withPlugins(command)
    .option("--options <json>", "the metric's options")
    .option("--threshold <number>", "from 0 to 1, in place of the metric's default", numeric)
    .option("--rubric <text>", "the rubric, for GEval")
    .option("--model <name>", "the judge, in place of PROOFRUN_MODEL")
    .option("--api <format>", "the judge's wire format, in place of PROOFRUN_MODEL_API: chat, responses or anthropic")
    .option(
      "--base-url <url>",
      "the judge's server. It is sent OPENAI_API_KEY, or ANTHROPIC_API_KEY with --api anthropic",
    )
    .option("--parameters <json>", "fields to add to each request to the judge, such as max_tokens");
}

function numeric(value: string): number {
  if (!value.trim() || !Number.isFinite(Number(value))) throw new InvalidArgumentError("It must be a number.");
  return Number(value);
}
