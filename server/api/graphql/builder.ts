import SchemaBuilder, { type EnumRef, type InputObjectRef, type ObjectRef } from "@pothos/core";
import PrismaPlugin from "@pothos/plugin-prisma";
import RelayPlugin from "@pothos/plugin-relay";
import ScopeAuthPlugin from "@pothos/plugin-scope-auth";
import { DateTimeISOResolver } from "graphql-scalars";
import { type Caller, requireScope } from "../../domain/workspaces/caller.ts";
import type { Scope } from "../../domain/workspaces/scopes.ts";
import type PrismaTypes from "../../platform/db/generated/pothos.ts";
import { getDatamodel } from "../../platform/db/generated/pothos.ts";
import { JsonScalar } from "./json-scalar.ts";

export interface Context {
  caller: Caller;
}

interface OwnTypes {
  Context: Context;
  PrismaTypes: PrismaTypes;
  AuthScopes: { scope: Scope };
  DefaultFieldNullability: false;
  DefaultEdgesNullability: { list: false; items: false };
  DefaultNodeNullability: false;
  Scalars: {
    ID: { Input: string; Output: string };
    DateTime: { Input: Date; Output: Date };
    JSON: { Input: unknown; Output: unknown };
  };
}

export type Types = PothosSchemaTypes.ExtendDefaultTypes<OwnTypes>;

export type ObjectType<Shape> = ObjectRef<Types, Shape>;
export type InputType<Shape> = InputObjectRef<Types, Shape>;
export type EnumType<Value> = EnumRef<Types, Value>;

/**
 * The concepts check the scope of each query and mutation. A type's `authScopes` guards the other way in: following a
 * relation from something that the token may read to something that it may not.
 */
export const builder: PothosSchemaTypes.SchemaBuilder<Types> = new SchemaBuilder<OwnTypes>({
  plugins: [ScopeAuthPlugin, PrismaPlugin, RelayPlugin],
  defaultFieldNullability: false,
  prisma: { client: ({ caller }) => caller.app.prisma, dmmf: getDatamodel() },
  scopeAuth: {
    authorizeOnSubscribe: true,
    authScopes: ({ caller }) => ({
      scope(scope) {
        requireScope(caller, scope);
        return true;
      },
    }),
  },
  relay: {
    nodeQueryOptions: false,
    nodesQueryOptions: false,
    nodesOnConnection: { description: "The page." },
    firstArgOptions: { description: "How many to return from the start: 100 unless given, and at most 1,000." },
    lastArgOptions: { description: "How many to return from the end, at most 1,000." },
    afterArgOptions: { description: "Return only what follows this cursor." },
    beforeArgOptions: { description: "Return only what precedes this cursor." },
    edgesFieldOptions: { nullable: { list: false, items: false }, description: "The page, with cursors." },
    nodeFieldOptions: { nullable: false, description: "The item." },
    cursorFieldOptions: { description: "The item's place, for `after` and `before`." },
    pageInfoFieldOptions: { description: "Where this page lies in the list." },
    pageInfoTypeOptions: { description: "Where a page lies in its list." },
    hasNextPageFieldOptions: { description: "Whether more follows this page." },
    hasPreviousPageFieldOptions: { description: "Whether more precedes this page." },
    startCursorFieldOptions: { description: "The cursor of the page's first item." },
    endCursorFieldOptions: { description: "The cursor of the page's last item." },
  },
});

builder.queryType({ description: "Reads the token's workspace. An unknown or foreign id is a NOT_FOUND error." });
builder.mutationType({
  description: "Changes the token's workspace. In an update, a field that is left out keeps its value; null resets it.",
});
builder.subscriptionType({
  description: "Each sends the present state, then later ones. Changes that come close together are sent as one.",
});

builder.addScalarType("DateTime", DateTimeISOResolver, { description: "A moment, in ISO 8601 form and UTC." });
builder.addScalarType("JSON", JsonScalar, { description: "Any JSON value." });

/** An enum, from its values and what each means. */
export function enumType<Value extends string>(
  name: string,
  description: string,
  meanings: Record<Value, string>,
): EnumType<Value> {
  const values = Object.entries<string>(meanings).map(([value, description]) => [value, { value, description }]);
  return builder.enumType(name, { description, values: Object.fromEntries(values) }) as EnumType<Value>;
}
