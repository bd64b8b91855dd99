import { invalidField, type Refusal } from "../../../platform/core/errors.ts";
import type { TestCaseInput } from "../../catalog/content/input.ts";
import { deriveKeys, identityOf, nameFrom, openingOf } from "../case-files/keys.ts";
import type { SuiteFile } from "./schema.ts";

/** The file's cases as any API takes them. One that has no key gets the key that importing it would give it. */
export async function casesOf(
  file: SuiteFile,
  modelId: (field: string, name: string) => Promise<string>,
): Promise<TestCaseInput[]> {
  const specs = file.cases.map((spec) => {
    if ("file" in spec) throw unreadFile("cases");
    return spec;
  });
  const { keys } = deriveKeys(specs.map(identityOf));
  const cases: TestCaseInput[] = [];
  for (const [index, { judge, name, ...fields }] of specs.entries()) {
    const judgeModelId = judge ? await modelId(`cases.${index}.judge`, judge) : null;
    const model = fields.user?.model ? await modelId(`cases.${index}.user.model`, fields.user.model) : null;
    const user = fields.user && { ...fields.user, model };
    cases.push({ ...fields, user, name: name ?? nameFrom(openingOf(fields)), key: keys[index], judgeModelId });
  }
  return cases;
}

export function unreadFile(field: string): Refusal {
  return invalidField(field, "Names a file, which the server never reads. Send what the file holds.");
}
