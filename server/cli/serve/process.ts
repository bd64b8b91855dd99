import { captureStrayOutput, createLog } from "../../platform/core/log.ts";
import { readSettings } from "../../platform/core/settings.ts";
import { tuneV8 } from "../../platform/core/v8.ts";
import { type Started, type StartOptions, start } from "../../start.ts";
import { signalled } from "../terminal/signals.ts";

export function serve({ worker }: { worker: boolean }): Promise<void> {
  const options = { api: true, worker, asServer: true };
  return runUntilSignalled(process.env, options, (started) => console.log(welcome(started)));
}

export function work({ port }: { port: string }): Promise<void> {
  return runUntilSignalled({ ...process.env, PORT: port }, { api: false, worker: true });
}

/** A token that the operator set is theirs already, and stays out of whatever collects this output. */
export function welcome({ url, adminToken, app: { settings } }: Started): string {
  const home = settings.publicUrl ?? url;
  const isOurs = settings.adminToken === undefined;
  return [
    `Proofrun is running at ${url}`,
    `  Console   ${home}/${isOurs ? `#token=${adminToken}` : ""}`,
    `  GraphiQL  ${home}/graphql`,
    `  Token     ${isOurs ? adminToken : "the value of PROOFRUN_ADMIN_TOKEN"}`,
  ].join("\n");
}

async function runUntilSignalled(
  variables: NodeJS.ProcessEnv,
  options: StartOptions,
  onStarted?: (started: Started) => void,
): Promise<void> {
  const stopping = signalled();
  const settings = readSettings(variables);
  const log = createLog(settings.logLevel);
  tuneV8();
  const started = await start(settings, log, options);
  // Not before, since a failure to start is for a person to read.
  captureStrayOutput(log);
  log.info({ url: started.url }, "Listening");
  onStarted?.(started);
  log.info({ signal: await stopping }, "Stopping");
  await started.stop();
  log.info("Stopped");
}
