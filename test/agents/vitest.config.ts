import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

// Apart from `npm test`, which needs no Python and no download.
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    projects: undefined,
    include: ["test/agents/*.test.ts"],
    globalSetup: ["test/agents/install.ts", "test/support/postgres.ts"],
    testTimeout: 300_000,
    maxConcurrency: 2,
  },
});
