import type pg from "pg";
import { KEY_FILE, storedSecret } from "../../platform/core/data-dir.ts";
import { SetupError } from "../../platform/core/errors.ts";
import type { Settings } from "../../platform/core/settings.ts";
import { createVault } from "../../platform/core/vault.ts";
import type { Header } from "../../platform/db/backup/format.ts";

/**
 * A key that Proofrun made for itself goes into the backup, since its owner may not know of it and would lose it with
 * the disk. One that was given as a setting is kept elsewhere already, and never does.
 */
export async function keyFields(
  client: pg.ClientBase,
  settings: Settings,
  mayHoldKey: boolean,
): Promise<Pick<Header, "sealed" | "secretKey">> {
  const { rows } = await client.query<{ secrets: string }>(`
    (select secrets from models where secrets is not null order by updated_at desc limit 1)
    union all (select secrets from webhooks limit 1)`);
  const key = settings.secretKey ?? storedSecret(settings.dataDir, KEY_FILE);
  const sealed = rows[0]?.secrets ?? (key ? createVault(key).seal("") : null);
  const isHeld = mayHoldKey && key && !settings.secretKey && opens(key, sealed);
  return { sealed, secretKey: isHeld ? key : null };
}

/** The key that the data directory is to be given, or null if the right one is in place. Refuses a wrong one. */
export function keyToInstall({ sealed, secretKey: inBackup }: Header, settings: Settings): string | null {
  const inPlace = settings.secretKey ?? storedSecret(settings.dataDir, KEY_FILE);
  if (inPlace ? opens(inPlace, sealed) : inBackup || !sealed) return inPlace ? null : inBackup;

  const place = settings.secretKey ? "PROOFRUN_SECRET_KEY" : `the one in ${settings.dataDir}`;
  const cause = inPlace
    ? `The backup was made with another secret key than ${place}.`
    : "The backup does not hold its secret key.";
  const remedy = inBackup
    ? "It holds its own, so restore it with a new PROOFRUN_DATA_DIR and no PROOFRUN_SECRET_KEY."
    : "Set PROOFRUN_SECRET_KEY to the original key.";
  throw new SetupError(`${cause} ${remedy} Or add --new-key, which drops the models' credentials and the webhooks.`);
}

/** What a process with another key could not start with, or could never sign. */
export async function dropSecrets(client: pg.ClientBase): Promise<void> {
  await client.query(
    "update models set secrets = null, has_api_key = false, entra_client_id = null, header_names = '{}'; delete from webhooks",
  );
}

function opens(key: string, sealed: string | null): boolean {
  try {
    if (sealed) createVault(key).open(sealed);
    return true;
  } catch {
    return false;
  }
}
