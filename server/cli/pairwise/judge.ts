import { dirname } from "node:path";
import { suiteFileInput } from "../../domain/files/suite-files/schema.ts";
import { SetupError } from "../../platform/core/errors.ts";
import { check } from "../../platform/core/input.ts";
import type { Client } from "../client/client.ts";
import { expand } from "../eval/expand.ts";
import { mistakes, readSource } from "../eval/source.ts";
import type { StartPairwiseInput } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { environmentWith } from "../runner/environment.ts";
import type { PairwiseFlags } from "./command.ts";

const MODELS = graphql(`query JudgesOnOffer { models(first: 1000) { nodes { id name } } }`);

/** The judge that the flags ask for. */
export interface NamedJudge {
  /** Undefined leaves the choice to the server. */
  name: string | undefined;
  /** Its fields, if it is one of the file's own models. */
  fields?: object;
  /** The values from the environment that must not be printed. */
  secrets: string[];
}

export function namedJudge({ judge, file, envFile }: PairwiseFlags): NamedJudge {
  if (!file) return { name: judge, secrets: [] };
  const source = readSource(file);
  const { value, secrets, issues } = expand(source, dirname(file), environmentWith(envFile));
  if (issues.length > 0) throw mistakes(issues.map(source.place));
  const checked = check(suiteFileInput, value);
  if (checked.issues) throw mistakes(checked.issues.map(source.place));

  const models = new Map(Object.entries(checked.value.models));
  const name = judge ?? checked.value.judge ?? [...models.keys()][0];
  const spec = name === undefined ? undefined : models.get(name);
  return { name, fields: spec && { ...spec, name, model: spec.model ?? name }, secrets };
}

export async function judgeInputOf(
  client: Client,
  { name, fields }: NamedJudge,
): Promise<Pick<StartPairwiseInput, "judge" | "judgeModelId">> {
  if (fields) return { judge: fields };
  if (name === undefined) return {};
  const { models } = await client.request(MODELS, {});
  const [model, another] = models.nodes.filter((each) => each.name === name || each.id === name);
  if (!model) throw new SetupError(`--judge: No model is called "${name}". If it is a suite file's, add --file.`);
  if (another) throw new SetupError(`--judge: Several models have this name. Give an id, such as ${model.id}.`);
  return { judgeModelId: model.id };
}
