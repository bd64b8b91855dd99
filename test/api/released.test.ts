// Holds this version to what each release promised. The folders in test/released never change.
import fs from "node:fs";
import { buildSchema, findBreakingChanges } from "graphql";
import Postgrator from "postgrator";
import { describe, expect, onTestFinished, test } from "vitest";
import { schema } from "../../server/api/graphql/schema/index.ts";
import { createLog } from "../../server/platform/core/log.ts";
import { MIGRATIONS_DIR, MIGRATIONS_TABLE, migrate } from "../../server/platform/db/migrate.ts";
import { createPool } from "../../server/platform/db/pool.ts";
import { surfaceOf } from "../released/surface.ts";
import { apiAt } from "../support/api.ts";
import { finished, update } from "../support/arrange.ts";
import { createDatabase, sql } from "../support/database.ts";
import { postAuth } from "../support/people.ts";
import { startServer } from "../support/server.ts";

const RELEASED = new URL("../released/", import.meta.url);

/** Three reviews of one result by "Sam": one while a single token had that name, and two once a second had it too. */
const TWO_SAMS = `
  insert into tokens (id, workspace_id, name, hash, hint, scopes, created_at)
  select gen_random_uuid(), workspace_id, 'Sam', hint, hint, '{review:write,run:read}', made::timestamptz
  from (select workspace_id from reviews limit 1) as review,
    (values ('sam1', '2027-01-01'), ('sam2', '2027-01-03')) as token (hint, made);
  insert into reviews (id, workspace_id, case_run_id, passed, author, created_at)
  select ('02000000-0000-7000-8000-00000000000' || day)::uuid, workspace_id, case_run_id, true, 'Sam',
    ('2027-01-0' || day)::timestamptz
  from (select * from reviews limit 1) as review, unnest(array[2, 4, 5]) as day`;

/** A token that could start runs and not change targets, and started every run that a person or a file did. */
const CI_TOKEN = `
  insert into tokens (id, workspace_id, name, hash, hint, scopes, created_at)
  select gen_random_uuid(), workspace_id, 'ci', 'ci', 'ci', '{run:write}', '2000-01-01' from runs limit 1;
  update runs set author = 'ci' where trigger in ('MANUAL', 'FILE')`;

describe.each(fs.readdirSync(RELEASED).filter((name) => /^\d/.test(name)))("release %s", (version) => {
  const read = (name: string) => fs.readFileSync(new URL(`${version}/${name}`, RELEASED), "utf8").trim();
  const about = JSON.parse(read("about.json"));

  async function restoredDatabase(more = "") {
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
    await sql(url, `set session_replication_role = replica; ${read("database.sql")}; ${more}`);
    return url;
  }

  test("its GraphQL operations are still valid", () => {
    expect(findBreakingChanges(buildSchema(read("schema.graphql")), schema)).toEqual([]);
  });

  test("its routes, tools, flags, settings and fields are still there", async () => {
    const server = await startServer();
    onTestFinished(server.stop);
    const present = new Set(await surfaceOf(server.admin));
    expect(
      read("surface.txt")
        .split("\n")
        .filter((line) => !present.has(line)),
    ).toEqual([]);
  });

  test("its database opens whole, its people get in, and its unfinished runs are finished", async () => {
    const settings = { DATABASE_URL: await restoredDatabase(), PROOFRUN_SECRET_KEY: about.secretKey };
    // The clock stands still, so that no session, hour or month ends between two readings.
    const clock = () => Date.parse(about.writtenAt);
    const server = await startServer(settings, { worker: false, clock });
    onTestFinished(server.stop);
    const api = apiAt(server.url, about.token);
    for (const line of read("readings.jsonl").split("\n")) {
      const { query, variables, data } = JSON.parse(line);
      expect(await api.graphql(query, variables)).toEqual(data);
    }

    const { models } = await api.graphql("{ models(first: 1) { nodes { id } } }");
    await update(api, "Model", models.nodes[0].id, { name: "Renamed" });
    const { auditLog } = await api.graphql("{ auditLog(first: 1) { nodes { changes { field } } } }");
    expect(auditLog.nodes).toEqual([{ changes: [{ field: "name" }] }]);

    if (about.people) {
      const { email, password, cookie, invitation } = about.people;
      const browser = apiAt(server.url, "", { origin: server.url, cookie });
      expect(await browser.graphql("{ viewer { email } }")).toEqual({ viewer: { email } });
      expect(await postAuth(server.url, "sign-in", { email, password })).toMatchObject({ status: 200 });
      expect(await postAuth(server.url, "invitation", { invitation })).toMatchObject({ status: 200 });
    }

    const worker = await startServer(settings, { api: false, aheadMs: clock() - Date.now() });
    onTestFinished(worker.stop);
    for (const id of about.unfinishedRunIds ?? [about.unfinishedRunId]) {
      expect(await finished(api, id)).toMatchObject({ status: "PASSED" });
    }
  });

  test.runIf(version === "1.0.0")("its authors, which were names, become ids", async () => {
    const url = await restoredDatabase(TWO_SAMS);
    const pool = createPool(url, 2, createLog("error"));
    await migrate(pool).finally(() => pool.end());

    const [owner] = await sql(url, "select id, role from tokens where name = 'owner'");
    expect(owner.role).toBe("ADMIN");
    for (const table of ["versions", "activations", "candidates", "promotions", "runs", "reviews"]) {
      const authors = await sql(url, `select distinct author_id from ${table} where author = 'owner'`);
      expect(authors, table).toEqual([{ author_id: owner.id }]);
    }
    const sams = await sql(
      url,
      `select hint, is_current, reviews.author_id from reviews left join tokens on tokens.id = author_id
       where author = 'Sam' order by reviews.id`,
    );
    expect(sams).toEqual([
      { hint: "sam1", is_current: true, author_id: expect.any(String) },
      { hint: null, is_current: false, author_id: sams[2].author_id },
      { hint: null, is_current: true, author_id: expect.any(String) },
    ]);
    expect(await sql(url, "select name from tokens where role is not null")).toEqual([{ name: "owner" }]);
  });

  test.runIf(version === "1.0.0")("its runs stay those of the token that started them", async () => {
    const url = await restoredDatabase(CI_TOKEN);
    const pool = createPool(url, 2, createLog("error"));
    await migrate(pool).finally(() => pool.end());

    const authors = await sql(url, "select distinct author_id as id from runs where author = 'ci'");
    expect(authors).toEqual(await sql(url, "select id from tokens where name = 'ci'"));
  });
});
