import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";

export interface Candidate {
  file: string;
  /** The function to call: empty for a default export, and null if the file seems to have none. */
  entry: string | null;
}

const SOURCE = /\.([cm]?[jt]s|py)$/;
const NOT_THE_AGENT =
  /^[._](?!_init__)|^(node_modules|venv|env|dist|build|vendor|site-packages|tests?)$|^test_|[._](d|test|spec|config)\.\w+$/;
const MODEL_LIBRARY =
  /(?:from|import|require\()\s*["']?(?:openai|anthropic|ai|agents|litellm|crewai|pydantic_ai|llama_index|(?:langchain|langgraph)\w*|@(?:openai|anthropic-ai|ai-sdk|langchain|mastra))(?![\w-])/;
const USUAL_NAMES = ["answer", "agent", "run", "respond", "reply", "chat", "ask", "handle", "invoke"];
const DEFAULT_EXPORT = /^export default (async |function|\()|^module\.exports = (async |function|\()/m;
const JS_FUNCTION = /^export (?:async )?(?:function\*? (\w+)\s*\(\s*\w|const (\w+) = (?:async )?\(\s*\w)/gm;
/** One with a decorator is a tool or a route. Calling a tool directly would really run it. */
const PY_FUNCTION = /(?<!^@.*\n)^(?:async )?def ([a-zA-Z]\w*)\(\s*\w/gm;
const DEPTH = 4;
const LARGEST_FILE = 256 * 1024;

/** The files under `folder` that look like an agent, the likeliest first. They are read, and never executed. */
export function findAgents(folder: string): Candidate[] {
  const scored = sourcesIn(folder, DEPTH).flatMap((file) => {
    const text = readFileSync(file, "utf8");
    const [usesModel, isNamed] = [MODEL_LIBRARY.test(text), /agent|assistant|bot/i.test(basename(file))];
    if (!usesModel && !isNamed) return [];
    const entry = entryOf(file, text);
    return [{ file, entry, score: (entry === null ? 0 : 4) + (usesModel ? 2 : 0) + (isNamed ? 1 : 0) }];
  });
  return scored.sort((a, b) => b.score - a.score || a.file.length - b.file.length);
}

/** Only a default export or a function with a telling name is chosen, because any other might be a tool. */
export function entryOf(file: string, text: string): string | null {
  const isPython = file.endsWith(".py");
  if (!isPython && DEFAULT_EXPORT.test(text)) return "";
  const names = [...text.matchAll(isPython ? PY_FUNCTION : JS_FUNCTION)].map(
    ([, declared, assigned]) => declared ?? assigned ?? "",
  );
  const usual = USUAL_NAMES.find((name) => names.includes(name));
  return usual ?? names.find((name) => /^(answer|respond)|^(run|ask|call)\w*agent$/i.test(name)) ?? null;
}

function sourcesIn(folder: string, depth: number): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (NOT_THE_AGENT.test(entry.name)) return [];
    if (entry.isDirectory()) return depth > 1 ? sourcesIn(path, depth - 1) : [];
    return entry.isFile() && SOURCE.test(entry.name) && statSync(path).size <= LARGEST_FILE ? [path] : [];
  });
}
