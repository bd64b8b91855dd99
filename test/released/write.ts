// `npm run snapshot` records this version's public surface, and a database that it wrote, for later ones to be held to.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { buildClientSchema, getIntrospectionQuery, printSchema } from "graphql";
import type pg from "pg";
import { createLog } from "../../server/platform/core/log.ts";
import { VERSION } from "../../server/platform/core/package.ts";
import { readSettings } from "../../server/platform/core/settings.ts";
import { MIGRATIONS_TABLE } from "../../server/platform/db/migrate.ts";
import { start } from "../../server/start.ts";
import { apiAt } from "../support/api.ts";
import { update } from "../support/arrange.ts";
import { furnish } from "../support/furnish.ts";
import { startHttpServer } from "../support/http-server.ts";
import { startModelServer } from "../support/model-server.ts";
import { addAgentInCode } from "./contents/agent-in-code.ts";
import { addPeople } from "./contents/people.ts";
import { addAnswers, addCanary, addConversations, addFileExperiment, addSpentBudget } from "./contents/runs.ts";
import { playEveryPart } from "./contents/script.ts";
import { mutate, type Stage } from "./contents/stage.ts";
import { addTraces } from "./contents/traces.ts";
import { gateOnItsReport, queriesForEverything } from "./everything.ts";
import { surfaceOf } from "./surface.ts";

const folder = new URL(`${VERSION}/`, import.meta.url);
if (fs.existsSync(folder)) throw new Error(`Version ${VERSION} has its snapshot, which must not change.`);

/** These hold only what living processes are doing. */
const TRANSIENT_TABLES = ["model_turns", "runners", "workers"];

const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), "proofrun-snapshot-"));
const secretKey = "the secret key of the released snapshots";
const settings = readSettings({
  PORT: "0",
  PROOFRUN_DATA_DIR: dataDir,
  PROOFRUN_SECRET_KEY: secretKey,
  PROOFRUN_SHUTDOWN_GRACE_S: "0",
});
const log = createLog("error");
let now = () => new Date();
const server = await start(settings, log, { api: true, worker: false, now: () => now() });
const worker = await start(settings, log, { api: false, worker: true, now: () => now() });
const http = await startHttpServer();
const model = await startModelServer(playEveryPart);

const admin = apiAt(server.url, server.adminToken);
const { token } = await mutate(admin, "createWorkspace", { name: "Kept" }, "{ token }");
const api = apiAt(server.url, token);
const urls = { modelUrl: model.url, url: http.url };
const ids = await furnish(api, urls);
const stage: Stage = {
  api,
  ids,
  ...urls,
  skipMinute() {
    now = () => new Date(Date.now() + 60_000);
  },
};
await update(api, "Webhook", ids.webhook, { events: ["CANARY_DECIDED", "BUDGET_EXCEEDED", "MONITOR_FELL"] });
for (const add of [addAnswers, addConversations, addFileExperiment, addSpentBudget, addCanary, addTraces])
  await add(stage);
const people = await addPeople(stage);
const interruptedRunId = await addAgentInCode(stage, worker.stop);
const rescore = `mutation { rescoreRun(id: "${ids.run}", input: { metrics: [{ name: "ExactMatch" }] }) { id } }`;
const unfinishedRunIds = [interruptedRunId, (await api.graphql(rescore)).rescoreRun.id];

// Late enough that the unfinished runs have been waiting for a while. The tests read at this very time.
const writtenAt = new Date(now().getTime() + 10_000);
now = () => writtenAt;
const schema = buildClientSchema(await api.graphql(getIntrospectionQuery({ descriptions: false })));
const readings = [];
for (const { query, variables } of [...queriesForEverything(schema), await gateOnItsReport(api, ids.suiteRun)]) {
  readings.push(JSON.stringify({ query, variables, data: await api.graphql(query, variables) }));
}
const { rows: migrations } = await server.app.pool.query(
  `select version::int, md5 from ${MIGRATIONS_TABLE} where version > 0 order by 1`,
);
const files = {
  "schema.graphql": printSchema(schema),
  "surface.txt": (await surfaceOf(admin)).join("\n"),
  "database.sql": await dump(server.app.pool),
  "readings.jsonl": readings.join("\n"),
  "about.json": JSON.stringify({ writtenAt, migrations, secretKey, token, people, unfinishedRunIds }, null, 2),
};
fs.mkdirSync(folder);
for (const [name, text] of Object.entries(files)) fs.writeFileSync(new URL(name, folder), `${text}\n`);
await Promise.all([server.stop(), http.close(), model.close()]);
fs.rmSync(dataDir, { recursive: true });

/** Each row in Postgres's own text form, which keeps every value exactly. */
async function dump(pool: pg.Pool): Promise<string> {
  const tables = await pool.query(
    "select tablename from pg_tables where schemaname = 'public' and tablename <> $1 order by 1",
    [MIGRATIONS_TABLE],
  );
  const statements = [];
  for (const { tablename: table } of tables.rows) {
    const { rows } = await pool.query(`select quote_literal(stored::text) as text from ${table} stored order by 1`);
    if (rows.length === 0 && !TRANSIENT_TABLES.includes(table)) {
      throw new Error(`The table ${table} has no rows. Give it some in test/released/contents.`);
    }
    statements.push(...rows.map(({ text }) => `insert into ${table} select (${text}::${table}).*;`));
  }
  return statements.join("\n");
}
