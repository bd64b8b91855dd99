// Holds this version to what each release promised. The folders in test/released never change.
import fs from "node:fs";
import { buildSchema, findBreakingChanges } from "graphql";
import Postgrator from "postgrator";
import { describe, expect, onTestFinished, test } from "vitest";
import { schema } from "../../server/api/graphql/schema/index.ts";
import { MIGRATIONS_DIR, MIGRATIONS_TABLE } from "../../server/platform/db/migrate.ts";
import { surfaceOf } from "../released/surface.ts";
import { apiAt } from "../support/api.ts";
import { finished } from "../support/arrange.ts";
import { createDatabase, sql } from "../support/database.ts";
import { startServer } from "../support/server.ts";

const RELEASED = new URL("../released/", import.meta.url);

describe.each(fs.readdirSync(RELEASED).filter((name) => /^\d/.test(name)))("release %s", (version) => {
  const read = (name: string) => fs.readFileSync(new URL(`${version}/${name}`, RELEASED), "utf8").trim();
  const about = JSON.parse(read("about.json"));

  async function restoredDatabase() {
    const { url, drop } = await createDatabase();
    onTestFinished(async () => void (await drop()));
    const postgrator = new Postgrator({
      driver: "pg",
      schemaTable: MIGRATIONS_TABLE,
      newline: "LF",
      migrationPattern: `${MIGRATIONS_DIR}/*.sql`,
      execQuery: async (text) => ({ rows: await sql(url, text) }),
    });
    expect(await postgrator.migrate(`${about.migrations.at(-1).version}`)).toMatchObject(about.migrations);
    // Foreign keys are not checked in this role, so the rows can come in any order.
    await sql(url, `set session_replication_role = replica; ${read("database.sql")}`);
    return url;
  }

  test("its GraphQL operations are still valid", () => {
    expect(findBreakingChanges(buildSchema(read("schema.graphql")), schema)).toEqual([]);
  });

  test("its routes, tools and settings are still there", async () => {
    const server = await startServer();
    onTestFinished(server.stop);
    const present = new Set(await surfaceOf(server.admin));
    expect(
      read("surface.txt")
        .split("\n")
        .filter((line) => !present.has(line)),
    ).toEqual([]);
  });

  test("its database opens whole, and its unfinished run is finished", async () => {
    const settings = { DATABASE_URL: await restoredDatabase(), PROOFRUN_SECRET_KEY: about.secretKey };
    const aheadMs = Date.parse(about.writtenAt) - Date.now();
    const server = await startServer(settings, { worker: false, aheadMs });
    onTestFinished(server.stop);
    const api = apiAt(server.url, about.token);
    for (const { query, data } of read("readings.jsonl")
      .split("\n")
      .map((line) => JSON.parse(line))) {
      expect(await api.graphql(query)).toEqual(data);
    }

    const worker = await startServer(settings, { api: false, aheadMs });
    onTestFinished(worker.stop);
    expect(await finished(api, about.unfinishedRunId)).toMatchObject({ status: "PASSED" });
  });
});
