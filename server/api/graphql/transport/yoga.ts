import { createYoga, type YogaServerInstance } from "graphql-yoga";
import type { Logger } from "pino";
import type { Context } from "../builder.ts";
import { schema } from "../schema/index.ts";
import { toGraphqlError } from "./errors.ts";
import { exactJson } from "./exact-json.ts";
import { sizeLimits } from "./size.ts";

export type Yoga = YogaServerInstance<Context, object>;

/** GraphQL over HTTP and server-sent events, for callers who have already been admitted. */
export function createGraphql(log: Logger): Yoga {
  return createYoga<Context>({
    schema,
    plugins: [exactJson, sizeLimits],
    maskedErrors: { maskError: (error) => toGraphqlError(error, log) },
    fetchAPI: { Request, Response, Headers, ReadableStream, TransformStream, TextEncoder },
    logging: false,
    cors: false,
    graphiql: false,
    landingPage: false,
    multipart: false,
    // Every route has the same limit, which has been applied by now.
    maxRequestBodySize: false,
  });
}
