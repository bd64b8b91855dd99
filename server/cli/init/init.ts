import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import { stringify } from "yaml";
import type { ColumnMapping } from "../../domain/files/case-files/mapping.ts";
import { messageOf, SetupError } from "../../platform/core/errors.ts";
import type { JsonObject } from "../../platform/core/json.ts";
import { printable } from "../terminal/print.ts";
import { type Candidate, entryOf, findAgents } from "./find-agent.ts";

const OTHERS_SHOWN = 3;

interface Flags {
  output: string;
  from?: string;
  map?: ColumnMapping[];
}

interface Agent {
  /** As the suite file names it. */
  module: string;
  file: string;
  isFound: boolean;
  advice: string[];
}

export async function init(given: string | undefined, { output, from, map = [] }: Flags): Promise<void> {
  if (existsSync(output)) throw new SetupError(`${output} already exists. Choose another name with --output.`);
  const name = basename(resolve()) || "Agent";
  if (!from) {
    const { module, file, isFound, advice } = agentFor(given, output);
    const wrote = isFound
      ? `Wrote ${output} for the agent in ${file}.`
      : `Wrote ${output}, but found no agent in this folder.`;
    return write(output, suiteText(name, module), [wrote, ...advice]);
  }

  const { convert, suiteTextOf } = await import("./from.ts");
  const suite = convert(from, { mapping: map, usesProviders: !given });
  const agent = suite.hasTarget ? null : agentFor(given, output);
  const target: JsonObject = agent ? { target: { module: agent.module, allowTools: [] } } : {};
  const { length } = suite.cases;
  write(output, suiteTextOf({ name: suite.name ?? name, ...target, ...suite.settings }, suite.cases), [
    ...suite.notes.map((note) => `Warning: ${note}\n`),
    `Wrote ${output} with ${length.toLocaleString("en")} ${length === 1 ? "case" : "cases"} from ${from}${agent?.isFound ? `, for the agent in ${agent.file}` : ""}.`,
    ...(agent?.advice ?? []),
  ]);
}

function write(output: string, text: string, lines: string[]): void {
  try {
    writeFileSync(output, text, { flag: "wx" });
  } catch (error) {
    throw new SetupError(`Cannot write ${output} (${messageOf(error)}).`);
  }
  const next = `Run it with: proofrun eval ${output}${existsSync(".env") ? " --env-file .env" : ""}`;
  console.log(printable([...lines, next].join("\n")));
}

function agentFor(given: string | undefined, output: string): Agent {
  const [found, ...others] = given ? [named(given)] : findAgents(".");
  const { file, entry } = found ?? { file: "agent.ts", entry: null };
  const path = relative(dirname(output), file).replace(/^(?!\.\.\/)/, "./");
  const suffix = entry ?? (file.endsWith(".py") ? "answer" : "");
  const wanted = file.endsWith(".py") ? "a function `answer(prompt)`" : "a default export that takes the prompt";
  const otherFiles = others.slice(0, OTHERS_SHOWN).map((each) => each.file);
  const advice = [
    entry === null && `Give ${file} ${wanted} and returns the answer, or change \`module\` to name such a function.`,
    others.length > 0 && `Other files that may hold an agent: ${otherFiles.join(", ")}.`,
  ];
  return {
    module: suffix ? `${path}#${suffix}` : path,
    file,
    isFound: Boolean(found),
    advice: advice.filter((line) => line !== false),
  };
}

function named(module: string): Candidate {
  const [file = "", entry] = module.split("#");
  try {
    const text = readFileSync(file, "utf8");
    return { file, entry: entry ?? entryOf(file, text) };
  } catch (error) {
    throw new SetupError(`Cannot read ${file} (${messageOf(error)}).`);
  }
}

function suiteText(name: string, module: string): string {
  const scalar = (text: string) => stringify(text, { lineWidth: 0, blockQuote: false }).trimEnd();
  return `name: ${scalar(name)}

target:
  module: ${scalar(module)}
  # No tool runs unless it is listed here. Hand-offs and retrieval are the usual ones to allow.
  allowTools: []

cases:
  # This shows only that the agent answers. Replace it with what your users ask.
  - name: Answers
    input: What can you help me with?
    metrics: [{ name: Regex, options: { pattern: '\\w' } }]

  # - name: Looks the order up
  #   input: Where is order 1003?
  #   toolResults: { find_order: { status: shipped } }
  #   expectedToolCalls: [find_order]
  #   expectedOutput: shipped
  #   metrics: [ToolCorrectness, Contains]
`;
}
