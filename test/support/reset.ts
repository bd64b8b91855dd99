import { afterAll, vi } from "vitest";

// Test files share a process, so each leaves it as it found it. Vitest itself restores spies.
afterAll(() => {
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  vi.useRealTimers();
});
