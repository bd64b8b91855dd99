import { GraphQLScalarType, Kind, visit } from "graphql";
import { JSONResolver } from "graphql-scalars";
import { exactNumber } from "../../platform/core/long-integers.ts";

/** Any JSON value. An integer written in the query itself stays exact, as one in the variables does. */
export const JsonScalar: GraphQLScalarType = new GraphQLScalarType({
  ...JSONResolver.toConfig(),
  parseLiteral(literal, variables) {
    const exact = visit(literal, {
      IntValue(node) {
        const value = exactNumber(node.value);
        return typeof value === "string" ? { kind: Kind.STRING, value } : undefined;
      },
    });
    return JSONResolver.parseLiteral(exact, variables);
  },
});
