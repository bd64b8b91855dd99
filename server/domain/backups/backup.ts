import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type pg from "pg";
import { messageOf, SetupError } from "../../platform/core/errors.ts";
import { VERSION } from "../../platform/core/package.ts";
import type { Settings } from "../../platform/core/settings.ts";
import { dumpSections } from "../../platform/db/backup/dump.ts";
import { FORMAT, type Header, lineOf, openBackup } from "../../platform/db/backup/format.ts";
import { schemaVersion } from "../../platform/db/migrate.ts";
import { keyFields } from "./key.ts";

export interface BackupOptions {
  mayHoldKey: boolean;
  signal?: AbortSignal;
}

/**
 * Writes every workspace to `file`, which gets its name only once it is whole. The database is not migrated first, so
 * this can be run beside an older release's server, just before an upgrade.
 */
export async function backUp(pool: pg.Pool, settings: Settings, file: string, options: BackupOptions): Promise<Header> {
  await requireReplaceable(file);
  const draft = `${file}.${randomUUID()}.partial`;
  const client = await pool.connect();
  try {
    await client.query("begin isolation level repeatable read, read only");
    const version = await schemaVersion(client);
    if (version === 0) throw new SetupError("Proofrun has never used this database. Check DATABASE_URL.");
    const header = {
      proofrunBackup: FORMAT,
      release: VERSION,
      takenAt: (await client.query("select now()")).rows[0].now.toISOString(),
      schemaVersion: version,
      ...(await keyFields(client, settings, options.mayHoldKey)),
    } as const;
    async function* content(): AsyncGenerator<Buffer | string> {
      yield lineOf(header);
      yield* dumpSections(client);
    }
    const output = fs.createWriteStream(draft, { flags: "wx", mode: 0o600, flush: true });
    await pipeline(content, createGzip(), output, { signal: options.signal });
    fs.renameSync(draft, file);
    return header;
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error instanceof SetupError ? error : new SetupError(`${file} was not written (${messageOf(error)}).`);
  } finally {
    client.release(true);
  }
}

/** An earlier backup may be replaced, but a slip of the hand must not cost any other file. */
async function requireReplaceable(file: string): Promise<void> {
  const existing = fs.statSync(file, { throwIfNoEntry: false });
  if (!existing || (existing.isFile() && existing.size === 0)) return;
  const earlier = existing.isFile() && (await openBackup(file).catch(() => null));
  if (!earlier) throw new SetupError(`${file} exists, and is not a backup. Name another file.`);
  earlier.close();
}
