import { endpointInput } from "../../domain/catalog/targets/input.ts";
import { describeCode, endpointOf, isCode, nameOfCode } from "../../domain/files/suite-files/code-parts.ts";
import type { SuiteFile } from "../../domain/files/suite-files/schema.ts";
import type { Part } from "../../domain/files/suite-files/target-schema.ts";
import { isExperiment, placedInFile, variantsIn } from "../../domain/files/suite-files/variants.ts";
import { signatureOf } from "../../engine/generation/code-agent.ts";
import type { CodeDescription } from "../../engine/generation/types.ts";
import { parse } from "../../platform/core/input.ts";
import { isJsonObject, type Json, type JsonObject } from "../../platform/core/json.ts";
import type { AgentSpec } from "../../runner/agents/types.ts";
import type { ModelSwap } from "../../runner/guard/types.ts";
import { forAgent } from "./environment.ts";

/** An agent that a file has its own runner serve. */
export interface FileAgent {
  spec: AgentSpec;
  code: CodeDescription;
  signature: string;
  /** The place of the variant that it serves, in an experiment. */
  variant?: number;
}

const GREETING = "Hello!";

export function agentsIn(file: SuiteFile, folder: string, environment: NodeJS.ProcessEnv): FileAgent[] {
  if (!isExperiment(file)) return agentsOfTarget(file, folder, environment);
  return variantsIn(file).flatMap((variant, place) => {
    try {
      return agentsOfTarget(variant.file, folder, environment).map((agent) => ({ ...agent, variant: place }));
    } catch (error) {
      throw placedInFile(variant, error);
    }
  });
}

function agentsOfTarget(file: SuiteFile, folder: string, environment: NodeJS.ProcessEnv): FileAgent[] {
  const prices = Object.entries(file.models).map(([name, spec]) => ({ ...spec, model: spec.model ?? name }));

  function specOf(part: Part, { guard, allowTools }: CodeDescription): AgentSpec {
    const name = nameOfCode(part, file) ?? "";
    if (part.local) {
      const { headers, ...endpoint } = parse(endpointInput, endpointOf(part));
      return { name, endpoint: { id: name, ...endpoint }, headers: headers ?? {} };
    }
    return {
      name,
      entry: part.module ? { module: part.module } : { command: part.command ?? [] },
      folder,
      environment: forAgent(environment),
      guard: guard ? { allowTools, prices, swap: swapOf(part, file), probe: part.probe ?? GREETING } : null,
    };
  }

  function agentsAt(part: Part, path: string): FileAgent[] {
    const field = part.steps ? "steps" : "members";
    if (!isCode(part)) return (part[field] ?? []).flatMap((each, index) => agentsAt(each, `${path}.${field}.${index}`));
    const code = describeCode(part, path, file.models);
    return [{ spec: specOf(part, code), code, signature: signatureOf(code) }];
  }

  // An agent that a file uses twice is one agent.
  return [
    ...new Map(
      agentsAt(file.target, "target").map((agent) => [`${agent.signature} ${agent.spec.name}`, agent]),
    ).values(),
  ];
}

function swapOf({ model: name }: Part, { models }: SuiteFile): ModelSwap | null {
  if (!name) return null;
  const described = Object.hasOwn(models, name) ? models[name] : undefined;
  if (!described) return { model: name, server: null };
  return { model: described.model ?? name, server: described };
}

/** The file as it is sent to a server: without a local URL's headers, or the key of a model that only agents use. */
export function withoutRunnerSecrets(written: JsonObject, file: SuiteFile): JsonObject {
  const ofVariants = variantsIn(file).map((variant) => ({ ...variant.file.target, ...variant.changes }));
  const parts = (isExperiment(file) ? ofVariants : [file.target]).flatMap(partsOf);
  const names = Object.keys(file.models);
  const cases = [written.cases].flat().filter(isJsonObject);
  const forServer = [
    file.judge ?? ((names.length === 1 || isExperiment(file)) && names[0]),
    ...cases.flatMap(({ judge, user }) => [judge, isJsonObject(user) && user.model]),
    ...parts.filter((part) => !isCode(part)).map(({ model }) => model),
  ];
  const forRunner = parts.filter(isCode).flatMap(({ model }) => (model && !forServer.includes(model) ? model : []));

  function model([name, settings]: [string, Json]): [string, Json] {
    if (!forRunner.includes(name) || !isJsonObject(settings)) return [name, settings];
    const { apiKey: _key, entra: _entra, headers: _headers, ...rest } = settings;
    return [name, rest];
  }

  function part(value: Json): Json {
    if (Array.isArray(value)) return value.map(part);
    if (!isJsonObject(value)) return value;
    const { headers: _, ...local } = value;
    if (value.local) return local;
    const nested = ["target", "matrix", "variants", "members", "steps"].flatMap((field) =>
      value[field] ? [[field, part(value[field])]] : [],
    );
    return { ...value, ...Object.fromEntries(nested) };
  }

  const models: JsonObject = isJsonObject(written.models)
    ? { models: Object.fromEntries(Object.entries(written.models).map(model)) }
    : {};
  return { ...(part(written) as JsonObject), ...models };
}

function partsOf(part: Part): Part[] {
  return [part, ...(part.members ?? part.steps ?? []).flatMap(partsOf)];
}
