import { MissingInput, z } from "proofrun/plugin";

export const negate = z.boolean().default(false).describe("Pass when the check fails, and fail when it holds.");

/** The options of a metric that compares the answer with given text. */
export const textOptions = {
  value: z
    .union([z.string().min(1), z.array(z.string().min(1)).min(1).max(1000)], "Must be text or a list of texts.")
    .optional()
    .describe("The text, or a list of texts, to use in place of the case's expected output."),
  ignoreCase: z.boolean().default(false).describe("Treat upper and lower case as the same."),
  negate,
};

export function wantedTexts(value: string | string[] | undefined, expectedOutput: string | null): string[] {
  if (value !== undefined) return [value].flat();
  if (expectedOutput?.trim()) return [expectedOutput.trim()];
  throw new MissingInput("It has no expected output. Add one, or set the option value.");
}

/** Removes the differences that a reader cannot see: how accents are composed, and how lines end. */
export function comparable(text: string, { ignoreCase, negate }: { ignoreCase: boolean; negate: boolean }): string {
  const plain = negate ? withoutTypography(text) : text;
  const folded = ignoreCase ? plain.toUpperCase() : plain;
  return folded.normalize("NFC").replaceAll("\r\n", "\n");
}

/** Models write curly quotes and no-break spaces and hyphens, and forbidden text must not get by in that dress. */
function withoutTypography(text: string): string {
  return text
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .replace(/\p{Zs}/gu, " ")
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[\u2010-\u2013\u2212]/g, "-");
}
