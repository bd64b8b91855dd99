import { randomBytes, randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { messageOf, SetupError } from "./errors.ts";

export const KEY_FILE = "secret-key";

/** A secret that is made on first use, at random unless `first` is given, and kept readable by its owner alone. */
export function keptSecret(dataDir: string, name: string, first = randomBytes(32).toString("base64url")): string {
  return usingFile(dataDir, name, (file) => {
    if (!fs.existsSync(file)) createOnce(file, first);
    return fs.readFileSync(file, "utf8").trim();
  });
}

/** The same secret, or null if it has not been made. */
export function storedSecret(dataDir: string, name: string): string | null {
  const isThere = usingFile(dataDir, name, (file) => fs.statSync(file, { throwIfNoEntry: false }));
  return isThere ? keptSecret(dataDir, name) : null;
}

export function wrongOwner(file: string, owner: number, wanted: number | string, folder: string): SetupError {
  return new SetupError(
    `${file} has the wrong owner (user ${owner}), as happens when a data directory is copied. Set PROOFRUN_DATA_DIR to another folder or, if this is the right one, mend it as root: chown -R ${wanted} "${folder}"`,
  );
}

function usingFile<T>(dataDir: string, name: string, use: (file: string) => T): T {
  const file = path.join(dataDir, name);
  try {
    return use(file);
  } catch (error) {
    const me = process.getuid?.();
    const nearest = me && Object(error).code === "EACCES" && [file, dataDir].find((each) => fs.existsSync(each));
    const owner = nearest && fs.statSync(nearest).uid;
    if (nearest && owner !== me) throw wrongOwner(nearest, Number(owner), me, dataDir);
    throw new SetupError(
      `Cannot use the data directory ${dataDir} (${messageOf(error)}). Set PROOFRUN_DATA_DIR to a writable folder.`,
    );
  }
}

/** Linking is atomic and never replaces, so processes that start together agree on one complete file. */
function createOnce(file: string, content: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o711 });
  const draft = `${file}.${randomUUID()}`;
  fs.writeFileSync(draft, content, { mode: 0o600, flush: true });
  try {
    fs.linkSync(draft, file);
  } catch (error) {
    if (!fs.existsSync(file)) throw error;
  } finally {
    fs.rmSync(draft);
  }
}
