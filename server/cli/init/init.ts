import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import { stringify } from "yaml";
import { messageOf, SetupError } from "../../platform/core/errors.ts";
import { printable } from "../terminal/print.ts";
import { type Candidate, entryOf, findAgents } from "./find-agent.ts";

const OTHERS_SHOWN = 3;

export function init(given: string | undefined, output: string): void {
  if (existsSync(output)) throw new SetupError(`${output} already exists. Choose another name with --output.`);
  const [found, ...others] = given ? [named(given)] : findAgents(".");
  const { file, entry } = found ?? { file: "agent.ts", entry: null };
  const path = relative(dirname(output), file).replace(/^(?!\.\.\/)/, "./");
  const suffix = entry ?? (file.endsWith(".py") ? "answer" : "");
  try {
    writeFileSync(output, suiteText(basename(resolve()) || "Agent", suffix ? `${path}#${suffix}` : path), {
      flag: "wx",
    });
  } catch (error) {
    throw new SetupError(`Cannot write ${output} (${messageOf(error)}).`);
  }

  const wanted = file.endsWith(".py") ? "a function `answer(prompt)`" : "a default export that takes the prompt";
  const lines = [
    found ? `Wrote ${output} for the agent in ${file}.` : `Wrote ${output}, but found no agent in this folder.`,
    entry === null && `Give ${file} ${wanted} and returns the answer, or change \`module\` to name such a function.`,
    others.length > 0 &&
      `Other files that may hold an agent: ${others
        .slice(0, OTHERS_SHOWN)
        .map((each) => each.file)
        .join(", ")}.`,
    `Run it with: proofrun eval ${output}${existsSync(".env") ? " --env-file .env" : ""}`,
  ];
  console.log(printable(lines.filter(Boolean).join("\n")));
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
