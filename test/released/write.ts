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
import { type Api, apiAt } from "../support/api.ts";
import { addCases, create, finished, runToEnd, update } from "../support/arrange.ts";
import { furnish } from "../support/furnish.ts";
import { startHttpServer } from "../support/http-server.ts";
import { goodReply, isJudgeRequest } from "../support/judge-replies.ts";
import { startModelServer } from "../support/model-server.ts";
import { queriesForEverything } from "./everything.ts";
import { surfaceOf } from "./surface.ts";

const folder = new URL(`${VERSION}/`, import.meta.url);
if (fs.existsSync(folder)) throw new Error(`Version ${VERSION} has its snapshot, which must not change.`);

const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), "proofrun-snapshot-"));
const secretKey = "the secret key of the released snapshots";
const settings = readSettings({ PORT: "0", PROOFRUN_DATA_DIR: dataDir, PROOFRUN_SECRET_KEY: secretKey });
const log = createLog("error");
const server = await start(settings, log, { api: true, worker: false });
const worker = await start(settings, log, { api: false, worker: true });
const http = await startHttpServer();
const model = await startModelServer((request) => {
  if (isJudgeRequest(request)) return goodReply(request);
  const { tools, messages } = request.body;
  return tools?.[0]?.function.name === "find" && messages.at(-1)?.role === "user"
    ? { toolCalls: [{ name: "find" }] }
    : "OK";
});

const admin = apiAt(server.url, server.adminToken);
const { token } = (await admin.graphql('mutation { createWorkspace(input: { name: "Kept" }) { token } }'))
  .createWorkspace;
const api = apiAt(server.url, token);
const finishedRunId = await fill(api);
await worker.stop();
const rescore = `mutation { rescoreRun(id: "${finishedRunId}", input: { metrics: [{ name: "ExactMatch" }] }) { id } }`;
const unfinishedRunId = (await api.graphql(rescore)).rescoreRun.id;

const schema = buildClientSchema(await api.graphql(getIntrospectionQuery({ descriptions: false })));
const readings = await Promise.all(
  queriesForEverything(schema).map(async (query) => JSON.stringify({ query, data: await api.graphql(query) })),
);
const { rows: migrations } = await server.app.pool.query(
  `select version::int, md5 from ${MIGRATIONS_TABLE} where version > 0 order by 1`,
);
const files = {
  "schema.graphql": printSchema(schema),
  "surface.txt": (await surfaceOf(admin)).join("\n"),
  "database.sql": await dump(server.app.pool),
  "readings.jsonl": readings.join("\n"),
  "about.json": JSON.stringify({ writtenAt: new Date(), migrations, secretKey, token, unfinishedRunId }, null, 2),
};
fs.mkdirSync(folder);
for (const [name, text] of Object.entries(files)) fs.writeFileSync(new URL(name, folder), `${text}\n`);
await Promise.all([server.stop(), http.close(), model.close()]);
fs.rmSync(dataDir, { recursive: true });

/** Adds to the usual furniture a judged answer with a tool call, an error, a secret header and a canary. */
async function fill(api: Api): Promise<string> {
  const ids = await furnish(api, { modelUrl: model.url, url: http.url });
  const targetId = await create(api, "Agent", { name: "With a tool", modelId: ids.model, tools: [{ name: "find" }] });
  const metrics = [{ name: "GEval" }, { name: "Faithfulness" }, { name: "ToolCorrectness" }];
  await addCases(api, { targetId }, [
    { metrics, context: ["All is well."], expectedToolCalls: [{ name: "find" }], tags: ["judged"], mustPass: true },
    { metrics: [{ name: "StatusCode" }], expectedStatus: 200 },
  ]);
  await runToEnd(api, { targetId, trials: 2, labels: { branch: "main" } });
  await create(api, "Agent", { name: "Behind a URL", http: { url: http.url, headers: { "x-key": "a-secret" } } });
  await runToEnd(api, { targetId: ids.workflow });

  await update(api, "Suite", ids.suite, { canaryEnabled: true });
  await update(api, "Agent", ids.agent, { instructions: "Be briefer." });
  const delivered = `{ webhook(id: "${ids.webhook}") { deliveries(status: DELIVERED) { nodes { id } } } }`;
  while ((await api.graphql(delivered)).webhook.deliveries.nodes.length < 2);
  return (await finished(api, ids.run)).id;
}

/** Each row in Postgres's own text form, which keeps every value exactly. */
async function dump(pool: pg.Pool): Promise<string> {
  const tables = await pool.query(
    "select tablename from pg_tables where schemaname = 'public' and tablename <> $1 order by 1",
    [MIGRATIONS_TABLE],
  );
  const statements = [];
  for (const { tablename: table } of tables.rows) {
    const { rows } = await pool.query(`select quote_literal(stored::text) as text from ${table} stored order by 1`);
    statements.push(...rows.map(({ text }) => `insert into ${table} select (${text}::${table}).*;`));
  }
  return statements.join("\n");
}
