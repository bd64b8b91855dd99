import fs from "node:fs";
import type { Command } from "commander";
import { parse as parseYaml } from "yaml";
import { proofrunCommand } from "../../server/cli/program.ts";
import * as plugin from "../../server/engine/judging/plugin.ts";
import type { Api } from "../support/api.ts";
import { pathsOf } from "../support/surface/arguments.ts";
import { allOperations } from "../support/surface/operations.ts";

const read = (path: string) => fs.readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

/** Every name that a program can rely on outside GraphQL, one to a line. */
export async function surfaceOf(api: Api): Promise<string[]> {
  const operations = (await allOperations(api)).filter(({ name }) => !/^(query|mutation|subscription) /.test(name));
  const { metrics } = await api.graphql("{ metrics { name optionsSchema } }");
  const action = parseYaml(read("action.yml"));
  const lines = [
    ...operations.flatMap(({ name, shape }) => [name, ...pathsOf(shape).map((path) => `${name} ${path.join(".")}`)]),
    ...(read("docs/settings.md").match(/(?<=`)[A-Z][A-Z_]+(?=`)/g) ?? []),
    ...restReplies((await api.rest("GET", "/openapi.json")).body),
    ...commandLines(proofrunCommand(), "proofrun"),
    ...namesIn(JSON.parse(read("suite.schema.json")), "suite file"),
    ...metrics.flatMap(({ name, optionsSchema }) => namesIn(optionsSchema ?? {}, `metric ${name}`)),
    ...pluginInterface(),
    ...["inputs", "outputs"].flatMap((side) => Object.keys(action[side]).map((name) => `action ${side}.${name}`)),
  ];
  return [...new Set(lines)];
}

function restReplies(document): string[] {
  return Object.entries<object>(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, { responses }]) => {
      const status = Object.keys(responses).find((status) => status.startsWith("2")) ?? "";
      const schema = responses[status]?.content?.["application/json"]?.schema ?? {};
      return namesIn(schema, `${method.toUpperCase()} ${path} gives ${status}`, document);
    }),
  );
}

function commandLines({ options, commands }: Command, name: string): string[] {
  const flags = options.flatMap(({ short, long, argChoices = [] }) => [
    ...[short ?? [], long ?? []].flat(),
    ...argChoices.map((choice) => `${long} ${choice}`),
  ]);
  return [
    name,
    ...flags.map((flag) => `${name} ${flag}`),
    ...commands.flatMap((command) => commandLines(command, `${name} ${command.name()}`)),
  ];
}

/** The fields of a JSON Schema at any depth, with the words that they allow. A reference is not followed into itself. */
function namesIn(schema, path: string, document = schema, entered: string[] = []): string[] {
  const { $ref, properties = {}, items, additionalProperties, anyOf = [], oneOf = [], allOf = [] } = schema;
  if ($ref) {
    if (entered.includes($ref)) return [path];
    const [, ...keys] = $ref.split("/");
    const target = keys.reduce((node, key) => node[key], document);
    return namesIn(target, path, document, [...entered, $ref]);
  }
  const within = (inner, step = "") =>
    typeof inner === "object" ? namesIn(inner, path + step, document, entered) : [];
  return [
    path,
    ...[schema.enum ?? schema.const ?? []].flat().map((word) => `${path} = ${word}`),
    ...[...anyOf, ...oneOf, ...allOf].flatMap((choice) => within(choice)),
    ...Object.entries(properties).flatMap(([name, field]) => within(field, ` .${name}`)),
    ...within(items, "[]"),
    ...within(additionalProperties, " .*"),
  ];
}

/** What `proofrun/plugin` exports, and the members of its interfaces. */
function pluginInterface(): string[] {
  const source = ["plugin", "transcript", "passages"].map((file) => read(`server/engine/judging/${file}.ts`)).join("");
  const members = [...source.matchAll(/^export interface (\w+).*\{$([\s\S]*?)^\}/gm)].flatMap(([, name, body]) =>
    (body.match(/(?<=^ {2})\w+/gm) ?? []).map((member) => `${name}.${member}`),
  );
  return [...Object.keys(plugin), ...members].map((name) => `plugin ${name}`);
}
