// Writes suite.schema.json, which editors check suite files against, from the schema that Proofrun checks them with.
import fs from "node:fs";
import { suiteJsonSchema } from "../server/domain/files/suite-files/schema.ts";

fs.writeFileSync(new URL("../suite.schema.json", import.meta.url), `${JSON.stringify(suiteJsonSchema(), null, 2)}\n`);
