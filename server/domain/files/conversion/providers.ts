import { isJsonObject, type Json, type JsonObject } from "../../../platform/core/json.ts";
import { asText } from "../../../platform/core/json-path.ts";
import { quoted } from "../case-files/formats/problems.ts";
import { listOr, objectOr } from "../case-files/other-tools/promptfoo/config.ts";

/** One of promptfoo's providers, as a model of a suite file. */
export interface Provider {
  name: string;
  model: JsonObject;
  /** As the config has them. */
  tools: Json;
  instructions: string | null;
  /** The labels of the only prompts that it runs. Empty means all. */
  prompts: string[];
}

/** The servers that speak OpenAI's format, and the variable that promptfoo reads each one's key from. */
const SERVERS = new Map<string, [baseUrl: string, key: string | null]>([
  ["anthropic", ["https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"]],
  ["cerebras", ["https://api.cerebras.ai/v1", "CEREBRAS_API_KEY"]],
  ["deepseek", ["https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"]],
  ["google", ["https://generativelanguage.googleapis.com/v1beta/openai", "GOOGLE_API_KEY"]],
  ["groq", ["https://api.groq.com/openai/v1", "GROQ_API_KEY"]],
  ["huggingface", ["https://router.huggingface.co/v1", "HF_TOKEN"]],
  ["mistral", ["https://api.mistral.ai/v1", "MISTRAL_API_KEY"]],
  ["ollama", ["http://localhost:11434/v1", null]],
  ["openai", [variable("OPENAI_BASE_URL:-https://api.openai.com/v1"), "OPENAI_API_KEY"]],
  ["openrouter", ["https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"]],
  ["perplexity", ["https://api.perplexity.ai", "PERPLEXITY_API_KEY"]],
  ["togetherai", ["https://api.together.xyz/v1", "TOGETHER_API_KEY"]],
  ["xai", ["https://api.x.ai/v1", "XAI_API_KEY"]],
]);

const PARAMETERS = `temperature top_p top_k seed stop stop_sequences max_tokens max_completion_tokens max_output_tokens
  frequency_penalty presence_penalty reasoning_effort reasoning thinking`.split(/\s+/);
const CARRIED = [...PARAMETERS, "apiBaseUrl", "apiHost", "apiKey", "apiKeyEnvar", "tools", "functions", "instructions"];
const NO_MODEL =
  /^(\w+:\/\/|(exec|python|golang|ruby|package|webhook):|[^:]*$)|:(claude-agent-sdk|assistant|agents?|codex[\w-]*|image|embeddings?)(:|$)/;

/** Null, with a note, for a provider that is not a model. No key is ever copied out of the config. */
export function providerOf(entry: Json, note: (message: string) => void): Provider | null {
  const { id, label, config: given, prompts, transform } = withId(entry);
  const written = asText(id ?? "");
  if (NO_MODEL.test(written)) {
    note(
      `The provider ${written.slice(0, 100)} is not a model, and is left out. Make it the file's target, with module, command or url.`,
    );
    return null;
  }
  const config = objectOr(given);
  const [, vendor = "", kind, model = ""] =
    /^([^:]+):(?:(chat|completion|messages|responses):)?(.*)$/s.exec(written) ?? [];
  const prefix = vendor.toUpperCase().replace(/\W/g, "_");
  const [known, key = `${prefix}_API_KEY`] = SERVERS.get(vendor) ?? [];
  const host = config.apiHost && `https://${asText(config.apiHost)}${vendor === "azure" ? "/openai" : ""}/v1`;
  const baseUrl = config.apiBaseUrl || host || known;
  if (!baseUrl) note(`Set ${prefix}_BASE_URL to a server that offers ${vendor}'s models in OpenAI's format.`);
  const keyName = config.apiKeyEnvar ?? /^\{\{\s*env\.(\w+)\s*\}\}$/.exec(asText(config.apiKey ?? ""))?.[1] ?? key;
  if (config.apiKey && keyName === key) note(`The key of ${written} is not copied. Put it in ${key ?? "the file"}.`);

  const left = [...Object.keys(config).filter((name) => !CARRIED.includes(name)), ...(transform ? ["transform"] : [])];
  if (left.length > 0) note(`These settings of ${written} are left out: ${quoted(left)}.`);
  const parameters = Object.entries(config).filter(([name]) => PARAMETERS.includes(name));
  const api = vendor === "anthropic" ? "anthropic" : kind === "responses" && kind;
  return {
    name: asText(label ?? model).slice(0, 100),
    model: {
      model,
      baseUrl: baseUrl
        ? asText(baseUrl).replace(/\{\{\s*env\.(\w+)\s*\}\}/g, (_, name) => variable(name))
        : variable(`${prefix}_BASE_URL`),
      ...(api && { api }),
      ...(keyName ? { apiKey: variable(asText(keyName)) } : {}),
      ...(parameters.length > 0 && { parameters: Object.fromEntries(parameters) }),
    },
    tools: config.tools ?? config.functions ?? null,
    instructions: typeof config.instructions === "string" ? config.instructions : null,
    prompts: listOr(prompts).map(asText),
  };
}

/** A provider is its id, an object with its id, or an object whose one key is its id. */
function withId(entry: Json): JsonObject {
  if (!isJsonObject(entry)) return { id: entry };
  const [[id, options] = [""]] = Object.entries(entry);
  return "id" in entry ? entry : { ...objectOr(options), id };
}

function variable(name: string): string {
  return `\${${name}}`;
}
