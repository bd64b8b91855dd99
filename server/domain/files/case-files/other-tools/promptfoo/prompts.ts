import { Refusal } from "../../../../../platform/core/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../../../../../platform/core/json.ts";
import { asText } from "../../../../../platform/core/json-path.ts";
import { stringifyExact } from "../../../../../platform/core/long-integers.ts";
import { asMessages, isChat } from "../../fields/messages.ts";
import { BadValue, decoded } from "../../fields/values.ts";
import { readRecords } from "../../formats/records.ts";
import type { Folder } from "../../formats/types.ts";
import { parseYaml } from "../../formats/yaml.ts";
import { listOr } from "./config.ts";
import { filesAt, type NamedFile, textIn } from "./references.ts";

export interface Prompt {
  /** Its label in the config, or else "prompt 2". */
  label: string;
  template: string;
}

const PATH = /^(\w+:\/\/\S+|exec:.*|[^\s{]+\.(txt|md|j2|jsonl?|ya?ml|csv|py|[cm]?[jt]s)(:\w+)?)$|^file:\/\/.*$/;

/** A config's prompts. One that cannot be had, such as code, is left out with a note. */
export function promptsOf(given: Json | undefined, folder: Folder | undefined): { prompts: Prompt[]; notes: string[] } {
  // An object has labels by path.
  const entries = isJsonObject(given) ? Object.entries(given).map(([raw, label]) => ({ raw, label })) : listOr(given);
  const prompts: Prompt[] = [];
  const notes: string[] = [];
  for (const entry of entries) {
    const { raw, id, label }: JsonObject = isJsonObject(entry) ? entry : { raw: entry };
    const source = asText(raw ?? id ?? entry);
    try {
      const templates = PATH.test(source) ? filesAt(source, folder).flatMap(templatesIn) : [source];
      for (const [index, template] of templates.entries()) {
        const own = label && `${asText(label)}${templates.length > 1 ? ` ${index + 1}` : ""}`;
        prompts.push({ label: own || `prompt ${prompts.length + 1}`, template });
      }
    } catch (error) {
      if (!(error instanceof BadValue)) throw error;
      notes.push(`The prompt ${source.slice(0, 200)} is left out, because it ${error.message}.`);
    }
  }
  return { prompts, notes };
}

function templatesIn(file: NamedFile): string[] {
  const text = textIn(file);
  const filled = (texts: string[]) => texts.map((each) => each.trim()).filter(Boolean);
  if (file.extension === "txt") return filled(text.split(/^[ \t]*---[ \t]*$/m));
  if (file.extension === "jsonl") return filled(text.split("\n"));
  if (file.extension === "csv") {
    return readRecords(file.bytes, file.path).records.map(({ values }) => asText(values.prompt ?? ""));
  }
  // A file that is YAML only once it is filled in stays a template of text.
  const data = /^ya?ml$/.test(file.extension) ? yamlIn(text) : undefined;
  return [data === undefined ? text : asText(data)];
}

/**
 * What a prompt sends: text, or a list of messages. JSON has each of its strings filled in, so that a variable with a
 * quote in it cannot break it. Throws a `BadValue` whose message completes "The prompt ...".
 */
export function filledPrompt(template: string, fill: (template: string) => string): Json {
  const structure = decoded(template);
  const text = structure === template ? fill(asPlainIfUnclosed(template)) : stringifyExact(within(structure, fill), 2);
  const chat = text.trimStart().startsWith("- role:") ? yamlIn(text) : decoded(text);
  if (!text.trim()) throw new BadValue("is empty");
  if (!/^\s*(- role:|\[\s*\{\s*"role")/.test(text) && !(Array.isArray(chat) && isChat(chat))) return text;
  if (chat === undefined || !isChat(chat)) throw new BadValue("is not a valid list of messages once it is filled in");
  if (!endsWithPrompt(chat)) throw new BadValue("holds more than text, or does not end with the user's message");
  return chat;
}

function endsWithPrompt(chat: Json): boolean {
  try {
    return ["user", "system"].includes(asMessages(chat).at(-1)?.role ?? "");
  } catch (error) {
    if (error instanceof BadValue) return false;
    throw error;
  }
}

function within(value: Json, fill: (template: string) => string): Json {
  if (typeof value === "string") return fill(value);
  if (Array.isArray(value)) return value.map((item) => within(item, fill));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, within(inner, fill)]));
}

/** promptfoo sends a prompt as it is when a tag in it is never closed. */
function asPlainIfUnclosed(template: string): string {
  const isUnclosed = ([open = "", close = ""]: string[]) => template.lastIndexOf(open) > template.lastIndexOf(close);
  const tags = ["{{ }", "{% %}", "{# #}"].map((pair) => pair.split(" "));
  return tags.some(isUnclosed) ? `{% raw %}${template}{% endraw %}` : template;
}

function yamlIn(text: string): Json | undefined {
  try {
    return parseYaml(text).value;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
