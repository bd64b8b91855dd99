import { asText } from "../../platform/core/json-path.ts";
import type { ChatToolCall } from "../providers/types.ts";
import { argumentsOf } from "./model-turn.ts";
import type { Prompt } from "./types.ts";

const TOOLS_ARE_OFF = "Tools are off during tests, so this call was not run. Answer as well as you can without it.";
const BAD_ARGUMENTS = "The arguments were not valid JSON, so this call was not run.";

/** What the model is told in place of a tool's real result. */
export function cannedResult(call: ChatToolCall, { toolResults }: Prompt): string {
  if (argumentsOf(call) === undefined) return BAD_ARGUMENTS;
  return Object.hasOwn(toolResults, call.name) ? asText(toolResults[call.name] ?? null) : TOOLS_ARE_OFF;
}
