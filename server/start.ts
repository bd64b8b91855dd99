import type { Logger } from "pino";
import { admission } from "./api/access/admission.ts";
import { serveSockets } from "./api/graphql/transport/sockets.ts";
import { createGraphql } from "./api/graphql/transport/yoga.ts";
import { listen } from "./api/http/listen.ts";
import { serverRoutes, workerRoutes } from "./api/http/routes.ts";
import { type App, type AppOptions, openApp } from "./domain/app.ts";
import { requireMatchingKey, syncEnvironmentModel } from "./domain/models/environment.ts";
import { ensureDefaultWorkspace } from "./domain/workspaces/workspaces.ts";
import { keptSecret } from "./platform/core/data-dir.ts";
import { type Running, startInOrder } from "./platform/core/running.ts";
import type { Settings } from "./platform/core/settings.ts";
import { cancelRunsOfDeadCommands, holdCommandLock } from "./worker/commands.ts";
import { startUpkeep } from "./worker/upkeep.ts";
import { startWorker } from "./worker/worker.ts";

export interface Started extends Running {
  app: App;
  url: string;
  adminToken: string;
}

export interface StartOptions extends AppOptions {
  /** Without the APIs, the port answers only the health routes and `/metrics`. */
  api: boolean;
  worker: boolean;
}

/** Puts a process together. It stops taking requests first, then hands over its work, and closes the database last. */
export function start(settings: Settings, log: Logger, options: StartOptions): Promise<Started> {
  return startInOrder(async (atStop) => {
    const listener = await listen(settings);
    atStop(listener.stop);
    const adminToken = settings.adminToken ?? keptSecret(settings.dataDir, "admin-token");
    const app = await openApp(settings, log, options);
    atStop(app.stop);

    await ensureDefaultWorkspace(app);
    await requireMatchingKey(app);
    if (options.api) await syncEnvironmentModel(app);
    if (app.commandId) atStop((await holdCommandLock(app, app.commandId)).stop);
    if (options.worker) await cancelRunsOfDeadCommands(app);
    atStop(startUpkeep(app).stop);
    if (options.worker) atStop((await startWorker(app)).stop);

    const admit = admission(app, adminToken);
    atStop(() => listener.drain(settings.shutdownGraceS * 1000, () => app.cutOff.abort()));
    if (options.api) {
      const yoga = createGraphql(log);
      atStop(serveSockets(listener.server, yoga, admit, app).stop);
      const routes = serverRoutes(app, admit, yoga);
      // A command that runs a file speaks only GraphQL, and would wait for the rest to load.
      if (!app.commandId) routes.route("/", (await import("./api/http/other-routes.ts")).otherRoutes(app, admit));
      listener.answerWith(routes);
    } else {
      listener.answerWith(workerRoutes(app, admit));
    }
    return { app, url: listener.url, adminToken };
  });
}
