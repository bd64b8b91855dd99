import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, inject, it, onTestFinished } from "vitest";
import { backUp } from "../../server/domain/backups/backup.ts";
import { restore } from "../../server/domain/backups/restore.ts";
import { createLog } from "../../server/platform/core/log.ts";
import { readSettings } from "../../server/platform/core/settings.ts";
import { openBackup } from "../../server/platform/db/backup/format.ts";
import { createPool } from "../../server/platform/db/pool.ts";
import { apiAt } from "../support/api.ts";
import { addCases, addModel, create, finished, readRun, startRun } from "../support/arrange.ts";
import { createDatabase, createMigratedDatabase, sql } from "../support/database.ts";
import { furnish } from "../support/furnish.ts";
import { hang, startHttpServer } from "../support/http-server.ts";
import { runProofrun, temporaryFolder } from "../support/process.ts";
import { startServer, TEST_SETTINGS } from "../support/server.ts";

/** Written from the database in test/released/1.0.0 by the first release that had backups. It never changes. */
const FIRST_FORMAT = path.join(import.meta.dirname, "../fixtures/first-format.backup.gz");
const RELEASED = JSON.parse(fs.readFileSync(path.join(import.meta.dirname, "../released/1.0.0/about.json"), "utf8"));

async function database(making = createDatabase) {
  const { url, drop } = await making();
  onTestFinished(async () => void (await drop()));
  return url;
}

async function restoreInto(url: string, file: string, variables: object, newKey = false) {
  const settings = readSettings({ PROOFRUN_DATA_DIR: temporaryFolder(), ...variables });
  const backup = await openBackup(file);
  const pool = createPool(url, 2, createLog("error"));
  return restore(pool, settings, backup, { newKey }).finally(() => Promise.all([backup.close(), pool.end()]));
}

/** Every row of every table, every constraint, and every job. */
async function contentsOf(url: string) {
  const tables = await sql(
    url,
    "select tablename from pg_tables where schemaname = 'public' and tablename <> 'schema_migrations'",
  );
  const everything = [
    ...tables.map(({ tablename }) => `select '${tablename}' || row::text as text from "${tablename}" as row`),
    "select pg_get_constraintdef(oid) from pg_constraint where connamespace = 'public'::regnamespace",
    `select (task_identifier, payload, job.run_at, job.key, job.flags, job.priority)::text
     from graphile_worker.jobs as job join graphile_worker._private_jobs using (id)`,
  ];
  return (await sql(url, `${everything.join(" union all ")} order by 1`)).map(({ text }) => text);
}

it("restores a backup that was taken during a run, with the data directory's key, and the run finishes", async () => {
  const [oldDir, newDir] = [temporaryFolder(), temporaryFolder()];
  const settings = {
    DATABASE_URL: await database(createMigratedDatabase),
    PROOFRUN_DATA_DIR: oldDir,
    PROOFRUN_SECRET_KEY: "",
  };
  const old = await startServer(settings);
  onTestFinished(old.stop);
  const api = await old.workspace();
  const isSlow = ({ body }) => JSON.stringify(body.messages).includes("Slow");
  const model = await addModel(api, (request) => (isSlow(request) ? hang : "OK"), { apiKey: "the-model's-key" });
  const targetId = await create(api, "Agent", { name: "Agent", modelId: model.id });
  await addCases(api, { targetId }, [{ input: "Quick" }, { input: "Slow" }, { input: "Slow too" }]);
  const id = await startRun(api, { targetId });
  await expect.poll(async () => [(await readRun(api, id)).counts.passed, model.requests.length]).toEqual([1, 3]);

  const file = path.join(oldDir, "backup.gz");
  expect(await runProofrun(["backup", file], settings)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("holds the secret key"),
  });
  expect(fs.statSync(file).mode & 0o077).toBe(0);
  const moved = { DATABASE_URL: await database(), PROOFRUN_DATA_DIR: newDir, PROOFRUN_SECRET_KEY: "" };
  expect(await runProofrun(["restore", file], moved)).toMatchObject({ code: 0, stderr: "" });

  model.script(() => "OK");
  const restored = await startServer(moved);
  onTestFinished(restored.stop);
  expect(await finished(apiAt(restored.url, api.token), id)).toMatchObject({ status: "PASSED", counts: { passed: 3 } });
  expect(model.requests.slice(3).map(({ headers }) => headers.authorization)).toEqual(
    Array(2).fill("Bearer the-model's-key"),
  );
});

