import { invalidFile } from "./problems.ts";

export function textOf(bytes: Uint8Array): string {
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw invalidFile('The file is not UTF-8 text. Save it as UTF-8 (in Excel: "CSV UTF-8", or xlsx) and try again.');
  }
  if (!text.trim()) throw invalidFile("The file is empty.");
  if (text.startsWith("version https://git-lfs")) {
    throw invalidFile("The file is a Git LFS pointer, not the data. Run `git lfs pull` and try again.");
  }
  return text.replace(/\r\n?/g, "\n");
}
