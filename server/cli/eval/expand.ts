import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { type FieldIssue, messageOf } from "../../platform/core/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../../platform/core/json.ts";
import type { Source } from "./source.ts";

const PART = String.raw`(target|matrix\.target\.\d+|variants\.\d+(\.target)?)(\.(members|steps)\.\d+)*`;
/** Only what says where to connect. Prompts and cases stay as written, so that no secret can be sent to a model. */
const CONNECTION = new RegExp(
  String.raw`^(models\..+|project|judge|matrix\.model\.\d+|${PART}(\.(use|model|url|headers\..+))?)$`,
  "s",
);
const INSTRUCTIONS = new RegExp(String.raw`^${PART}\.instructions$`);
const VARIED_INSTRUCTIONS = /^matrix\.instructions\.\d+$/;
const CASE_TEXT = /^cases\.\d+\.(name|key|input|expectedOutput|(tags|context)\.\d+)$/;
const REFERENCE = /\$(\$?)\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;
const SECRET_FIELD = /\.(apiKey$|clientSecret$|headers\.)/;
const SECRET_NAME = /key|token|secret|password/i;

export interface Expanded {
  value: JsonObject;
  /** The values from the environment that must not be printed. */
  secrets: string[];
  /** The files that were read. */
  paths: string[];
  issues: FieldIssue[];
}

/** Fills in environment variables and instructions kept in files, and reads `expectedOutput: 1.10` as text. */
export function expand(source: Source, folder: string, environment: NodeJS.ProcessEnv): Expanded {
  const secrets = new Set<string>();
  const paths: string[] = [];
  const issues: FieldIssue[] = [];

  function withVariables(text: string, field: string): string {
    return text.replace(REFERENCE, (reference, escaped: string, name: string, fallback?: string) => {
      if (escaped) return reference.slice(1);
      // CI systems pass a secret that they withhold as an empty one.
      const value = environment[name]?.trim();
      if (!value && fallback === undefined)
        issues.push({ field, message: `The environment variable ${name} is not set.` });
      if (value && (SECRET_FIELD.test(field) || SECRET_NAME.test(name))) secrets.add(value);
      return value || fallback || "";
    });
  }

  function textOf(file: string, field: string): string {
    const path = resolve(folder, file);
    paths.push(path);
    try {
      return readFileSync(path, "utf8");
    } catch (error) {
      issues.push({ field, message: `Cannot read ${file} (${messageOf(error)}).` });
      return "";
    }
  }

  function visit(value: Json, field: string): Json {
    const inside = (key: string | number) => (field ? `${field}.${key}` : String(key));
    if (typeof value === "string") return CONNECTION.test(field) ? withVariables(value, field) : value;
    if (Array.isArray(value)) return value.map((item, index) => visit(item, inside(index)));
    if (!isJsonObject(value)) {
      return value !== null && CASE_TEXT.test(field) ? (source.spelling(field) ?? String(value)) : value;
    }
    if (typeof value.file === "string" && Object.keys(value).length === 1) {
      if (INSTRUCTIONS.test(field)) return textOf(value.file, field);
      // Variants are named after the files.
      if (VARIED_INSTRUCTIONS.test(field)) return { name: value.file, text: textOf(value.file, field) };
    }
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, visit(child, inside(key))]));
  }

  return { value: visit(source.value, "") as JsonObject, secrets: [...secrets], paths, issues };
}
