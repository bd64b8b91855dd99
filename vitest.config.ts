import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: {
    alias: [
      // graphql ships two builds. Vite would load one and Node the other, and `instanceof` would fail between them.
      { find: /^graphql$/, replacement: "graphql/index.js" },
      {
        find: "proofrun/plugin",
        replacement: fileURLToPath(new URL("server/engine/judging/plugin.ts", import.meta.url)),
      },
    ],
  },
  test: {
    // The default leaves a core free, which on two cores means one file at a time.
    maxWorkers: availableParallelism(),
    // Importing the server takes longer than most files' tests, so a process imports it once and runs many files.
    isolate: false,
    // Such a process has a large heap, and with V8's default sizes spends a quarter of its time collecting it.
    execArgv: ["--min-semi-space-size=64", "--max-semi-space-size=64", "--initial-heap-size=1024"],
    setupFiles: "test/support/reset.ts",
    // Keeps transformed modules between runs, keyed by their content.
    experimental: { fsModuleCache: true, fsModuleCachePath: ".cache/vitest" },
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 25 } },
    projects: [
      { extends: true, test: { name: "unit", include: ["test/unit/**/*.test.ts"] } },
      {
        extends: true,
        test: { name: "api", include: ["test/api/**/*.test.ts"], globalSetup: "test/support/postgres.ts" },
      },
    ],
  },
});
