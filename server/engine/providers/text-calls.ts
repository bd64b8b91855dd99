import { Fault } from "../../platform/core/fault.ts";

/** The marks around a call in the chat templates of Qwen, Llama, Mistral, DeepSeek, Kimi, gpt-oss, Gemma and others. */
const CALL_MARKUP =
  /<(?:\w{1,20}:)?(?:tool_calls?|function_calls?|toolcall)>|<function[= ]\s*(?:name=)?["']?[\w.-]+|<invoke name=|\[TOOL_(?:CALLS|REQUEST)\]|<\|(?:python_tag|tool_calls?(?:_section)?(?:_begin|_start)?)\|?>|<｜(?:tool▁calls?▁begin|DSML)｜|to=functions\.|```tool_(?:code|call)/i;

const NAME_FIELD = /["'](?:name|tool|tool_name|function|action)["']\s*:\s*["'](?:functions\.)?([^"'\n]{1,200})["']/g;
const ARGUMENTS_FIELD = /["'](?:arguments|parameters|args|input|tool_input|action_input)["']\s*:/;
/** A line that is one call in Python's syntax, a name and then its JSON, or ReAct's choice of a tool. */
const CALL_LINE =
  /^[ \t`[]{0,8}(?:functions\.)?([\w.-]{1,200})(?:\(.*\)| ?\{.*\})[\]`;]{0,4}$|^Action: *([\w.-]{1,200})$/;
/** A call that takes no arguments may be no more than the tool's name in an object. */
const BARE_OBJECT = /^\s*\[?\{[^,]*\}\]?\s*$/;

/** The only sign of such a call where the tools' names are unknown, as they are behind a URL. */
export function hasCallMarkup(text: string): boolean {
  return CALL_MARKUP.test(text);
}

/** Whether a model wrote a call to one of the tools with these `names` into its text, where nothing acts on it. */
export function hasToolCallAsText(text: string, names: ReadonlySet<string>): boolean {
  if (names.size === 0) return false;
  if (hasCallMarkup(text)) return true;
  const namesATool = [...text.matchAll(NAME_FIELD)].some(([, name = ""]) => names.has(name));
  if (namesATool && (ARGUMENTS_FIELD.test(text) || BARE_OBJECT.test(text))) return true;
  return text.split("\n").some((line) => {
    const [, called, chosen] = CALL_LINE.exec(line.trim()) ?? [];
    return names.has(called ?? chosen ?? "");
  });
}

export function toolCallAsText(speaker: string): Fault {
  return new Fault(
    "TOOL_CALL_AS_TEXT",
    `"${speaker}" wrote a tool call as text, so no tool was called and the text is no answer. Usually the model's server is not set to parse calls: start vLLM with --enable-auto-tool-choice and the model's --tool-call-parser, or llama.cpp with --jinja. On Ollama, use a model whose template has tools.`,
  );
}
