import {
  type GraphQLField,
  type GraphQLNamedType,
  type GraphQLSchema,
  getNamedType,
  isNonNullType,
  isObjectType,
  isUnionType,
} from "graphql";
import type { Api } from "../support/api.ts";

export interface Reading {
  query: string;
  variables?: object;
}

/** Roots that tell of the server, and not of what it has stored. */
const NOT_STORED = /^(metrics|roles|scopes|serverVersion|viewer)$/;
/** What a later release is free to word, encode or add to in its own way. */
const NOT_PROMISED = /\.(editToken|findings|frozenYaml|gate|snapshot)$|^(?!Run\.|CaseRun\.).*\.warnings$/;
/** Things that are read in full where they are listed under a root. Anywhere else, an id stands for a thing. */
const LISTED_UNDER_ROOTS = /^(testCases|versions|activations|candidates|canaries|caseRuns|deliveries|variants|next)$/;

/** A query for each of a workspace's lists, with every field of all that it holds. */
export function queriesForEverything(schema: GraphQLSchema): Reading[] {
  return Object.values(schema.getQueryType()?.getFields() ?? {})
    .filter((root) => !NOT_STORED.test(root.name) && !needsArguments(root))
    .map((root) => ({ query: `{ ${select(root, 0)} }` }));
}

/** Holds the newest run of a suite against what `--json` saves of an earlier one, which people keep as a baseline. */
export async function gateOnItsReport(api: Api, earlierId: string): Promise<Reading> {
  const { run } = await api.graphql(
    `{ run(id: "${earlierId}") { snapshot suite { runs(first: 1) { nodes { id } } } } }`,
  );
  return {
    query: `query ($id: ID!, $input: GateInput) { run(id: $id) { gate(input: $input) { verdict comparison { pairedCount } } } }`,
    variables: { id: run.suite.runs.nodes[0].id, input: { baselineSnapshot: run.snapshot } },
  };
}

function needsArguments({ args }: GraphQLField<unknown, unknown>): boolean {
  return args.some((arg) => isNonNullType(arg.type));
}

function select({ name, type }: GraphQLField<unknown, unknown>, depth: number): string {
  const named = getNamedType(type);
  const inFull = depth === 0 || (depth === 1 && LISTED_UNDER_ROOTS.test(name));
  if (isObjectType(named) && named.name.endsWith("Connection")) {
    return `${name}(first: ${depth === 0 ? 40 : 5}) { nodes ${fieldsOf(getNamedType(named.getFields().nodes.type), depth + 1, inFull)} }`;
  }
  return `${name} ${fieldsOf(named, depth + 1, inFull)}`;
}

function fieldsOf(type: GraphQLNamedType, depth: number, inFull: boolean): string {
  if (isUnionType(type))
    return `{ ${type.getTypes().map((each) => `... on ${each} ${fieldsOf(each, depth, inFull)}`)} }`;
  if (!isObjectType(type)) return "";
  const fields = type.getFields();
  if (fields.id && !inFull) return "{ id }";
  const read = Object.values(fields).filter(
    (field) => !needsArguments(field) && !NOT_PROMISED.test(`${type.name}.${field.name}`),
  );
  return `{ ${read.map((field) => select(field, depth)).join(" ")} }`;
}
