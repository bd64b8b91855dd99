/**
 * Compares prisma/migrations with prisma/schema.prisma on a scratch database.
 *
 *   npm run db:check             fails, printing the missing SQL, when they differ
 *   npm run db:migration NAME    writes the missing SQL as the next migration
 */
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { PrismaPg } from "@prisma/adapter-pg";
import { bindMigrationAwareSqlAdapterFactory, ColumnTypeEnum } from "@prisma/driver-adapter-utils";
import pg from "pg";
import { startEmbedded } from "../server/platform/db/embedded.ts";
import { MIGRATIONS_DIR, MIGRATIONS_TABLE, migrate } from "../server/platform/db/migrate.ts";

const { builtins } = pg.types;
const NAME = 19;
const CHAR_ARRAY = 1002;
const NAME_ARRAY = 1003;
const TEXT_ARRAY = 1009;

/** Prisma's schema engine as WebAssembly, which unlike the native one needs no download. */
async function loadEngine() {
  Object.assign(globalThis, { PRISMA_WASM_PANIC_REGISTRY: { set_message: console.error } });
  const bindingsUrl = import.meta.resolve("@prisma/schema-engine-wasm/schema_engine_bg");
  const bindings = await import(bindingsUrl);
  const wasm = new WebAssembly.Module(fs.readFileSync(new URL("schema_engine_bg.wasm", bindingsUrl)));
  const { exports } = new WebAssembly.Instance(wasm, { "./schema_engine_bg.js": bindings });
  bindings.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  return bindings.SchemaEngine;
}

/** Prisma's adapter rejects the types of Postgres's catalog, which the engine reads. This one passes them as text. */
function catalogAdapter(pool: pg.Pool): PrismaPg {
  const standIns = new Map([
    [builtins.CHAR, builtins.TEXT],
    [NAME, builtins.TEXT],
    [CHAR_ARRAY, TEXT_ARRAY],
    [NAME_ARRAY, TEXT_ARRAY],
  ]);
  const trueTypes = new WeakMap<object, number[]>();
  const query = pool.query.bind(pool);
  Object.assign(pool, {
    async query(config: pg.QueryConfig, values: unknown[]) {
      const result = await query(config, values);
      trueTypes.set(
        result.rows,
        result.fields.map((field) => field.dataTypeID),
      );
      for (const field of result.fields) field.dataTypeID = standIns.get(field.dataTypeID) ?? field.dataTypeID;
      return result;
    },
  });

  return new (class extends PrismaPg {
    override async connect() {
      const adapter = await super.connect();
      const queryRaw = adapter.queryRaw.bind(adapter);
      adapter.queryRaw = async (sql) => {
        const result = await queryRaw(sql);
        const isChar = (column: number) => trueTypes.get(result.rows)?.[column] === builtins.CHAR;
        const columnTypes = result.columnTypes.map((type, column) =>
          isChar(column) ? ColumnTypeEnum.Character : type,
        );
        return { ...result, columnTypes };
      };
      return adapter;
    }
  })(pool);
}

async function missingSql(pool: pg.Pool): Promise<string | undefined> {
  await migrate(pool);
  const content = fs.readFileSync("prisma/schema.prisma", "utf8");
  const files = [{ path: "schema.prisma", content }];
  const adapter = bindMigrationAwareSqlAdapterFactory(catalogAdapter(pool));
  const engine = await (await loadEngine()).new({ datamodels: [["schema.prisma", content]] }, () => {}, adapter);
  const { stdout, exitCode } = await engine.diff({
    from: { tag: "schemaDatasource", files, configDir: "." },
    to: { tag: "schemaDatamodel", files },
    filters: { externalTables: [`public.${MIGRATIONS_TABLE}`], externalEnums: [] },
    script: true,
    exitCode: true,
  });
  return exitCode === 0 ? undefined : `${stdout.trim()}\n`;
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "proofrun-migration-"));
const postgres = await startEmbedded(scratch, ["fsync=off"]);
const pool = new pg.Pool({ connectionString: postgres.url });
pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
try {
  const [name] = process.argv.slice(2);
  const sql = await missingSql(pool);
  if (!sql) {
    console.log("The migrations match the schema.");
  } else if (name) {
    const number = String(fs.readdirSync(MIGRATIONS_DIR).length + 1).padStart(3, "0");
    const file = path.join(MIGRATIONS_DIR, `${number}.do.${name}.sql`);
    fs.writeFileSync(file, sql);
    console.log(`Wrote ${path.relative(".", file)}`);
  } else {
    console.error(`The migrations lack this. Run \`npm run db:migration NAME\`.\n\n${sql}`);
    process.exitCode = 1;
  }
} finally {
  await pool.end();
  await postgres.stop();
  fs.rmSync(scratch, { recursive: true });
}
