import { statSync } from "node:fs";
import { join } from "node:path";
import type pg from "pg";
import { backUp } from "../../domain/backups/backup.ts";
import { restore } from "../../domain/backups/restore.ts";
import { KEY_FILE } from "../../platform/core/data-dir.ts";
import { SetupError } from "../../platform/core/errors.ts";
import { createLog } from "../../platform/core/log.ts";
import { readSettings, type Settings } from "../../platform/core/settings.ts";
import { counted, rounded } from "../../platform/core/words.ts";
import { openBackup } from "../../platform/db/backup/format.ts";
import { hasCluster } from "../../platform/db/cluster.ts";
import { openDatabase } from "../../platform/db/open.ts";
import { printable } from "../terminal/print.ts";
import { signalled } from "../terminal/signals.ts";

export async function writeBackup(file: string, { key }: { key: boolean }): Promise<void> {
  const settings = localSettings();
  if (!settings.databaseUrl && !hasCluster(settings.dataDir)) {
    throw new SetupError(`There is no database in ${settings.dataDir}. Check PROOFRUN_DATA_DIR, or set DATABASE_URL.`);
  }
  const header = await withPool(settings, (pool, signal) => backUp(pool, settings, file, { mayHoldKey: key, signal }));
  console.log(`Backed up ${placeOf(settings)} to ${file} (${rounded(statSync(file).size / 2 ** 20)} MiB).`);
  console.log(
    header.secretKey
      ? "It holds the secret key, so whoever has the file has your models' keys. --no-key leaves it out."
      : `It does not hold the secret key. Keep ${settings.secretKey || key ? "PROOFRUN_SECRET_KEY" : keyFile(settings)} too: a restore needs it.`,
  );
}

export async function restoreBackup(file: string, { newKey = false }: { newKey?: boolean }): Promise<void> {
  const settings = localSettings();
  const backup = await openBackup(file);
  const restoring = withPool(settings, (pool, signal) => restore(pool, settings, backup, { newKey, signal }));
  const { rows, foreignTables, key } = await restoring.finally(backup.close);
  const aboutKey = {
    INSTALLED: `Its secret key is now ${keyFile(settings)}. A process with another data directory needs that text as PROOFRUN_SECRET_KEY.`,
    IN_PLACE: "Keep starting Proofrun with the secret key that it has here.",
    NEW: "The models' credentials and the webhooks were dropped. Enter them again, and the targets' secret headers too.",
  };
  const lines = [
    `Restored ${counted(rows, "row")}, as of ${backup.header.takenAt}, into ${placeOf(settings)}.`,
    ...(foreignTables.length > 0 ? [`Left out tables that are not Proofrun's: ${foreignTables.join(", ")}.`] : []),
    aboutKey[key],
    "Schedules, webhooks and unfinished runs go on once a server starts, so stop the old one first.",
  ];
  for (const line of lines) console.log(printable(line));
}

function localSettings(): Settings {
  const { PROOFRUN_URL, DATABASE_URL, PROOFRUN_DATA_DIR } = process.env;
  if (PROOFRUN_URL && !DATABASE_URL && !PROOFRUN_DATA_DIR) {
    throw new SetupError(
      "This command works on the database itself, not through PROOFRUN_URL. Run it with the server's DATABASE_URL or PROOFRUN_DATA_DIR.",
    );
  }
  return readSettings({ PROOFRUN_LOG_LEVEL: "error", ...process.env });
}

async function withPool<T>(settings: Settings, work: (pool: pg.Pool, signal: AbortSignal) => Promise<T>): Promise<T> {
  const interruption = new AbortController();
  void signalled().then(() => interruption.abort());
  const database = await openDatabase(settings, createLog(settings.logLevel));
  return work(database.pool, interruption.signal).finally(database.stop);
}

/** Without the password. */
function placeOf({ databaseUrl, dataDir }: Settings): string {
  if (!databaseUrl) return dataDir;
  const url = URL.parse(databaseUrl);
  return url ? `the database ${url.host}${url.pathname}` : "the database of DATABASE_URL";
}

function keyFile({ dataDir }: Settings): string {
  return join(dataDir, KEY_FILE);
}
