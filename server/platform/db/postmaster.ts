import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { Cluster } from "./cluster.ts";

const HOST = "127.0.0.1";
/** Postgres fills in its pid file within moments of making it. One that stays incomplete was left by a crash. */
const PID_FILE_WRITTEN_MS = 10_000;
const STOPPED_MS = 60_000;

export function urlOf({ password }: Cluster, port: number): string {
  return `postgres://postgres:${password}@${HOST}:${port}/postgres`;
}

/** The port of the cluster's running server, if it has one. Clears away a pid file that would keep one from starting. */
export async function runningPort({ data, run }: Cluster): Promise<number | undefined> {
  const file = path.join(data, "postmaster.pid");
  const content = readIfPresent(file);
  if (content === undefined) return undefined;
  // The sixth line is written once the server listens.
  const [, , , port, , address] = content.split("\n");
  if (address) {
    // The pid alone proves nothing: it may be a zombie's, or since a restart of the machine some other program's.
    if (await accepts(Number(port))) {
      return run("pg_ctl", "status", "-D", data).then(
        () => Number(port),
        () => undefined,
      );
    }
  } else if (Date.now() - fs.statSync(file).mtimeMs < PID_FILE_WRITTEN_MS) return undefined;
  // Without the file, Postgres still refuses to start while any process of an earlier server is attached to its memory.
  if (readIfPresent(file) === content) fs.rmSync(file, { force: true });
  return undefined;
}

/** Fails while another process is starting the cluster, or the remains of a killed server are still exiting. */
export async function startServer({ data, run }: Cluster, port: number, flags: string[]): Promise<number> {
  const settings = [`port=${port}`, `listen_addresses=${HOST}`, "unix_socket_directories=", ...flags];
  const options = settings.map((setting) => `-c ${setting}`).join(" ");
  await run("pg_ctl", "start", "--wait", "-D", data, "-l", "log", "-o", options);
  return port;
}

/** Watches the pid file itself, since `pg_ctl --wait` looks ten times a second and stopping takes a fiftieth. */
export async function stopServer({ data, run }: Cluster): Promise<void> {
  const pidInFile = () => readIfPresent(path.join(data, "postmaster.pid"))?.split("\n")[0];
  const pid = pidInFile();
  await run("pg_ctl", "stop", "--no-wait", "-m", "fast", "-D", data);
  const deadline = performance.now() + STOPPED_MS;
  while (pidInFile() === pid) {
    if (performance.now() > deadline) throw new Error(`The embedded Postgres in ${data} did not stop.`);
    await sleep(5);
  }
}

/** The port that the cluster had last time if that is free, since processes that outlived it still look there. */
export function choosePort({ data }: Cluster): Promise<number> {
  const last = /"port=(\d+)"/.exec(readIfPresent(path.join(data, "postmaster.opts")) ?? "")?.[1];
  return freePort(Number(last ?? 0)).catch(() => freePort(0));
}

async function freePort(wanted: number): Promise<number> {
  const server = net.createServer((socket) => socket.destroy()).listen(wanted, HOST);
  await once(server, "listening");
  const { port } = server.address() as net.AddressInfo;
  await promisify(server.close.bind(server))();
  return port;
}

/** Only a refusal shows that nothing listens. */
async function accepts(port: number): Promise<boolean> {
  const socket = net.connect(port, HOST);
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    return Object(error).code !== "ECONNREFUSED";
  } finally {
    socket.destroy();
  }
}

function readIfPresent(file: string): string | undefined {
  try {
    return fs.readFileSync(file, "utf8");
  } catch (error) {
    if (Object(error).code === "ENOENT") return undefined;
    throw error;
  }
}
