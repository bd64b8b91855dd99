import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

// Apart from `npm test`, which needs no browser and no build.
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    projects: undefined,
    include: ["test/browser/*.test.ts"],
    globalSetup: "test/support/postgres.ts",
    testTimeout: 300_000,
    fileParallelism: false,
    // Each file opens and closes a browser as it imports `browser.ts`.
    isolate: true,
  },
});
