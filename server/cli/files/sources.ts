import { textOf } from "../../domain/files/case-files/formats/text.ts";
import { parseYaml } from "../../domain/files/case-files/formats/yaml.ts";
import { type FunctionTool, functionTools } from "../../domain/files/case-files/other-tools/function-tools.ts";
import { Refusal, SetupError } from "../../platform/core/errors.ts";
import { readBytes } from "./upload.ts";

export function readText(path: string): string {
  if (/\.(pdf|docx?|odt|rtf|pptx|xlsx)$/i.test(path)) {
    throw new SetupError(`${path} is not plain text. Save it as text or Markdown first.`);
  }
  return inFile(path, () => textOf(readBytes(path)));
}

export function readTools(path: string): FunctionTool[] {
  const tools = functionTools(inFile(path, () => parseYaml(readText(path)).value));
  if (tools.length === 0) throw new SetupError(`${path} must hold a list of tools, each with a name.`);
  return tools;
}

function inFile<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof Refusal ? new SetupError(`${path}: ${error.message}`) : error;
  }
}
