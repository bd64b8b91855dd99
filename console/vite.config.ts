import { defineConfig } from "vite";

export default defineConfig({
  build: {
    outDir: "../dist/console",
    emptyOutDir: true,
    // The content security policy allows no font as a data URL.
    assetsInlineLimit: 0,
    // Libraries mark their components "use client" for server rendering, which the console does not do.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
    chunkSizeWarningLimit: 1200,
    // The bundle holds other people's code, so their licences ship with it.
    license: { fileName: "licenses.md" },
  },
  server: { proxy: { "^/(graphql|auth/)": { target: process.env.PROOFRUN_URL ?? "http://127.0.0.1:4000", ws: true } } },
});
