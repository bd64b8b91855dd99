import { GraphQLError } from "graphql";
import type { Logger } from "pino";
import { publicError } from "../../access/public-error.ts";

/** Gives every error an `extensions.code`, names the field of bad input, and hides what was not meant for the caller. */
export function toGraphqlError(error: unknown, log: Logger): GraphQLError {
  const located = error instanceof GraphQLError ? error : undefined;
  const place = { nodes: located?.nodes, path: located?.path };
  let cause = error;
  while (cause instanceof GraphQLError && cause.originalError) cause = cause.originalError;

  // An error with no path comes before execution, from the document or from its variables.
  if (located && cause instanceof GraphQLError && !located.path) {
    const field = /^Variable "\$(\w+)"(?:.* at "(\w[^"]*)")?/s.exec(located.message)?.findLast(Boolean);
    const code = field
      ? { code: "BAD_USER_INPUT", field: field.replace(/\[(\d+)\]/g, ".$1") }
      : { code: "BAD_REQUEST" };
    // graphql-js quotes the whole object that has a missing or unknown field, and with it any key or header in it.
    const message = located.message.replace(/(?<=got invalid value) [{[].*[}\]](?= at "|; )/s, "");
    return new GraphQLError(message, { ...place, extensions: { ...code, ...located.extensions } });
  }
  const { code, message, issues } = publicError(cause, log);
  const fields = issues.length > 0 ? { field: issues[0]?.field, issues } : {};
  return new GraphQLError(message, { ...place, extensions: { code, ...fields } });
}
