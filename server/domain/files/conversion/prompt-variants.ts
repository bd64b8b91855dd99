import { isDeepStrictEqual } from "node:util";
import { fillPrompt } from "../../../engine/generation/template.ts";
import type { TestCaseFields } from "../../catalog/content/input.ts";
import { asMessages } from "../case-files/fields/messages.ts";
import { BadValue } from "../case-files/fields/values.ts";
import { filledPrompt, type Prompt } from "../case-files/other-tools/promptfoo/prompts.ts";

/** One of a config's prompts, as a variant's settings. */
export interface PromptVariant {
  name: string;
  prompt: string;
  instructions?: string;
}

type Part = (testCase: TestCaseFields) => string;

/**
 * Folds the cases of several prompts into one case for each test, and a variant for each prompt. Each variant then sends
 * exactly what its prompt did. Null if no variants can, as when the prompts have different examples in their histories.
 */
export function promptVariants(
  prompts: Prompt[],
  all: TestCaseFields[],
): { variants: PromptVariant[]; cases: TestCaseFields[] } | null {
  const groups = prompts.map(({ label }) => all.filter(({ tags }) => tags.includes(label)));
  const [first = []] = groups;
  const isFull = groups.every((group) => group.length * prompts.length === all.length);
  if (!isFull || all.some(({ turns }) => turns.length > 0)) return null;
  const inAll = (holds: (each: TestCaseFields, ofFirst: TestCaseFields) => boolean) =>
    groups.every((group) => group.every((each, at) => holds(each, first[at] as TestCaseFields)));
  if (!inAll((each, ofFirst) => each.enabled === ofFirst.enabled)) return null;
  const sharesHistory = inAll((each, ofFirst) => isDeepStrictEqual(each.history, ofFirst.history));
  if (!sharesHistory && !inAll(({ history }) => history.length <= 1 && history.every(({ role }) => role === "system")))
    return null;

  const suffix = ` (${prompts[0]?.label})`;
  const cases = first.map((each) => ({
    ...each,
    name: each.name.endsWith(suffix) ? each.name.slice(0, -suffix.length) : each.name,
    history: sharesHistory ? each.history : [],
    variables: { ...each.variables },
    tags: [],
  }));

  /** The template itself where it gives every case's text. Otherwise each case carries its text in a variable. */
  function settingFor(template: string | undefined, part: Part, group: TestCaseFields[], variable: string): string {
    if (template !== undefined && group.every((each) => fillPrompt(template, each) === part(each))) return template;
    for (const [at, each] of group.entries()) Object.assign(cases[at]?.variables ?? {}, { [variable]: part(each) });
    return `{{variables.${variable}}}`;
  }

  const variants = prompts.map(({ label, template }, index) => {
    const [group = [], texts] = [groups[index], textsOf(template)];
    const prompt = settingFor(texts.at(-1), ({ input }) => input, group, `prompt_${index + 1}`);
    if (sharesHistory) return { name: label, prompt };
    const system: Part = ({ history }) => history[0]?.content ?? "";
    return { name: label, prompt, instructions: settingFor(texts.at(-2) ?? "", system, group, `system_${index + 1}`) };
  });
  return { variants, cases };
}

/** The text of each of a prompt's messages, with its plain variables written as a suite file writes them. */
function textsOf(template: string): string[] {
  try {
    const filled = filledPrompt(template, (text) => text.replace(/\{\{\s*(\w[\w.]*)\s*\}\}/g, "{{variables.$1}}"));
    return typeof filled === "string" ? [filled] : asMessages(filled).map(({ content }) => content);
  } catch (error) {
    if (error instanceof BadValue) return [];
    throw error;
  }
}
