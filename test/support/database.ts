import { randomUUID } from "node:crypto";
import pg from "pg";
import { inject } from "vitest";

/** An empty database of its own on the tests' Postgres. */
export function createDatabase() {
  return copyDatabase("template1");
}

/** A database of its own that has today's tables already, which is quicker than migrating an empty one. */
export function createMigratedDatabase() {
  return copyDatabase(inject("migratedTemplate"));
}

async function copyDatabase(template: string) {
  const postgresUrl = inject("postgresUrl");
  const name = `proofrun_test_${randomUUID().replaceAll("-", "")}`;
  await sql(postgresUrl, `create database ${name} template ${template}`);
  const url = Object.assign(new URL(postgresUrl), { pathname: name }).href;
  return { url, drop: () => sql(postgresUrl, `drop database ${name} with (force)`) };
}

export async function sql(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}
