import type pg from "pg";
import { KEY_FILE, keptSecret } from "../../platform/core/data-dir.ts";
import { messageOf, SetupError } from "../../platform/core/errors.ts";
import type { Settings } from "../../platform/core/settings.ts";
import { type BackupReader, fromNewerRelease } from "../../platform/db/backup/format.ts";
import { type Loaded, loadSections } from "../../platform/db/backup/load.ts";
import { latestVersion, migrateQueue, schemaVersion, withMigrationLock } from "../../platform/db/migrate.ts";
import { dropSecrets, keyToInstall } from "./key.ts";

export interface RestoreOptions {
  /** Go on under whatever key is here, and give up what the old one encrypted. */
  newKey: boolean;
  signal?: AbortSignal;
}

export interface Restored extends Loaded {
  key: "INSTALLED" | "IN_PLACE" | "NEW";
}

/** Fills a database that Proofrun has never used, all or nothing. Unfinished work goes on as it would after a crash. */
export async function restore(
  pool: pg.Pool,
  settings: Settings,
  backup: BackupReader,
  { newKey, signal }: RestoreOptions,
): Promise<Restored> {
  return withMigrationLock(pool, async (client): Promise<Restored> => {
    if ((await schemaVersion(client)) > 0) {
      throw new SetupError(
        "Proofrun has used this database already, and a restore never overwrites. Set PROOFRUN_DATA_DIR to a new folder, or DATABASE_URL to an empty database.",
      );
    }
    if (backup.header.schemaVersion > (await latestVersion(client))) throw fromNewerRelease();
    const key = newKey ? null : keyToInstall(backup.header, settings);

    await migrateQueue(pool);
    await client.query("begin");
    const loaded = await loadSections(client, backup, signal);
    // A command that was running one of them was on the old database, so its absence here says nothing.
    await client.query("update runs set command_id = null where status = 'RUNNING'");
    if (newKey) await dropSecrets(client);
    if (key) keptSecret(settings.dataDir, KEY_FILE, key);
    await client.query("commit");
    return { ...loaded, key: newKey ? "NEW" : key ? "INSTALLED" : "IN_PLACE" };
  }).catch((error) => {
    throw error instanceof SetupError ? error : new SetupError(`Nothing was restored (${messageOf(error)}).`);
  });
}
