import { invalidField } from "../../../platform/core/errors.ts";
import { parse } from "../../../platform/core/input.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { isCode } from "./code-parts.ts";
import { type FileRun, runSuiteFile } from "./run.ts";
import { suiteFileInput } from "./schema.ts";
import type { Part } from "./target-schema.ts";
import { isExperiment, placedInFile, variantsIn } from "./variants.ts";

const REFERENCE = /\$\{[A-Za-z_]\w*(:-[^}]*)?\}/;

/**
 * Runs a file for a caller that is not `proofrun eval`, such as an assistant. Nothing runs the code that the file names or
 * fills in its variables, so it is refused for either, where it would otherwise wait for a runner or send `${KEY}` as a key.
 */
export async function runFileWithoutRunner(caller: Caller, input: unknown, options: object): Promise<FileRun> {
  requireScope(caller, "run:write");
  const file = parse(suiteFileInput, input);
  for (const [name, { apiKey, headers, entra }] of Object.entries(file.models)) {
    requireFilledIn(`models.${name}`, [apiKey, headers, entra]);
  }
  if (!isExperiment(file)) requireNoRunner(file.target, "target");
  for (const variant of variantsIn(file)) {
    try {
      requireNoRunner(variant.file.target, "target");
    } catch (error) {
      throw placedInFile(variant, error);
    }
  }
  return runSuiteFile(caller, input, { ...options, publish: false });
}

function requireNoRunner(part: Part, path: string): void {
  if (isCode(part)) {
    throw invalidField(path, "Names code or a local URL, which only `proofrun eval` runs, on the file's own machine.");
  }
  requireFilledIn(`${path}.headers`, part.headers ?? {});
  const field = part.steps ? "steps" : "members";
  for (const [index, inner] of (part[field] ?? []).entries()) requireNoRunner(inner, `${path}.${field}.${index}`);
}

function requireFilledIn(path: string, secrets: object): void {
  if (!REFERENCE.test(JSON.stringify(secrets))) return;
  throw invalidField(
    path,
    "Refers to the environment, which the server never reads for a file. Name a model or a target of the workspace instead.",
  );
}
