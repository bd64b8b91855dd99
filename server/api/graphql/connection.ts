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

export type PageArguments = z.input<typeof pageInput>;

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
  input: PageArguments,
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

/**
 * Puts in place of a page's rows those that `read` makes of them, and ends the page early once they are large. A page
 * that was taken from the end of the list keeps its own end.
 */
export async function withinBytes<Head, Row extends { id: string }>(
  { edges, pageInfo }: Connection<Head>,
  { last }: PageArguments,
  read: (rows: Head[]) => AsyncIterable<Row[]>,
): Promise<Connection<Row>> {
  const inOrder = <T>(items: T[]) => (last ? [...items].reverse() : items);
  const rows: Row[] = [];
  let bytes = 0;
  let isCut = false;
  for await (const batch of read(inOrder(edges).map(({ node }) => node))) {
    isCut = bytes >= LIMITS.pageBytes;
    if (isCut) break;
    rows.push(...batch);
    bytes += JSON.stringify(batch).length;
  }
  const kept = inOrder(rows).map((node) => ({ cursor: node.id, node }));
  const more = last
    ? { hasPreviousPage: true, startCursor: kept[0]?.cursor }
    : { hasNextPage: true, endCursor: kept.at(-1)?.cursor };
  return { edges: kept, pageInfo: { ...pageInfo, ...(isCut && more) } };
}
