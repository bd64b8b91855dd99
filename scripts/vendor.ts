// Copies the parts that Proofrun runs of three packages into dist/node_modules, where the built server finds them
// first. As dependencies they would add 75 MiB that never runs to every install. `npm run check:package` uses all three.
import fs from "node:fs";
import path from "node:path";
import { PACKAGE_ROOT } from "../server/platform/core/package.ts";

const PARTS = {
  // It holds twenty builds of the query compiler, for five kinds of database.
  "@prisma/client": [
    "runtime/client.js",
    "runtime/query_compiler_fast_bg.postgresql.mjs",
    "runtime/query_compiler_fast_bg.postgresql.wasm-base64.mjs",
  ],
  // It is small, but npm would install the whole of @prisma/client as its peer.
  "@pothos/plugin-prisma": ["esm"],
  // It holds all of GraphiQL twice.
  "@graphql-yoga/render-graphiql": ["esm"],
};

const [from, to] = [path.join(PACKAGE_ROOT, "node_modules"), path.join(PACKAGE_ROOT, "dist", "node_modules")];
const readManifest = (folder: string) => JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
const { dependencies } = readManifest(PACKAGE_ROOT);

fs.rmSync(to, { recursive: true, force: true });
for (const [name, parts] of Object.entries(PARTS)) {
  for (const part of ["package.json", "LICENSE", ...parts]) {
    fs.cpSync(path.join(from, name, part), path.join(to, name, part), { recursive: true });
  }
}

// npm does not install what a copy depends on, so package.json names it, at the version that the copy asks for.
for (const [name, needed] of [
  ["@prisma/client", "@prisma/client-runtime-utils"],
  ["@pothos/plugin-prisma", "@pothos/selection-mapper"],
] as const) {
  const version = readManifest(path.join(from, name)).dependencies[needed];
  if (dependencies[needed] !== version)
    throw new Error(`${name} needs ${needed} ${version}. Set that in package.json.`);
}
