import { PrismaPg } from "@prisma/adapter-pg";
import type pg from "pg";
import { validate } from "uuid";
import { invalidField, notFound, Refusal } from "../core/errors.ts";
import { Prisma, PrismaClient } from "./generated/prisma/client.ts";

export type * from "./generated/prisma/client.ts";
export { Prisma };

/** The database, inside a transaction or not. */
export type Db = Prisma.TransactionClient;

export function createPrisma(pool: pg.Pool): PrismaClient {
  return new PrismaClient({ adapter: new PrismaPg(pool), transactionOptions: { maxWait: 60_000, timeout: 600_000 } });
}

/** Looks a row up by an id from outside. A malformed id is as unknown as any other. */
export async function found<T>(what: string, id: string, lookUp: () => Promise<T | null | undefined>): Promise<T> {
  const row = validate(id) ? await lookUp() : null;
  if (!row) throw notFound(what);
  return row;
}

/**
 * Makes the one function that reads a JSON column. `upgrade` brings what an earlier release stored to today's shape.
 * A column whose shape has never changed, or is the user's own, needs none.
 */
export function columnDecoder<T>(upgrade: (stored: T) => T = (stored) => stored): (column: unknown) => T {
  return (column) => upgrade(column as T);
}

export function toColumn(value: object): Prisma.InputJsonValue {
  return value as Prisma.InputJsonValue;
}

/** For a look-up of an id in an input's `field`, where an unknown id makes the input invalid. */
export function referenced<T>(field: string, lookUp: Promise<T>): Promise<T> {
  return lookUp.catch((error) => {
    throw error instanceof Refusal && error.code === "NOT_FOUND" ? invalidField(field, error.message) : error;
  });
}
