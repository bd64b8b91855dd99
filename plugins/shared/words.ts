/** Scripts that put no spaces between words are left out, so any place in them is a word's edge. */
const WORD = String.raw`[[\p{L}\p{N}\p{M}_]--[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}]]`;

/** Matches at a place that is inside a word or a number. Each comment marks such a place with a bar. */
const INSIDE = new RegExp(
  [
    `(?<=${WORD})(?=${WORD})`, // 2|5
    String.raw`(?<=\d)(?=[.,]\d)`, // 5|.5
    String.raw`(?<=\d[.,]|(?:^|[\s\(])[.\-−])(?=\d)`, // 2.|5 and -|5
    String.raw`(?<=\p{L})(?=['’][tT]\b)`, // can|'t
  ].join("|"),
  "vy",
);

const GROUPED_NUMBER = /(?<![\d.,])[1-9]\d{0,2}(?:[,'’\u00a0\u202f]\d{3})+(?!\d)/g;

/** Whether `sought` stands in `text` with neither end inside a word or a number. */
export function includesWhole(text: string, sought: string): boolean {
  function isEdge(place: number): boolean {
    INSIDE.lastIndex = place;
    return !INSIDE.test(text);
  }
  if (!sought) return true;
  for (let start = text.indexOf(sought); start >= 0; start = text.indexOf(sought, start + 1)) {
    if (isEdge(start) && isEdge(start + sought.length)) return true;
  }
  return false;
}

/** "1,000" becomes "1000". */
export function withoutDigitGroups(text: string): string {
  return text.replace(GROUPED_NUMBER, (number) => number.replace(/\D/g, ""));
}
