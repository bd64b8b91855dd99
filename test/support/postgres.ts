import { randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { TestProject } from "vitest/node";
import { createLog } from "../../server/platform/core/log.ts";
import { startInOrder } from "../../server/platform/core/running.ts";
import { startEmbedded } from "../../server/platform/db/embedded.ts";
import { migrate } from "../../server/platform/db/migrate.ts";
import { createPool } from "../../server/platform/db/pool.ts";

declare module "vitest" {
  interface ProvidedContext {
    postgresUrl: string;
    migratedTemplate: string;
  }
}

/** This Postgres is thrown away, so nothing in it need survive a crash. Tests of crashes start their own. */
const FLAGS = [
  "max_connections=400",
  "fsync=off",
  "synchronous_commit=off",
  "full_page_writes=off",
  "wal_level=minimal",
  "max_wal_senders=0",
];

/**
 * One Postgres for all the tests: that of `TEST_DATABASE_URL`, or an embedded one in a temporary folder. It holds one
 * migrated database for the tests to copy.
 */
export default async function setUp(project: TestProject) {
  const { stop } = await startInOrder(async (atStop) => {
    let postgresUrl = process.env.TEST_DATABASE_URL;
    if (!postgresUrl) {
      const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), "proofrun-test-"));
      atStop(() => fs.promises.rm(dataDir, { recursive: true }));
      const postgres = await startEmbedded(dataDir, { flags: FLAGS });
      atStop(postgres.stop);
      postgresUrl = postgres.url;
    }
    const log = createLog("error");
    const admin = createPool(postgresUrl, 1, log);
    atStop(() => admin.end());

    const template = `proofrun_template_${randomUUID().replaceAll("-", "")}`;
    await admin.query(`create database ${template}`);
    atStop(async () => void (await admin.query(`drop database ${template} with (force)`)));
    const pool = createPool(Object.assign(new URL(postgresUrl), { pathname: template }).href, 2, log);
    await migrate(pool).finally(() => pool.end());

    project.provide("postgresUrl", postgresUrl);
    project.provide("migratedTemplate", template);
    return {};
  });
  return stop;
}
