import type pg from "pg";
import type { Logger } from "pino";
import type { MetricRegistry } from "../engine/judging/types.ts";
import { loadMetrics } from "../engine/metrics/registry.ts";
import { createChatClient } from "../engine/providers/client.ts";
import type { RetrySchedule } from "../engine/providers/retries.ts";
import { KEY_FILE, keptSecret } from "../platform/core/data-dir.ts";
import { type Running, startInOrder } from "../platform/core/running.ts";
import type { Settings } from "../platform/core/settings.ts";
import { createTelemetry, type Telemetry } from "../platform/core/telemetry.ts";
import { createVault, type Vault } from "../platform/core/vault.ts";
import { createPrisma, type PrismaClient } from "../platform/db/client.ts";
import type { EmbeddedOptions } from "../platform/db/embedded.ts";
import { type Events, listen } from "../platform/db/events.ts";
import { migrate } from "../platform/db/migrate.ts";
import { type Database, openDatabase } from "../platform/db/open.ts";
import { type WriteWatch, watchWrites } from "../platform/db/write-watch.ts";
import { createOutbound, type Outbound } from "../platform/outbound/outbound.ts";
import { createSlots, type Slots } from "../platform/outbound/slots.ts";
import { type Ledger, type MeteredChat, openLedger } from "./ledger/ledger.ts";

/** What one process holds open, and every concept works with. */
export interface App extends Running {
  settings: Settings;
  log: Logger;
  now(): Date;
  databaseUrl: string;
  /** For the few statements that run for every case run. All others go through `prisma`. */
  pool: pg.Pool;
  prisma: PrismaClient;
  events: Events;
  writes: WriteWatch;
  /** Where requests wait for their workspace's lock without holding a connection. */
  lockSlots: Slots;
  /** Aborts when the process is about to drop its clients, after which no caller's transaction commits. */
  cutOff: AbortController;
  vault: Vault;
  metrics: MetricRegistry;
  outbound: Outbound;
  chat: MeteredChat;
  ledger: Ledger;
  telemetry: Telemetry;
  /** Set in a process that lives for one `proofrun eval` or `proofrun pairwise`, whose run must not outlive it. */
  commandId: string | null;
}

export interface AppOptions extends Pick<EmbeddedOptions, "asServer"> {
  commandId?: string;
  /** One that is open already. It stays open when the app stops. */
  database?: Database;
  /** Tests replace these two, so that days and retries take no time. */
  now?: () => Date;
  retries?: RetrySchedule;
}

/** Loads the plugins, then starts or reaches the database and migrates it. A failure leaves nothing open. */
export function openApp(settings: Settings, log: Logger, options: AppOptions = {}): Promise<App> {
  return startInOrder(async (atStop) => {
    const metrics = await loadMetrics(settings.plugins, (plugin, printed) =>
      log.info({ plugin, printed }, "A plugin printed"),
    );
    atStop(() => metrics.close());
    const vault = createVault(settings.secretKey ?? keptSecret(settings.dataDir, KEY_FILE));

    const {
      url: databaseUrl,
      pool,
      stop: closeDatabase,
    } = options.database ?? (await openDatabase(settings, log, options));
    if (!options.database) atStop(closeDatabase);
    const events = await listen(databaseUrl, log);
    atStop(events.stop);
    await migrate(pool);

    const outbound = createOutbound({ allowPrivate: settings.allowPrivateUrls });
    atStop(() => outbound.close());
    const telemetry = createTelemetry();
    const now = options.now ?? (() => new Date());
    const ledger = openLedger({ databaseUrl, events, log, now });
    atStop(ledger.stop);
    const chat = ledger.metered(
      createChatClient({ outbound, observe: telemetry.observeModelCall, retries: options.retries }),
    );
    const prisma = createPrisma(pool);
    const { commandId = null } = options;
    return {
      commandId,
      settings,
      log,
      now,
      databaseUrl,
      pool,
      prisma,
      events,
      writes: watchWrites(pool, events, log),
      lockSlots: createSlots(),
      cutOff: new AbortController(),
      vault,
      metrics,
      outbound,
      chat,
      ledger,
      telemetry,
    };
  });
}
