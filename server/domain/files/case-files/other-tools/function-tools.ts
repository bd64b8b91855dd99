import { isJsonObject, type Json, type JsonObject } from "../../../../platform/core/json.ts";

export type FunctionTool = { name: string; description: string | null; parameters: JsonObject | null };

/** The functions in a list of tools as OpenAI, Anthropic or MCP writes it. A provider's own tools are left out. */
export function functionTools(given: Json): FunctionTool[] {
  return [isJsonObject(given) ? (given.tools ?? given) : given].flat().flatMap((entry) => {
    if (!isJsonObject(entry) || (entry.type ?? "function") !== "function") return [];
    const { name, description, ...tool } = isJsonObject(entry.function) ? entry.function : entry;
    const schema = tool.parameters ?? tool.input_schema ?? tool.inputSchema;
    if (typeof name !== "string") return [];
    return {
      name,
      description: typeof description === "string" ? description : null,
      parameters: isJsonObject(schema) ? schema : null,
    };
  });
}
