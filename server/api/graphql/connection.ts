import { resolveCursorConnection } from "@pothos/plugin-relay";
import { z } from "zod";
import { parse } from "../../platform/core/input.ts";
import { LIMITS } from "../../platform/core/limits.ts";
import type { Page } from "../../platform/db/page.ts";
import { builder, type ObjectType } from "./builder.ts";

export interface Connection<Row> {
  edges: { cursor: string; node: Row }[];
  pageInfo: { hasNextPage: boolean; hasPreviousPage: boolean; startCursor?: string | null; endCursor?: string | null };
}

export interface CountedConnection<Row> extends Connection<Row> {
  count(): Promise<number>;
}

const size = z.int().min(0).max(LIMITS.pageSize).nullish();
const cursor = z.uuid("Not a cursor of this list.").nullish();
const pageInput = z.object({ first: size, last: size, after: cursor, before: cursor });

export function connectionType<Row>(node: ObjectType<Row>): ObjectType<Connection<Row>> {
  return builder.connectionObject(
    { type: node, name: `${node.name}Connection`, description: `A page of ${node.name} objects.` },
    { name: `${node.name}Edge`, description: `One ${node.name} in a page.` },
  ) as ObjectType<Connection<Row>>;
}

export function countedConnectionType<Row>(node: ObjectType<Row>): ObjectType<CountedConnection<Row>> {
  const type = connectionType(node) as ObjectType<CountedConnection<Row>>;
  builder.objectField(type, "totalCount", (t) =>
    t.int({ description: "How many there are, over all pages.", resolve: (connection) => connection.count() }),
  );
  return type;
}

/** Answers a field's `connectionArgs()` from a concept's paged list. A cursor is an id, so any page costs the same. */
export async function pageOf<Row extends { id: string }>(
  input: z.input<typeof pageInput>,
  list: (page: Page) => Promise<Row[]>,
): Promise<Connection<Row>> {
  const args = parse(pageInput, input);
  const options = {
    args,
    defaultSize: LIMITS.defaultPageSize,
    maxSize: LIMITS.pageSize,
    toCursor: ({ id }: Row) => id,
  };
  return (await resolveCursorConnection(options, (page: Page) => list(page))) as Connection<Row>;
}