it("restores every row as it was, for a user who only owns the database", async () => {
  const [from, to, file] = [
    await database(createMigratedDatabase),
    await createDatabase(),
    path.join(temporaryFolder(), "backup.gz"),
  ];
  const server = await startServer({ DATABASE_URL: from });
  const [model, agent] = [await addModel(server.admin), await startHttpServer()];
  onTestFinished(agent.close);
  const targetId = await create(server.admin, "Agent", {
    name: "\\.",
    modelId: model.id,
    instructions: "\n\\.\n\t\r\u2028 😀 \\N",
  });
  await addCases(server.admin, { targetId }, [{ input: "long ".repeat(30_000) }]);
  await furnish(await server.workspace(), { modelUrl: model.url, url: agent.url });
  await server.stop();
  await sql(
    from,
    "select graphile_worker.add_job('later', '{\"a\": 1}', run_at => '2999-01-01', job_key => 'k', flags => '{x}')",
  );
  const before = await contentsOf(from);
  await sql(from, "create table of_another_app (id serial); insert into of_another_app default values");
  const pool = createPool(from, 1, createLog("error"));
  const header = await backUp(pool, readSettings(TEST_SETTINGS), file, { mayHoldKey: true }).finally(() => pool.end());
  expect(header.secretKey).toBeNull();

  const [postgres, owner] = [inject("postgresUrl"), `owner_${randomUUID().replaceAll("-", "")}`];
  await sql(
    postgres,
    `create role ${owner} login password 'secret'; alter database ${new URL(to.url).pathname.slice(1)} owner to ${owner}`,
  );
  onTestFinished(() => to.drop().then(async () => void (await sql(postgres, `drop role ${owner}`))));
  const asOwner = Object.assign(new URL(to.url), { username: owner, password: "secret" }).href;
  expect(await restoreInto(asOwner, file, TEST_SETTINGS)).toMatchObject({ foreignTables: ["of_another_app"] });
  expect(await contentsOf(to.url)).toEqual(before);
});

it("restores an earlier release's backup, after refusing it damaged or without its key, and never twice", async () => {
  const [url, file] = [await database(), path.join(temporaryFolder(), "backup.gz")];
  const withKey = { PROOFRUN_SECRET_KEY: RELEASED.secretKey };
  const whole = fs.readFileSync(FIRST_FORMAT);
  const edited = (edit: (text: string) => string) => gzipSync(edit(gunzipSync(whole).toString()));
  for (const [content, cause] of [
    [whole.subarray(0, -4), /cut short/],
    [edited((text) => text.slice(0, text.length / 2)), /cut short/],
    [edited((text) => text.replace('"schemaVersion":1', '"schemaVersion":999')), /newer release/],
    ["name: A suite", /not a file that "proofrun backup" wrote/],
  ] as const) {
    fs.writeFileSync(file, content);
    await expect(restoreInto(url, file, withKey)).rejects.toThrow(cause);
  }
  await expect(backUp(null, null, file, { mayHoldKey: true })).rejects.toThrow(/is not a backup/);
  await expect(restoreInto(url, FIRST_FORMAT, {})).rejects.toThrow(/does not hold its secret key/);
  await expect(restoreInto(url, FIRST_FORMAT, TEST_SETTINGS)).rejects.toThrow(/another secret key/);
  await restoreInto(url, FIRST_FORMAT, withKey);
  await expect(restoreInto(url, FIRST_FORMAT, withKey)).rejects.toThrow(/never overwrites/);

  const server = await startServer(
    { DATABASE_URL: url, ...withKey },
    { aheadMs: Date.parse(RELEASED.writtenAt) - Date.now() },
  );
  onTestFinished(server.stop);
  expect(await finished(apiAt(server.url, RELEASED.token), RELEASED.unfinishedRunId)).toMatchObject({
    status: "PASSED",
  });
});

it("gives up only the secrets when the key is lost", async () => {
  const url = await database();
  await restoreInto(url, FIRST_FORMAT, TEST_SETTINGS, true);
  const server = await startServer({ DATABASE_URL: url }, { worker: false });
  onTestFinished(server.stop);
  const { models } = await apiAt(server.url, RELEASED.token).graphql("{ models { nodes { hasApiKey } } }");
  expect(new Set(models.nodes.map(({ hasApiKey }) => hasApiKey))).toEqual(new Set([false]));
});
