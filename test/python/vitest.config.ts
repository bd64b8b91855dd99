import { defineConfig } from "vitest/config";

/** Apart from `npm test`, which needs no Python. */
export default defineConfig({ test: { include: ["test/python/*.test.ts"], testTimeout: 60_000 } });
