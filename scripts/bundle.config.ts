// `npm run build:server`. Loading some thousands of small modules would take most of a short run's time.
import fs from "node:fs";
import { defineConfig } from "vite";
import { OWN_PROGRAMS } from "../server/platform/core/own-programs.ts";

const ENTRIES = ["cli/main", "cli/action/main", "engine/judging/plugin", ...OWN_PROGRAMS];

// What npm installs stays outside the bundle, apart from zod, which is installed only for the types of `proofrun/plugin`.
const { zod: _, ...installed } = JSON.parse(fs.readFileSync("package.json", "utf8")).dependencies;

export default defineConfig({
  logLevel: "warn",
  resolve: {
    alias: [
      // graphql ships two builds, and `instanceof` would fail between them.
      { find: /^graphql$/, replacement: "graphql/index.mjs" },
      { find: "proofrun/plugin", replacement: "/server/engine/judging/plugin.ts" },
    ],
  },
  ssr: { noExternal: true, external: Object.keys(installed) },
  build: {
    ssr: true,
    target: "node20",
    outDir: "dist/server",
    emptyOutDir: true,
    // The bundle holds other people's code, so their licences ship with it.
    license: { fileName: "licenses.md" },
    rolldownOptions: {
      input: Object.fromEntries(ENTRIES.map((entry) => [entry, `server/${entry}.ts`])),
      // Names are kept, so that a stack trace can be read.
      output: {
        entryFileNames: "[name].js",
        chunkFileNames: "chunks/[name].js",
        minify: { compress: false, mangle: false },
      },
    },
  },
});
