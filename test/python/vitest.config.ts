import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

/** Apart from `npm test`, which needs no Python. */
export default defineConfig({
  resolve: base.resolve,
  test: { include: ["test/python/*.test.ts"], testTimeout: 60_000 },
});
