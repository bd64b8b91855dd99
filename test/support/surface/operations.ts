// Every operation of the three APIs in one form, read from what the running server publishes.
import {
  buildClientSchema,
  type GraphQLArgument,
  type GraphQLField,
  type GraphQLInputField,
  type GraphQLInputType,
  type GraphQLOutputType,
  getIntrospectionQuery,
  getNamedType,
  getNullableType,
  isEnumType,
  isInputObjectType,
  isLeafType,
  isListType,
  isNonNullType,
  isObjectType,
} from "graphql";
import type { Api } from "../api.ts";

/** The part of JSON Schema that is needed to make up arguments. */
export interface Shape {
  type?: string | string[];
  properties?: Record<string, Shape>;
  required?: string[];
  items?: Shape;
  enum?: unknown[];
  anyOf?: Shape[];
}

export interface Reply {
  status: number;
  text: string;
}

export interface Operation {
  name: string;
  writes: boolean;
  shape: Shape;
  send(api: Api, args: Record<string, unknown>): Promise<Reply>;
}

export async function allOperations(api: Api): Promise<Operation[]> {
  return [...(await graphqlOperations(api)), ...(await restOperations(api)), ...(await mcpOperations(api))];
}

async function graphqlOperations(api: Api): Promise<Operation[]> {
  const schema = buildClientSchema(await api.graphql(getIntrospectionQuery()));
  const roots = {
    query: schema.getQueryType(),
    mutation: schema.getMutationType(),
    subscription: schema.getSubscriptionType(),
  };
  return Object.entries(roots).flatMap(([kind, root]) =>
    Object.values(root?.getFields() ?? {}).map((field) => {
      const query = documentFor(kind, field);
      return {
        name: `${kind} ${field.name}`,
        writes: kind === "mutation",
        shape: objectShape(field.args),
        send: (api, variables) =>
          kind === "subscription"
            ? firstEvent(api, { query, variables })
            : api.rest("POST", "/graphql", { query, variables }),
      };
    }),
  );
}

function documentFor(kind: string, { name, args, type }: GraphQLField<unknown, unknown>): string {
  const listed = (write: (arg: GraphQLArgument) => string) => (args.length > 0 ? `(${args.map(write)})` : "");
  const call = name + listed((arg) => `${arg.name}: $${arg.name}`);
  return `${kind} ${listed((arg) => `$${arg.name}: ${arg.type}`)} { ${call} ${selectionOf(type)} }`;
}

function selectionOf(type: GraphQLOutputType): string {
  const named = getNamedType(type);
  if (!isObjectType(named)) return "";
  const fields = Object.values(named.getFields()).flatMap((field) => {
    if (["nodes", "targets"].includes(field.name)) return `${field.name} { __typename }`;
    return isLeafType(getNamedType(field.type)) && field.args.length === 0 ? field.name : [];
  });
  return `{ __typename ${fields} }`;
}

async function firstEvent({ url, credentials }: Api, body: object): Promise<Reply> {
  const headers = { ...credentials, "content-type": "application/json", accept: "text/event-stream" };
  const response = await fetch(`${url}/graphql`, { method: "POST", headers, body: JSON.stringify(body) });
  let text = "";
  for await (const chunk of response.body ?? []) {
    text += Buffer.from(chunk);
    if (/data: .*\n/.test(text)) break;
  }
  return { status: response.status, text: /data: .*/.exec(text)?.[0] ?? text };
}

function objectShape(fields: readonly (GraphQLArgument | GraphQLInputField)[]): Shape {
  return {
    type: "object",
    properties: Object.fromEntries(fields.map(({ name, type }) => [name, shapeOf(type)])),
    required: fields.filter(({ type }) => isNonNullType(type)).map(({ name }) => name),
  };
}

function shapeOf(given: GraphQLInputType): Shape {
  const type = getNullableType(given);
  if (isListType(type)) return { type: "array", items: shapeOf(type.ofType) };
  if (isInputObjectType(type)) return objectShape(Object.values(type.getFields()));
  if (isEnumType(type)) return { enum: type.getValues().map(({ name }) => name) };
  return { type: { Int: "integer", Float: "number", Boolean: "boolean", JSON: "object" }[type.name] ?? "string" };
}

async function restOperations(api: Api): Promise<Operation[]> {
  const { text, body: document } = await api.rest("GET", "/openapi.json");
  const { paths } = JSON.parse(text, (_, value) =>
    value?.$ref
      ? value.$ref
          .split("/")
          .slice(1)
          .reduce((node, key) => node[key], document)
      : value,
  );
  return Object.keys(paths).flatMap((path) =>
    Object.keys(paths[path]).map((method): Operation => {
      const { parameters = [], requestBody } = paths[path][method];
      const body = requestBody && { body: requestBody.content["application/json"].schema };
      const properties = { ...Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])), ...body };
      const inPath = (name: string) => path.includes(`{${name}}`);
      return {
        name: `${method.toUpperCase()} ${path}`,
        writes: method !== "get",
        shape: {
          type: "object",
          properties,
          required: Object.keys(properties).filter((name) => inPath(name) || name === "body"),
        },
        send(api, { body, ...given }) {
          const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value)).toWellFormed();
          const filled = path.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(asText(given[name] ?? "none")));
          const query = Object.entries(given).flatMap(([name, value]) => (inPath(name) ? [] : [[name, asText(value)]]));
          return api.rest(method.toUpperCase(), `${filled}?${new URLSearchParams(query)}`, body);
        },
      };
    }),
  );
}

async function mcpOperations(api: Api): Promise<Operation[]> {
  const accept = "application/json, text/event-stream";
  const call = (api: Api, method: string, params = {}) =>
    api.rest("POST", "/mcp", { jsonrpc: "2.0", id: 1, method, params }, { accept });
  const { text } = await call(api, "tools/list");
  return JSON.parse(text.slice(text.indexOf("{"))).result.tools.map(({ name, inputSchema, annotations }) => ({
    name: `tool ${name}`,
    writes: !annotations.readOnlyHint,
    shape: inputSchema,
    send: (api, args) => call(api, "tools/call", { name, arguments: args }),
  }));
}
