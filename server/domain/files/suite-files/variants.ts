import { isConversation } from "../../../engine/conversation/scenario.ts";
import { invalidField, invalidInput, Refusal } from "../../../platform/core/errors.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { uniqueNames } from "../../../platform/core/slug.ts";
import { unreadFile } from "./cases.ts";
import type { SuiteFile } from "./schema.ts";
import { kindOf, type Part, type PartKind } from "./target-schema.ts";
import type { Matrix, Settings } from "./variant-schema.ts";

/** A variant as a file gives it. The command and the server each work it out from the file, and so agree. */
export interface FileVariant {
  name: string;
  /** The file as it would be with this variant alone. */
  file: SuiteFile;
  /** What to lay over an existing target. Empty for one of the file's own, which has it already. */
  changes: Omit<Settings, "target" | "instructions" | "prompt"> & { instructions?: string };
  /** What is sent in place of each case's input. */
  prompt: string | null;
  /** Where in the file each of its settings was written. */
  paths: Record<string, string>;
}

type Choice = Pick<FileVariant, "name" | "paths"> & { settings: Settings };

const LABEL_LENGTH = 32;

/** What can be varied in each kind of target that a file defines. The guard swaps the model of an agent in code. */
const VARIABLE: Partial<Record<PartKind, string[]>> = {
  agent: ["model", "instructions", "tools", "maxSteps"],
  team: ["model", "instructions", "maxSteps"],
  module: ["model"],
  command: ["model"],
};

export function isExperiment({ matrix, variants }: SuiteFile): boolean {
  return Boolean(matrix || variants);
}

/** Empty unless the file is an experiment. */
export function variantsIn(file: SuiteFile): FileVariant[] {
  const { matrix, variants = [] } = file;
  if (matrix && variants.length > 0) throw invalidField("variants", 'Give either "matrix" or "variants".');
  const named = variants.map(({ name, ...settings }, index) => {
    const paths = Object.keys(settings).map((field) => [field, `variants.${index}.${field}`]);
    return { name, settings, paths: Object.fromEntries(paths) };
  });
  return (matrix ? combinations(matrix) : named).map((choice) => applied(file, choice));
}

/** The first variant takes the first of every list. */
function combinations(matrix: Matrix): Choice[] {
  let choices: Choice[] = [{ name: "", settings: {}, paths: {} }];
  for (const [field, values] of Object.entries(matrix)) {
    choices = choices.flatMap(({ name, settings, paths }) =>
      values.map((value, index) => ({
        name: values.length > 1 ? [name, labelOf(field, value, index)].filter(Boolean).join(" / ") : name,
        settings: { ...settings, [field]: value },
        paths: { ...paths, [field]: `matrix.${field}.${index}` },
      })),
    );
  }
  const unique = uniqueNames([]);
  const room = LIMITS.nameLength - `-${LIMITS.variants}`.length;
  return choices.map((choice) => ({ ...choice, name: unique(choice.name.slice(0, room).toWellFormed()) }));
}

function labelOf(field: string, value: NonNullable<Settings[keyof Settings]>, index: number): string {
  const numbered = `${field} ${index + 1}`;
  if (typeof value === "number") return `${field} ${value}`;
  if (typeof value === "object") return Reflect.get(value, "name") ?? Reflect.get(value, "use") ?? numbered;
  const isReadable = field === "model" || (value.length <= LABEL_LENGTH && /^\S.*$/.test(value));
  return isReadable ? value : numbered;
}

function applied(file: SuiteFile, { name, settings, paths }: Choice): FileVariant {
  const { target = file.target, instructions, prompt: given = null, ...rest } = settings;
  const prompt = typeof given === "string" ? given : (given?.text ?? null);
  if (prompt !== null && file.cases.some((each) => !("file" in each) && isConversation(each))) {
    throw invalidField(
      paths.prompt ?? "",
      "Stands for a case's one input, so no case can have turns or a simulated user.",
    );
  }
  if (typeof instructions === "object" && "file" in instructions) throw unreadFile(paths.instructions ?? "");
  const text = typeof instructions === "object" ? instructions.text : instructions;
  const changes = text === undefined ? rest : { ...rest, instructions: text };
  const alone = (target: Part) => ({ ...file, target, matrix: undefined, variants: undefined });
  if (target.use) return { name, paths, prompt, changes, file: alone(target) };

  const variable = VARIABLE[kindOf(target)] ?? [];
  const misplaced = Object.keys(changes).find((field) => !variable.includes(field));
  if (misplaced) {
    const message = `Cannot be varied in this kind of target. What can be is: ${[...variable, "prompt", "target"].join(", ")}.`;
    throw invalidField(paths[misplaced] ?? "", message);
  }
  return { name, paths, prompt, changes: {}, file: alone({ ...target, ...changes }) };
}

/** Moves what was refused in a variant's target to where its author wrote it. */
export function placedInFile({ paths }: FileVariant, error: unknown): unknown {
  if (!(error instanceof Refusal) || error.issues.length === 0) return error;
  function place(field: string): string {
    const [root, own = "", ...inner] = field.split(".");
    if (root !== "target") return field;
    if (Object.hasOwn(paths, own)) return [paths[own], ...inner].join(".");
    return (paths.target ?? root) + field.slice(root.length);
  }
  return invalidInput(error.issues.map(({ field, message }) => ({ field: place(field), message })));
}
