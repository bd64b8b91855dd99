import { existsSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { messageOf, SetupError } from "../platform/core/errors.ts";
import type { Client } from "./client/client.ts";
import type { DraftKind, GenerateTestCasesMutation } from "./generated/graphql.ts";
import { graphql } from "./generated/index.ts";
import { print, table } from "./terminal/print.ts";

const GENERATE = graphql(`
  mutation GenerateTestCases($input: GenerateTestCasesInput!) {
    generation: generateTestCases(input: $input) { model warnings cases { kind document line yaml content { name } } }
  }
`);

const MODELS = graphql(`query ModelNames { models(first: 1000) { nodes { id name } } }`);

const HEADING = "# A model wrote these cases. Check each against the passage in its metadata before you rely on it.\n";

interface Flags {
  target?: string;
  tools?: string;
  model?: string;
  count?: number;
  kind?: string[];
  output: string;
}

export function generateCommand(): Command {
  const kinds = new Option("--kind <kinds...>", "the kinds of case to write (default: all)");
  return new Command("generate")
    .description("Have a model draft a file of test cases from documents, or from an agent's instructions and tools")
    .argument("[documents...]", "policies or instructions, as plain text or Markdown")
    .option("--target <id>", "the target whose instructions and tools the cases are for")
    .option("--tools <file>", "a JSON or YAML list of the agent's tools, for one that Proofrun cannot see into")
    .option("--model <name>", "the workspace's model that writes (default: the target's, or PROOFRUN_MODEL)")
    .option("--count <number>", "how many cases to write (default: 12)", wholeNumber)
    .addOption(kinds.choices(["ordinary", "edge", "refusal", "injection"]))
    .option("--output <file>", "the YAML file to write", "drafted-cases.yaml")
    .action(generate);
}

async function generate(paths: string[], flags: Flags): Promise<void> {
  const { target, tools, model, count, kind, output } = flags;
  if (paths.length === 0 && !target && !tools) throw new SetupError("Name a document, or an agent with --target ID.");
  if (!/\.ya?ml$/i.test(output))
    throw new SetupError("The cases are written as YAML, so end the file's name in .yaml.");
  if (existsSync(output)) throw new SetupError(`${output} already exists. Choose another name with --output.`);
  const [{ withServer }, { readText, readTools }] = await Promise.all([
    import("./client/connect.ts"),
    import("./files/sources.ts"),
  ]);
  const input = {
    documents: paths.map((path) => ({ name: basename(path), text: readText(path) })),
    targetId: target,
    tools: tools ? readTools(tools) : [],
    count,
    kinds: kind?.map((each) => each.toUpperCase() as DraftKind),
  };
  const { generation } = await withServer({ worker: false }, async (client) =>
    client.request(GENERATE, { input: { ...input, modelId: model && (await modelIdOf(client, model)) } }),
  );
  const text = HEADING + generation.cases.map(({ yaml }) => yaml).join("\n");
  try {
    writeFileSync(output, text, { flag: "wx" });
  } catch (error) {
    // They have been paid for.
    print(false, null, text.split("\n"));
    throw new SetupError(`Cannot write ${output} (${messageOf(error)}). The cases are printed above.`);
  }
  print(false, null, report(generation, output));
}

async function modelIdOf(client: Client, reference: string): Promise<string> {
  const { nodes } = (await client.request(MODELS, {})).models;
  const [model, another] = nodes.filter(({ id, name }) => id === reference || name === reference);
  if (another) throw new SetupError(`Several models are called "${reference}". Give an id, such as ${another.id}.`);
  if (model) return model.id;
  const known =
    nodes.length > 0 ? `It has: ${nodes.map(({ name }) => name).join(", ")}.` : "Set PROOFRUN_MODEL instead.";
  throw new SetupError(`The workspace has no model called "${reference}". ${known}`);
}

function report({ cases, model, warnings }: GenerateTestCasesMutation["generation"], output: string): string[] {
  const rows = cases.map(({ kind, content, document, line }) => [
    kind.toLowerCase(),
    content.name,
    `${document}:${line}`,
  ]);
  return [
    ...table([["Kind", "Case", "Source"], ...rows]),
    "",
    ...warnings.flatMap((warning) => [`Warning: ${warning}`, ""]),
    `Wrote ${cases.length} ${cases.length === 1 ? "case" : "cases"} by ${model} to ${output}. Review the file, then import it or name it in a suite file.`,
  ];
}

function wholeNumber(value: string): number {
  if (!/^\d{1,9}$/.test(value)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(value);
}
