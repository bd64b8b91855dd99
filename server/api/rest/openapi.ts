import { STATUS_CODES } from "node:http";
import { z } from "zod";
import { VERSION } from "../../platform/core/package.ts";
import { HTTP_STATUS } from "../access/public-error.ts";
import { COMPONENTS, component } from "./conventions/components.ts";
import type { Performable } from "./conventions/operation.ts";
import type { Download } from "./downloads.ts";
import { JSON_SCHEMA_OPTIONS, jsonSchemaOf } from "./schemas.ts";

const problem = component(
  "Problem",
  z.object({
    type: z.string().describe("Always about:blank, so the title is that of the status."),
    title: z.string().describe("The name of the status."),
    status: z.int().describe("The HTTP status."),
    detail: z.string().describe("What is wrong, and what to do."),
    code: z.enum(Object.keys(HTTP_STATUS)).describe("The same code as in GraphQL and MCP."),
    extra: z
      .object({ errors: z.array(z.object({ field: z.string(), message: z.string() })) })
      .optional()
      .describe("With a 422, each field that is wrong, as a dotted path."),
  }),
);

const PROBLEMS = {
  400: "The body is not a JSON object, or lacks its wrapper.",
  401: "The token is missing, unknown or revoked.",
  403: "The token lacks a scope.",
  404: "An id is unknown, malformed or another workspace's.",
  409: "The present state does not allow it, as when a suite is archived.",
  413: "The body is too large.",
  422: "The input is invalid.",
  429: "The token is making too many requests. `Retry-After` says how long to wait.",
  503: "The database is not available.",
};

const LINK = { description: 'The next page, as `<URL>; rel="next"`, if there is one.', schema: { type: "string" } };

const uriOf = (name: string) => `#/components/schemas/${name}`;

/** An OpenAPI 3.1 document. */
export function openApiDocument(operations: Performable[], downloads: Download[]): object {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of COMPONENTS) registry.add(schema, { id });
  const content: Content = (schema, id, type = "application/json") => {
    if (!registry.has(schema)) registry.add(schema, { id });
    return { [type]: { schema: { $ref: uriOf(registry.get(schema)?.id ?? id) } } };
  };

  const paths: Record<string, object> = {};
  for (const operation of operations) {
    paths[operation.path] = { ...paths[operation.path], [operation.method.toLowerCase()]: entry(operation, content) };
  }
  for (const download of downloads) paths[download.path] = { get: downloadEntry(download) };
  const responses = Object.entries(PROBLEMS).map(([status, description]) => [
    problemName(status),
    { description, content: content(problem, "Problem", "application/problem+json") },
  ]);
  const { schemas } = z.toJSONSchema(registry, { ...JSON_SCHEMA_OPTIONS, uri: uriOf });
  return {
    openapi: "3.1.0",
    info: { title: "Proofrun", version: VERSION, description: "Test cases, suites, runs and coverage." },
    servers: [{ url: "/" }],
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: Object.fromEntries(responses),
      schemas: Object.fromEntries(Object.entries(schemas).map(([id, { $id, $schema, ...schema }]) => [id, schema])),
    },
  };
}

/** Refers to a schema, which takes `id` as its name unless it has one. */
type Content = (schema: z.ZodType, id: string, type?: string) => object;

function entry(operation: Performable, content: Content): object {
  const { name, summary, description, scopes, query = {}, body, wrapper, status, output, bare } = operation;
  const typeName = name.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());
  const fields = body && z.strictObject(body);
  const request =
    fields && wrapper ? z.strictObject({ [wrapper.key]: wrapper.required ? fields : fields.optional() }) : fields;
  const success = {
    description: STATUS_CODES[status],
    ...("after" in query && { headers: { Link: LINK } }),
    ...(status !== 204 && { content: content(bare ? output.shape[bare] : output, `${typeName}Response`) }),
  };
  return {
    operationId: name,
    summary,
    description,
    tags: [operation.path.startsWith("/tests") ? "Tests" : "Suites"],
    security: [{ token: scopes }],
    parameters: parametersOf(operation),
    requestBody: request && {
      required: !request.safeParse({}).success,
      content: content(request, `${typeName}Request`),
    },
    responses: { [status]: success, ...problemsOf(operation) },
  };
}

function downloadEntry(download: Download): object {
  const file = { description: "The file, in the format that was asked for.", content: { "*/*": {} } };
  return {
    operationId: download.name,
    summary: download.summary,
    tags: ["Downloads"],
    security: [{ token: download.scopes }],
    parameters: parametersOf(download),
    responses: { 200: file, ...problemsOf({ ...download, method: "GET", effect: "reads" }) },
  };
}

type Described = Pick<Download, "scopes" | "subject" | "query">;

function parametersOf({ subject, query = {} }: Described): object[] {
  return [
    ...(subject ? [parameter("path", subject.parameter, z.string().describe(subject.description))] : []),
    ...Object.entries(query).map(([name, schema]) => parameter("query", name, schema)),
  ];
}

function parameter(place: "path" | "query", name: string, type: z.ZodType): object {
  const { description, ...schema } = jsonSchemaOf(type);
  return { name, in: place, required: !type.safeParse(undefined).success, description, schema };
}

function problemsOf({
  method,
  scopes,
  subject,
  query,
  effect,
}: Described & Pick<Performable, "method" | "effect">): object {
  const hasBody = method === "POST" || method === "PATCH";
  const isPossible: Record<string, boolean> = {
    400: hasBody,
    403: scopes.length > 0,
    404: Boolean(subject || query),
    409: effect !== "reads",
    413: hasBody,
    422: hasBody || Boolean(query),
  };
  const statuses = Object.keys(PROBLEMS).filter((status) => isPossible[status] ?? true);
  return Object.fromEntries(
    statuses.map((status) => [status, { $ref: `#/components/responses/${problemName(status)}` }]),
  );
}

function problemName(status: string): string {
  return `Problem${status}`;
}
