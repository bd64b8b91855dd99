// Writes schema.graphql from the Pothos schema. With --check, it fails instead if the file would change.
import fs from "node:fs";
import { lexicographicSortSchema, printSchema } from "graphql";
import { schema } from "../server/api/graphql/schema/index.ts";

const file = new URL("../schema.graphql", import.meta.url);
const printed = `${printSchema(lexicographicSortSchema(schema))}\n`;

if (!process.argv.includes("--check")) fs.writeFileSync(file, printed);
else if (fs.readFileSync(file, "utf8") !== printed) {
  console.error("schema.graphql is out of date. Run `npm run schema`.");
  process.exitCode = 1;
}
