import { dirname, isAbsolute, join, resolve } from "node:path";
import { suiteFileInput } from "../../domain/files/suite-files/schema.ts";
import { isExperiment } from "../../domain/files/suite-files/variants.ts";
import { type FieldIssue, Refusal, type SetupError } from "../../platform/core/errors.ts";
import { check } from "../../platform/core/input.ts";
import type { Json } from "../../platform/core/json.ts";
import { agentsIn, type FileAgent, withoutRunnerSecrets } from "../runner/file-agents.ts";
import type { PlacedCase } from "./data-file.ts";
import { expand } from "./expand.ts";
import { mistakes, readSource } from "./source.ts";

/** A suite file with all that it refers to filled in. */
export interface LoadedSuite {
  name: string;
  /** What `runSuiteFile` takes. */
  file: object;
  /** The name or id of its targets' project. */
  project: string | undefined;
  isExperiment: boolean;
  /** Those that run on this machine. */
  agents: FileAgent[];
  /** Every file that it was read from. */
  paths: string[];
  secrets: string[];
  /** What was guessed or left behind in reading its data files. */
  notes: string[];
  /** Says where in which file each thing that the server refused is. */
  explain(issues: FieldIssue[]): SetupError;
}

/** What other tools call the fields. */
const FIELD_MEANT = new Map(
  Object.entries({
    tests: "cases",
    vars: "variables",
    assert: "metrics",
    prompt: "input or instructions",
    expected: "expectedOutput",
    description: "name",
  }),
);

export async function loadSuite(path: string, environment = process.env): Promise<LoadedSuite> {
  const source = readSource(path);
  const { value, secrets, paths, issues } = expand(source, dirname(path), environment);
  if (issues.length > 0) throw mistakes(issues.map(source.place));
  const checked = check(suiteFileInput, value);
  if (checked.issues) throw mistakes(checked.issues.map(withHint).map(source.place));

  const written = [value.cases].flat();
  const groups: PlacedCase[][] = [];
  const notes: string[] = [];
  for (const [index, entry] of checked.value.cases.entries()) {
    const at = `cases.${index}`;
    if ("file" in entry) {
      const name = isAbsolute(entry.file) ? entry.file : join(dirname(path), entry.file);
      const { casesInFile } = await import("./data-file.ts");
      const read = casesInFile({ ...entry, file: name }, source, Array.isArray(value.cases) ? at : "cases");
      groups.push(read.cases);
      notes.push(...read.notes);
      paths.push(name);
    } else {
      const place = ({ field, message }: FieldIssue) => source.place({ field: field ? `${at}.${field}` : at, message });
      groups.push([{ fields: written[index], place }]);
    }
  }
  const cases = groups.flat();

  function place(issue: FieldIssue): string {
    const [, index, field = ""] = /^cases\.(\d+)\.?(.*)$/s.exec(issue.field) ?? [];
    return cases[Number(index)]?.place({ ...issue, field }) ?? source.place(issue);
  }

  const file = checked.value;
  function ownAgents(): FileAgent[] {
    try {
      return agentsIn(file, resolve(dirname(path)), environment);
    } catch (error) {
      throw error instanceof Refusal ? mistakes(error.issues.map(source.place)) : error;
    }
  }

  return {
    name: checked.value.name,
    project: checked.value.project,
    isExperiment: isExperiment(file),
    agents: ownAgents(),
    secrets,
    notes,
    paths: [path, ...paths],
    file: withoutRunnerSecrets({ ...value, cases: cases.map(({ fields }) => fields as Json) }, file),
    explain: (issues) => mistakes(issues.map(place)),
  };
}

function withHint({ field, message }: FieldIssue): FieldIssue {
  const meant = FIELD_MEANT.get(field.slice(field.lastIndexOf(".") + 1));
  return { field, message: meant && message === "Not a known field." ? `${message} Did you mean ${meant}?` : message };
}
