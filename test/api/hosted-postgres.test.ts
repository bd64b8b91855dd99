import { randomUUID } from "node:crypto";
import { expect, inject, it, onTestFinished } from "vitest";
import { createDatabase, sql } from "../support/database.ts";
import { startServer } from "../support/server.ts";

async function databaseWith(statements: string) {
  const { url, drop } = await createDatabase();
  onTestFinished(async () => void (await drop()));
  await sql(url, statements);
  return url;
}

const opening = (DATABASE_URL: string) => startServer({ DATABASE_URL }, { worker: false });

it("starts beside another schema's migrations, and keeps its times and tables whatever the URL's options", async () => {
  const url = await databaseWith("create schema auth; create table auth.schema_migrations (version text)");
  const options = encodeURIComponent("-c timezone=Asia/Tokyo -c datestyle=German -c search_path=auth");
  const server = await opening(`${url}?options=${options}`);
  onTestFinished(server.stop);
  await server.admin.graphql('mutation { createProject(input: { name: "New" }) { id } }');
  const ages =
    "select now() - created_at between '0' and '1 hour' as is_recent from public.projects where name = 'New'";
  expect(await sql(url, ages)).toEqual([{ is_recent: true }]);
});

it.each([
  ["create table schema_migrations (version text)", /schema_migrations belongs to another application/],
  ["create table runs ()", /"runs" already exists.*a database of its own/],
])("leaves alone a database that had %s", async (statement, cause) => {
  await expect(opening(await databaseWith(statement))).rejects.toThrow(cause);
});

it("names a database that is missing, or is not UTF-8", async () => {
  const [postgres, name] = [inject("postgresUrl"), `latin_${randomUUID().replaceAll("-", "")}`];
  const url = Object.assign(new URL(postgres), { pathname: name }).href;
  await expect(opening(url)).rejects.toThrow(/does not exist\). Create it/);
  await sql(postgres, `create database ${name} template template0 encoding 'LATIN1' locale 'C' locale_provider libc`);
  onTestFinished(async () => void (await sql(postgres, `drop database ${name} with (force)`)));
  await expect(opening(url)).rejects.toThrow(/encoding is LATIN1/);
});
