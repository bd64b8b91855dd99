import { createRequire } from "node:module";
import path from "node:path";

const require = createRequire(import.meta.url);

/** The package's folder, whether this code runs from its sources or from `dist`. */
export const PACKAGE_ROOT: string = path.dirname(require.resolve("proofrun/package.json"));

export const VERSION: string = require("proofrun/package.json").version;
