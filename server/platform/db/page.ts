import { Prisma } from "./client.ts";

/** A slice of a list that is ordered by id. Ids are UUIDv7, so that is the order of creation. */
export interface Page {
  limit: number;
  /** The slice lies between these ids, in the list's own order. */
  after?: string | undefined;
  before?: string | undefined;
  /** Take from the end of the slice instead of its start. The rows then come in reverse. */
  inverted?: boolean;
}

export type ListOrder = "oldestFirst" | "newestFirst";

/** The arguments of a Prisma `findMany` for one page of the rows that match `where`. */
export function paged<Where>(
  where: Where,
  order: ListOrder,
  { limit, after, before, inverted = false }: Page,
): { where: { AND: [Where, { id: { gt?: string; lt?: string } }] }; orderBy: { id: "asc" | "desc" }; take: number } {
  const ascending = order === "oldestFirst";
  return {
    where: { AND: [where, { id: ascending ? { gt: after, lt: before } : { lt: after, gt: before } }] },
    orderBy: { id: ascending === inverted ? "desc" : "asc" },
    take: limit,
  };
}

/** Every row of a paged list, a page at a time. */
export async function* everyPage<Row extends { id: string }>(
  list: (page: Page) => Promise<Row[]>,
  after?: string,
): AsyncGenerator<Row[]> {
  const limit = 1000;
  for (let rows = await list({ limit, after }); rows.length > 0; rows = await list({ limit, after: rows.at(-1)?.id })) {
    yield rows;
    if (rows.length < limit) return;
  }
}

/** `paged` for a query in SQL: the `where`, `order by` and `limit` that follow a `from` with a column `id`. */
export function pagedSql(order: ListOrder, page: Page): Prisma.Sql {
  const { where, orderBy, take } = paged(null, order, page);
  const { gt = null, lt = null } = where.AND[1].id;
  return Prisma.sql`
    where (${gt}::uuid is null or id > ${gt}::uuid) and (${lt}::uuid is null or id < ${lt}::uuid)
    order by id ${Prisma.raw(orderBy.id)} limit ${take}`;
}

/** Text to look for with `LIKE`, or with Prisma's `contains`, which passes it to `LIKE` as it is. */
export function withoutWildcards(text: string): string {
  return text.replace(/[\\%_]/g, "\\$&");
}

export function nameContains(search: string | null | undefined): { name?: { contains: string; mode: "insensitive" } } {
  return search ? { name: { contains: withoutWildcards(search), mode: "insensitive" } } : {};
}
