import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { TestProject } from "vitest/node";
import { startEmbedded } from "../../server/platform/db/embedded.ts";

declare module "vitest" {
  interface ProvidedContext {
    postgresUrl: string;
  }
}

/** One Postgres for all the tests: that of `TEST_DATABASE_URL`, or an embedded one in a temporary folder. */
export default async function setUp(project: TestProject) {
  if (process.env.TEST_DATABASE_URL) return project.provide("postgresUrl", process.env.TEST_DATABASE_URL);
  const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), "proofrun-test-"));
  const postgres = await startEmbedded(dataDir, { flags: ["max_connections=400"] });
  project.provide("postgresUrl", postgres.url);
  return async () => {
    await postgres.stop();
    fs.rmSync(dataDir, { recursive: true });
  };
}
