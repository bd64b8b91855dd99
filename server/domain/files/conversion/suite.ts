import { under } from "../../../platform/core/errors.ts";
import { check } from "../../../platform/core/input.ts";
import type { Json, JsonObject } from "../../../platform/core/json.ts";
import { asText } from "../../../platform/core/json-path.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { uniqueNames } from "../../../platform/core/slug.ts";
import { type TestCaseFields, testCaseInput } from "../../catalog/content/input.ts";
import { isKnownColumn } from "../case-files/fields/columns.ts";
import { readRecords } from "../case-files/formats/records.ts";
import type { Folder } from "../case-files/formats/types.ts";
import { nameFrom } from "../case-files/keys.ts";
import { invalidCases } from "../case-files/locate.ts";
import { functionTools } from "../case-files/other-tools/function-tools.ts";
import { findToolsList } from "../case-files/other-tools/index.ts";
import { inlined, listOr, objectOr } from "../case-files/other-tools/promptfoo/config.ts";
import { promptsOf } from "../case-files/other-tools/promptfoo/prompts.ts";
import { type ColumnMapping, readCases } from "../case-files/read-cases.ts";
import { type PromptVariant, promptVariants } from "./prompt-variants.ts";
import { type Provider, providerOf } from "./providers.ts";

export interface ConvertedSuite {
  name: string | null;
  /** A suite file's `models`, `target`, `judge` and `matrix` or `variants`, as far as the file has them. */
  settings: JsonObject;
  /** Whether the file names models to test. If not, the suite still needs a target. */
  hasTarget: boolean;
  cases: TestCaseFields[];
  notes: string[];
}

export interface ConvertOptions {
  folder: Folder;
  mapping: ColumnMapping[];
  /** False when the user has named an agent to test in their place. */
  usesProviders: boolean;
}

type Note = (message: string) => void;

/** The notes of an import that do not hold for a suite file. */
const OF_CASES_ALONE = /^(Only the cases are imported|Each test makes a case for each)/;
const CONVERTED = ["description", "prompts", "providers", "targets", "defaultTest", "scenarios"];

/** Any file of cases as a suite file. A promptfoo config's providers become its models, and its prompts its variants. */
export function convertToSuite(bytes: Uint8Array, fileName: string, options: ConvertOptions): ConvertedSuite {
  const { folder, mapping, usesProviders } = options;
  const file = readCases(bytes, fileName, {
    folder,
    mapping,
    defaultMetrics: [],
    expectedOutputRequired: "unlessChecked",
  });
  const all = file.cases.map((each, index) => {
    const checked = check(testCaseInput, each);
    if (checked.issues) throw invalidCases(file, under(String(index), checked.issues));
    return checked.value;
  });
  const notes = new Set(file.notes.filter((note) => !OF_CASES_ALONE.test(note)));
  const note: Note = (message) => void notes.add(message);

  const config = readRecords(bytes, fileName, { isKnownColumn, findList: findToolsList }).siblings;
  const left = Object.keys(config).filter((key) => !CONVERTED.includes(key));
  if (left.length > 0) note(`These parts of the file are left out: ${left.join(", ")}.`);
  const providers = usesProviders ? providersIn(config, folder, note) : [];
  const { prompts } = promptsOf(config.prompts, folder);
  const fits = prompts.length * Math.max(providers.length, 1) <= LIMITS.variants;
  const variable = prompts.length > 1 && fits ? promptVariants(prompts, all) : null;
  // An agent in code has instructions of its own, which no variant can change.
  const folded = providers.length > 0 || !variable?.variants.some((each) => "instructions" in each) ? variable : null;
  if (folded) note("Each variant sends its own prompt. A case's input, which the judge is shown, is the first prompt.");
  else if (prompts.length > 1)
    note("The prompts cannot be variants, so each test has a case for each prompt, tagged with its label.");

  const grader = objectOr(objectOr(inlined("defaultTest", config.defaultTest, folder)).options).provider;
  const settings = settingsOf(providers, folded?.variants ?? [], judgeOf(grader, note), folder, note);
  const name = config.description ? nameFrom(asText(config.description)) : null;
  return { name, settings, hasTarget: providers.length > 0, cases: folded?.cases ?? all, notes: [...notes] };
}

function providersIn(config: JsonObject, folder: Folder, note: Note): Provider[] {
  const inFile = (entry: Json) => typeof entry === "string" && /^file:\/\/.*\.(json|ya?ml)$/.test(entry);
  const entries = listOr(config.providers ?? config.targets).flatMap((entry) =>
    inFile(entry) ? inlined("providers", entry, folder) : entry,
  );
  const providers = entries.flatMap((entry) => providerOf(entry, note) ?? []);
  if (providers.length > LIMITS.variants) note(`Only the first ${LIMITS.variants} providers are kept.`);
  const unique = uniqueNames([]);
  return providers.slice(0, LIMITS.variants).map((provider) => ({ ...provider, name: unique(provider.name) }));
}

function judgeOf(grader: Json | undefined, note: Note): Provider | null {
  const { text = grader, embedding, config, id } = objectOr(grader);
  const namesNone = !text || (text === grader && !id && (embedding || config));
  return namesNone ? null : providerOf(text, note);
}

function settingsOf(
  providers: Provider[],
  prompts: PromptVariant[],
  judge: Provider | null,
  folder: Folder,
  note: Note,
): JsonObject {
  const judgeName = uniqueNames(providers.map(({ name }) => name))("judge");
  const models = [...providers.map(({ name, model }) => [name, model]), ...(judge ? [[judgeName, judge.model]] : [])];
  const shared = {
    ...(models.length > 0 && { models: Object.fromEntries(models) }),
    ...(judge && { judge: judgeName }),
  };
  const targets = providers.map((provider) => targetOf(provider, folder, note));
  const [{ model = null, ...common } = {}] = targets;
  if (targets.length <= 1 && prompts.length === 0) return { ...shared, ...(targets[0] && { target: targets[0] }) };

  const isMatrix =
    targets.every(({ model: _, ...rest }) => JSON.stringify(rest) === JSON.stringify(common)) &&
    providers.every((provider) => provider.prompts.length === 0 || prompts.length === 0) &&
    prompts.every(({ instructions }) => instructions === undefined);
  if (isMatrix) {
    const target = { ...(targets.length === 1 && { model }), ...common };
    const matrix = {
      ...(targets.length > 1 && { model: providers.map(({ name }) => name) }),
      ...(prompts.length > 0 && { prompt: prompts.map(({ name, prompt }) => ({ name, text: prompt })) }),
    };
    return { ...shared, ...(Object.keys(target).length > 0 && { target }), matrix };
  }
  const variants = providers.flatMap(({ name, prompts: only }, index) => {
    if (prompts.length === 0) return [{ name, ...targets[index] }];
    const own = prompts.filter(
      (prompt) => only.length === 0 || only.some((label) => prompt.name.startsWith(label.replace(/\*$/, ""))),
    );
    return own.map((prompt) => ({ ...targets[index], ...prompt, name: nameFrom(`${name} / ${prompt.name}`) }));
  });
  return { ...shared, variants };
}

function targetOf({ name, tools: given, instructions }: Provider, folder: Folder, note: Note): JsonObject {
  const listed = listOr(given).flatMap((entry) => inlined("tools", entry, folder));
  const tools = functionTools(listed);
  if (tools.length < listed.length) note(`The tools of ${name} that its provider runs itself are left out.`);
  return { model: name, ...(instructions && { instructions }), ...(tools.length > 0 && { tools }) };
}
