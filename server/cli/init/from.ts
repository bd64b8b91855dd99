import { dirname } from "node:path";
import { stringify } from "yaml";
import type { TestCaseFields } from "../../domain/catalog/content/input.ts";
import { casesLayout } from "../../domain/files/case-files/write-cases.ts";
import { yamlItem } from "../../domain/files/case-files/write-records.ts";
import { type ConvertedSuite, type ConvertOptions, convertToSuite } from "../../domain/files/conversion/suite.ts";
import { Refusal, SetupError } from "../../platform/core/errors.ts";
import type { JsonObject } from "../../platform/core/json.ts";
import { diskFolder } from "../files/disk-folder.ts";
import { readBytes } from "../files/upload.ts";

export function convert(file: string, options: Omit<ConvertOptions, "folder">): ConvertedSuite {
  try {
    return convertToSuite(readBytes(file), file, { ...options, folder: diskFolder(dirname(file)) });
  } catch (error) {
    throw error instanceof Refusal ? new SetupError(`${file}: ${error.message}`) : error;
  }
}

export function suiteTextOf(settings: JsonObject, cases: TestCaseFields[]): string {
  const parts = Object.entries(settings).map((entry) =>
    stringify(Object.fromEntries([entry]), { lineWidth: 0, aliasDuplicateObjects: false }),
  );
  const { recordOf } = casesLayout("yaml");
  const items = cases.map((testCase) => {
    const { mustPass, enabled, judgeModelId: _, ...record } = recordOf(testCase);
    const item = yamlItem({ ...record, ...(mustPass ? { mustPass } : {}), ...(enabled ? {} : { enabled: false }) });
    return item.replace(/(^|\n)(?=[^\n])/g, "$1  ");
  });
  return [...parts, `cases:\n${items.join("")}`].join("\n");
}
