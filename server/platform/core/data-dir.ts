import { randomBytes, randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { messageOf, SetupError } from "./errors.ts";

/** A random secret that is made on first use and kept in the data directory, readable by its owner alone. */
export function keptSecret(dataDir: string, name: string): string {
  const file = path.join(dataDir, name);
  try {
    if (!fs.existsSync(file)) createOnce(file, randomBytes(32).toString("base64url"));
    return fs.readFileSync(file, "utf8").trim();
  } catch (error) {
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
