import { Prisma } from "./client.ts";
import { withoutWildcards } from "./page.ts";

/** The conditions of a filter in SQL, leaving out those that were not asked for. */
export function allOf(conditions: (Prisma.Sql | false | "" | null | undefined)[]): Prisma.Sql {
  return Prisma.join([Prisma.sql`true`, ...conditions.filter((each) => !!each)], " and ");
}

/** A pattern for `LIKE` that matches whatever holds this text. */
export function containing(text: string): string {
  return `%${withoutWildcards(text)}%`;
}
