const MAP = String.raw`--map (?:"([^="]+)=(?:[^"\\]|\\.)+"|([\w.]+)=\w+)`;

/** The server advises in terms of `proofrun import`, whose options are the drawer's controls. */
const REWORDINGS: [RegExp, string][] = [
  [new RegExp(`Name it with ${MAP}(?: \\(in the API: \\w+\\))?`, "g"), "Choose input for it under Columns"],
  [new RegExp(`use ${MAP}`, "g"), "choose $1$2 for the column under Columns"],
  [/use (?:--metric \S+ )*--metric (\w+)/g, "choose $1 among the metrics above, beside the others"],
  [/use --answers \w+/g, "say so above"],
  [/--sheet chooses another/g, "To read another, name it under Sheet"],
];

export function inDrawerTerms(advice: string): string {
  return REWORDINGS.reduce((text, [pattern, wording]) => text.replace(pattern, wording), advice);
}
