import { isJsonObject, type Json, type JsonObject } from "../../platform/core/json.ts";
import { asText, valueAt } from "../../platform/core/json-path.ts";
import { wireMessagesOf } from "./history.ts";
import type { Prompt } from "./types.ts";

const NAMES = ["input", "history", "messages", "variables", "toolResults", "toolMocks", "threadId"];
const WHOLE = /^\{\{\s*([^{}\s]+)\s*\}\}$/;
const ANYWHERE = /\{\{\s*[\w.-]+\s*\}\}/;

/** Names the first placeholder that is unknown or misplaced. Null when the template is sound. */
export function templateProblem(template: Json): string | null {
  if (typeof template === "string") return placeholderProblem(template);
  if (typeof template !== "object" || template === null) return null;
  for (const [key, value] of Object.entries(template)) {
    const inKey = ANYWHERE.exec(key)?.[0];
    const problem = inKey ? `${inKey} is in a key. A placeholder can only be a value.` : templateProblem(value);
    if (problem) return problem;
  }
  return null;
}

/**
 * Replaces each string that is a placeholder with the JSON value that it names, or null for a variable that the case
 * lacks. What is put in is not looked at again, so a prompt cannot change the body's shape or reach another value.
 */
export function fillTemplate(template: Json, prompt: Prompt, threadId: string): Json {
  const history = wireMessagesOf(prompt.history);
  const toolMocks = (prompt.toolMocks ?? [])
    .map(({ uses, times, ...mock }) => ({ ...mock, times: times === null ? null : times - uses }))
    .filter(({ times }) => times === null || times > 0);
  const values: JsonObject = {
    input: prompt.input,
    history,
    messages: [...history, { role: "user", content: prompt.input }],
    variables: prompt.variables,
    toolResults: prompt.toolResults,
    toolMocks,
    threadId,
  };
  const fill = (part: Json): Json => {
    if (Array.isArray(part)) return part.map(fill);
    if (isJsonObject(part)) return Object.fromEntries(Object.entries(part).map(([key, value]) => [key, fill(value)]));
    const path = typeof part === "string" ? WHOLE.exec(part)?.[1] : undefined;
    return path === undefined ? part : (valueAt(values, path) ?? null);
  };
  return fill(template);
}

/** Whether a template sends the value at a path such as `toolResults.refund`, whole or in part. */
export function sends(template: Json, path: string): boolean {
  if (typeof template === "object" && template !== null)
    return Object.values(template).some((part) => sends(part, path));
  const named = typeof template === "string" ? WHOLE.exec(template)?.[1] : undefined;
  return named !== undefined && (`${path}.`.startsWith(`${named}.`) || named.startsWith(`${path}.`));
}

/** Instructions are prose, so there `{{variables.NAME}}` may stand anywhere. One that the case lacks stays as written. */
export function fillInstructions(instructions: string, { variables }: Prompt): string {
  return instructions.replace(/\{\{\s*variables\.([^{}\s]+)\s*\}\}/g, (placeholder, path: string) => {
    const value = valueAt(variables, path);
    return value === undefined ? placeholder : asText(value);
  });
}

/** A variant's prompt is filled in as instructions are, and may also hold the case's own `{{input}}`. */
export function fillPrompt(template: string, { input, variables }: Pick<Prompt, "input" | "variables">): string {
  return template.replace(/\{\{\s*(input|variables\.[^{}\s]+)\s*\}\}/g, (placeholder, path: string) => {
    const value = valueAt({ input, variables }, path);
    return value === undefined ? placeholder : asText(value);
  });
}

function placeholderProblem(text: string): string | null {
  const path = WHOLE.exec(text)?.[1];
  if (path === undefined) {
    const inside = ANYWHERE.exec(text)?.[0];
    return inside
      ? `${inside} is inside other text. A placeholder stands for a JSON value, so it must be a whole string.`
      : null;
  }
  if (NAMES.includes(path) || /^(?:variables|toolResults)\.[^.]/.test(path)) return null;
  const known = [...NAMES, "variables.NAME", "toolResults.NAME"].map((name) => `{{${name}}}`);
  return `{{${path}}} is not a known placeholder. Use one of: ${known.join(", ")}.`;
}
