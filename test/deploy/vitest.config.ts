import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

// Apart from `npm test`, which needs no bash, PgBouncer or linter.
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    projects: undefined,
    include: ["test/deploy/*.test.ts"],
    globalSetup: "test/support/postgres.ts",
    testTimeout: 300_000,
  },
});
