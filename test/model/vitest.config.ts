import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

// Apart from `npm test`, which downloads nothing.
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    projects: undefined,
    include: ["test/model/*.test.ts"],
    globalSetup: ["test/model/setup.ts", "test/support/postgres.ts"],
    testTimeout: 600_000,
    fileParallelism: false,
  },
});
