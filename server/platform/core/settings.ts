import envPaths from "env-paths";
import { z } from "zod";
import { SetupError } from "./errors.ts";
import { check, httpUrl } from "./input.ts";
import { type DefaultModel, defaultModelIn, modelVariables } from "./model-settings.ts";
import { type OidcSettings, oidcIn, oidcVariables } from "./oidc-settings.ts";

const number = () => z.coerce.number<string>();
const seconds = (fallback: number) => number().positive().max(604_800).default(fallback);

const environment = z.object({
  HOST: z.string().default("127.0.0.1"),
  PORT: number().int().min(0).max(65_535).default(4000),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "Must be a postgres:// URL.")
    .optional(),
  PROOFRUN_DATA_DIR: z.string().default(defaultDataDir),
  PROOFRUN_PUBLIC_URL: httpUrl.optional(),
  PROOFRUN_ADMIN_TOKEN: z
    .string()
    .regex(/^[\x21-\x7e]+$/, "Must be ASCII text without spaces.")
    .optional(),
  PROOFRUN_SECRET_KEY: z.string().min(32).optional(),
  PROOFRUN_PLUGINS: z.string().default(""),
  PROOFRUN_CONCURRENCY: number().int().min(1).max(10_000).default(256),
  PROOFRUN_GENERATION_TIMEOUT_S: seconds(600),
  PROOFRUN_JUDGING_TIMEOUT_S: seconds(180),
  PROOFRUN_RUN_TIMEOUT_S: seconds(840),
  PROOFRUN_SHUTDOWN_GRACE_S: number().min(0).max(3600).default(5),
  PROOFRUN_RETENTION_DAYS: number().positive().max(36_500).optional(),
  PROOFRUN_RATE_LIMIT: number().int().min(1).default(30_000),
  PROOFRUN_ALLOW_PRIVATE_URLS: z.stringbool().optional(),
  PROOFRUN_LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),
  ...modelVariables.shape,
  ...oidcVariables.shape,
});

/** The process's settings. docs/settings.md explains each one. */
export interface Settings {
  host: string;
  port: number;
  databaseUrl: string | undefined;
  dataDir: string;
  publicUrl: string | undefined;
  adminToken: string | undefined;
  secretKey: string | undefined;
  plugins: string[];
  concurrency: number;
  generationTimeoutS: number;
  judgingTimeoutS: number;
  runTimeoutS: number;
  shutdownGraceS: number;
  retentionDays: number | undefined;
  requestsPerMinute: number;
  allowPrivateUrls: boolean;
  logLevel: string;
  defaultModel: DefaultModel | undefined;
  oidc: OidcSettings | undefined;
}

type Variables = Record<string, string | undefined>;

/** An empty variable counts as unset. */
export function readVariables<T extends z.ZodType>(schema: T, variables: Variables): z.output<T> {
  const checked = check(schema, Object.fromEntries(Object.entries(variables).filter(([, value]) => value)));
  if (!checked.issues) return checked.value;
  throw new SetupError(checked.issues.map(({ field, message }) => `${field}: ${message}`).join(" "));
}

export function readSettings(variables: Variables): Settings {
  const env = readVariables(environment, variables);
  return {
    host: env.HOST,
    port: env.PORT,
    databaseUrl: env.DATABASE_URL,
    dataDir: env.PROOFRUN_DATA_DIR,
    publicUrl: env.PROOFRUN_PUBLIC_URL?.replace(/\/$/, ""),
    adminToken: env.PROOFRUN_ADMIN_TOKEN,
    secretKey: env.PROOFRUN_SECRET_KEY,
    plugins: env.PROOFRUN_PLUGINS.split(",")
      .map((plugin) => plugin.trim())
      .filter(Boolean),
    concurrency: env.PROOFRUN_CONCURRENCY,
    generationTimeoutS: env.PROOFRUN_GENERATION_TIMEOUT_S,
    judgingTimeoutS: env.PROOFRUN_JUDGING_TIMEOUT_S,
    runTimeoutS: env.PROOFRUN_RUN_TIMEOUT_S,
    shutdownGraceS: env.PROOFRUN_SHUTDOWN_GRACE_S,
    retentionDays: env.PROOFRUN_RETENTION_DAYS,
    requestsPerMinute: env.PROOFRUN_RATE_LIMIT,
    allowPrivateUrls: env.PROOFRUN_ALLOW_PRIVATE_URLS ?? /^(localhost|127(\.\d+){3}|::1)$/.test(env.HOST),
    logLevel: env.PROOFRUN_LOG_LEVEL,
    defaultModel: defaultModelIn(env),
    oidc: oidcIn(env),
  };
}

function defaultDataDir(): string {
  // Postgres will not run as root, and the user that it runs as instead cannot enter root's home.
  return process.getuid?.() === 0 ? "/var/lib/proofrun" : envPaths("proofrun", { suffix: "" }).data;
}
