import type { Json, JsonObject } from "../../../../../platform/core/json.ts";
import { asText } from "../../../../../platform/core/json-path.ts";
import { FIELD_NAMES, PROMPT_NAMES, plainName } from "../../fields/columns.ts";
import { BadValue } from "../../fields/values.ts";
import { checkCount, columnsOf } from "../../formats/objects.ts";
import type { FileRecord, Folder, Records } from "../../formats/types.ts";
import { withAssertionFiles } from "./assertion-files.ts";
import { listOr, objectOr, TESTS_FILE } from "./config.ts";
import { filledPrompt, type Prompt, promptsOf } from "./prompts.ts";
import type { Render } from "./template/render.ts";
import { testsOf } from "./tests.ts";
import { combinations, resolved, withFiles } from "./variables.ts";

export interface Surroundings {
  folder: Folder | undefined;
  render: Render;
}

/** The options that are carried out here. Any other is reported. */
const APPLIED = ["disableDefaultAsserts", "disableVarExpansion", "disableConversationVar"];

export function isPromptfoo({ unit, columns, siblings }: Records): boolean {
  const marks = ["vars", "assert", TESTS_FILE];
  const isConfig = "defaultTest" in siblings || ("prompts" in siblings && "providers" in siblings);
  return unit !== "row" && (isConfig || marks.some((mark) => columns.includes(mark)));
}

/** A record for each prompt that promptfoo would send, with the filled-in prompt in the column `prompts`. */
export function promptfooRecords(file: Records, around: Surroundings): Records {
  const { prompts: given, defaultTest: _defaults, scenarios: _scenarios, ...siblings } = file.siblings;
  const { prompts, notes } = promptsOf(given, around.folder);
  if (notes.length > 0 && prompts.length === 0) notes.push("With no prompt to fill in, a variable is sent by itself.");
  if (prompts.length > 1)
    notes.push(`Each test makes a case for each of the ${prompts.length} prompts, tagged with its label.`);

  const records: FileRecord[] = [];
  for (const test of testsOf(file, around.folder)) {
    const { vars = null, options } = test.values;
    const isOne = objectOr(options).disableVarExpansion === true;
    for (const variables of isOne ? [objectOr(vars)] : combinations(objectOr(vars), around.folder)) {
      checkCount(records.push(...recordsOf(test, variables, prompts, around)));
    }
  }
  const fields = prompts.length > 0 ? fieldsOf(records, prompts) : {};
  return { ...file, records, columns: columnsOf(records), siblings, fields, notes, isPromptfoo: true };
}

function recordsOf(
  { row, values }: FileRecord,
  given: JsonObject,
  prompts: Prompt[],
  around: Surroundings,
): FileRecord[] {
  const unread = new Map<string, string>();
  const read = withFiles(given, around.folder, (name, why) => unread.set(name, why));
  const test: JsonObject = { ...values, vars: resolved(read, around.render) };
  const { prefix = "", suffix = "", ...options } = objectOr(values.options);
  const notes = [...unread].map(([name, why]) => `The variable "${name}" ${why}.`);
  const unapplied = Object.entries(prompts.length > 0 ? options : objectOr(values.options));
  const left = unapplied.filter(([name]) => !APPLIED.includes(name));
  test.options = left.length > 0 ? Object.fromEntries(left) : null;
  const assertions = withAssertionFiles(listOr(values.assert), options, around.folder);
  test.assert = assertions.length > 0 ? assertions : null;
  if (prompts.length === 0) return [{ row, values: test, notes }];

  const wanted = listOr(values.prompts).map(asText);
  const chosen = prompts.filter(({ label }) => wanted.some((each) => label.startsWith(each.replace(/\*$/, ""))));
  if (wanted.length > 0 && chosen.length === 0)
    notes.push("No prompt has a label that the test names, so it uses all.");
  return (chosen.length > 0 ? chosen : prompts).map(({ label, template }) => {
    const whole = asText(prefix) + template + asText(suffix);
    const record: FileRecord = { row, values: { ...test }, notes: [...notes] };
    fillIn(record, whole, [...unread.keys()], around);
    const { conversationId = "" } = objectOr(values.metadata);
    const continues = template.includes("_conversation") && !options.disableConversationVar;
    if (continues) record.thread = `${label} ${asText(conversationId)}`;
    record.identity = identityOf(given) || whole;
    return prompts.length > 1 ? labelled(record, label) : record;
  });
}

/** A case that would send something other than what promptfoo sends is disabled. */
function fillIn(
  { values, notes = [] }: FileRecord,
  template: string,
  unread: string[],
  { render }: Surroundings,
): void {
  const variables = { ...objectOr(values.vars), _conversation: [] };
  const missing = (name: string) =>
    notes.push(`The prompt reads "${name}", which the test lacks, so it is left empty.`);
  try {
    values.prompts = filledPrompt(template, (text) => render(text, variables, missing));
    const lacking = unread.find((name) => template.includes(name));
    if (lacking !== undefined) throw new BadValue(`needs the variable "${lacking}"`);
    if (objectOr(values.options).transformVars) throw new BadValue("takes its variables from code, which is never run");
  } catch (error) {
    if (!(error instanceof BadValue)) throw error;
    values.prompts = template;
    values.enabled = false;
    notes.push(`The prompt ${error.message}, so the case is disabled and holds the template as it is written.`);
  }
}

/** A case's key comes from its variables, so that importing again after rewording the template updates the case. */
function identityOf(variables: JsonObject): string {
  const entries = Object.entries(variables);
  const question = entries.filter(([name]) => PROMPT_NAMES.includes(plainName(name)));
  return (question.length > 0 ? question : entries).map(([, value]) => asText(value)).join(" ");
}

function labelled(record: FileRecord, label: string): FileRecord {
  const { description = null } = record.values;
  const named: JsonObject = description === null ? {} : { description: `${asText(description)} (${label})` };
  const tags: Json[] = [label.slice(0, 100).replace(/[,\\]/g, " ")];
  return { ...record, identity: `${record.identity} ${label}`, values: { ...record.values, ...named, tags } };
}

/** A variable that a prompt reads is no expected output, whatever it is called. */
function fieldsOf(records: FileRecord[], prompts: Prompt[]): Record<string, string> {
  const names = new Set(records.flatMap(({ values }) => Object.keys(objectOr(values.vars))));
  const sent = [...names].filter(
    (name) =>
      FIELD_NAMES.expectedOutput.includes(plainName(name)) &&
      prompts.some(({ template }) => new RegExp(`\\{[{%][^{}]*\\b${name.replace(/\W/g, ".")}\\b`).test(template)),
  );
  return { prompts: "input", ...Object.fromEntries(sent.map((name) => [`vars.${name}`, `variables.${name}`])) };
}
