import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { addCases, addHttpAgent, runToEnd } from "../support/arrange.ts";
import { certificateFor } from "../support/certificate.ts";
import { createDatabase, sql } from "../support/database.ts";
import { startHttpServer } from "../support/http-server.ts";
import { runProofrun, temporaryFolder } from "../support/process.ts";
import { startServer, TEST_SETTINGS } from "../support/server.ts";

/** A PgBouncer with its default settings, before an empty database whose own time zone is not UTC. */
async function pooledDatabase(settings: Record<string, string>, files: Record<string, string> = {}) {
  const database = await createDatabase();
  onTestFinished(async () => void (await database.drop()));
  const url = new URL(database.url);
  await sql(database.url, `alter database ${url.pathname.slice(1)} set timezone = 'Asia/Tokyo'`);
  const spare = await startHttpServer();
  await spare.close();
  const { port } = new URL(spare.url);

  const folder = temporaryFolder();
  const all = { listen_addr: "127.0.0.1", listen_port: port, unix_socket_dir: "", auth_file: "users", ...settings };
  const lines = Object.entries(all).map(([name, value]) => `${name} = ${value}`);
  const ini = ["[databases]", `* = host=${url.hostname} port=${url.port}`, "[pgbouncer]", ...lines, ""].join("\n");
  for (const [name, text] of Object.entries({ ...files, ini, users: `"${url.username}" "${url.password}"\n` })) {
    fs.writeFileSync(path.join(folder, name), text);
  }
  fs.chmodSync(folder, 0o755);
  // PgBouncer refuses to run as root.
  const uid = process.getuid?.() === 0 ? Number(execFileSync("id", ["-u", "nobody"])) : undefined;
  const pooler = spawn("pgbouncer", ["ini"], { cwd: folder, uid });
  const exited = once(pooler, "exit");
  onTestFinished(async () => void (pooler.kill() && (await exited)));
  let log = "";
  pooler.stderr.on("data", (text) => {
    log += text;
  });
  await expect.poll(() => log).toContain("process up");
  return { url: Object.assign(url, { hostname: "127.0.0.1", port }).href, folder };
}

it("migrates, runs, backs up and restores in session mode", async () => {
  const [first, second] = [
    await pooledDatabase({ pool_mode: "session", default_pool_size: "30" }),
    await pooledDatabase({}),
  ];
  const server = await startServer({ DATABASE_URL: first.url });
  onTestFinished(server.stop);
  const agent = await addHttpAgent(server.admin, () => "OK");
  await addCases(server.admin, { targetId: agent.id }, [{}, {}]);
  expect(await runToEnd(server.admin, { targetId: agent.id })).toMatchObject({ status: "PASSED" });

  const file = path.join(temporaryFolder(), "backup.gz");
  expect(await runProofrun(["backup", file], server.settings)).toMatchObject({ code: 0, stderr: "" });
  expect(await runProofrun(["restore", file], { ...TEST_SETTINGS, DATABASE_URL: second.url })).toMatchObject({
    code: 0,
  });
  const runs = await sql(
    second.url,
    "select passed, now() - created_at between '0' and '1 hour' as is_recent from runs",
  );
  expect(runs).toEqual([{ passed: 2, is_recent: true }]);
});

it("says that transaction mode will not do", async () => {
  const { url } = await pooledDatabase({ pool_mode: "transaction" });
  await expect(startServer({ DATABASE_URL: url })).rejects.toThrow(/pooler in transaction mode/);
});

it("names an unknown certificate authority, and connects in the way that it advises", async () => {
  const tls = { client_tls_sslmode: "require", client_tls_cert_file: "cert", client_tls_key_file: "key" };
  const { url, folder } = await pooledDatabase(tls, certificateFor("localhost"));
  const named = url.replace("127.0.0.1", "localhost");
  const opening = (DATABASE_URL: string) => startServer({ DATABASE_URL }, { worker: false });
  await expect(opening(named)).rejects.toThrow(/demands TLS/);
  await expect(opening(`${named}?sslmode=require`)).rejects.toThrow(/authority that Node does not know.*sslrootcert/);
  await expect(opening(`${named}?sslrootcert=${folder}/none`)).rejects.toThrow(/paths of the certificates/);
  const server = await opening(`${named}?sslmode=verify-full&sslrootcert=${folder}/cert`);
  onTestFinished(server.stop);
  expect(await server.admin.graphql("{ runs { nodes { id } } }")).toEqual({ runs: { nodes: [] } });
});
