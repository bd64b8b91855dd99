import { readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { messageOf, SetupError } from "../../platform/core/errors.ts";

/** An agent has no business with the server that judges it. */
const PROOFRUN_SECRETS = ["PROOFRUN_TOKEN", "PROOFRUN_ADMIN_TOKEN", "PROOFRUN_SECRET_KEY"];

/**
 * The variables for a suite file and its agents. One that is already set wins over the files, and a later file over an
 * earlier one. Proofrun's own settings are not read from them: an application's DATABASE_URL is not Proofrun's.
 */
export function environmentWith(envFiles: string[] = []): NodeJS.ProcessEnv {
  const set = Object.entries(process.env).filter(([, value]) => value);
  return Object.assign({ ...process.env }, ...envFiles.map(readEnvFile), Object.fromEntries(set));
}

export function forAgent(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => !PROOFRUN_SECRETS.includes(name)));
}

function readEnvFile(path: string): object {
  try {
    return parseEnv(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw new SetupError(`--env-file: Cannot read ${path} (${messageOf(error)}).`);
  }
}
