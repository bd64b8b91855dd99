export type DecimalMark = "." | ",";

export interface WrittenNumber {
  /** As it stands in the text. */
  text: string;
  /** NaN for digits that are no one number, as in a date, a time, a fraction or a version. */
  value: number;
  /** The digits alone, which tell apart integers that are too long for `value`. */
  digits: string;
  /** "%" or a currency's sign. */
  unit: string | null;
}

const UNITS: Record<string, string> = {
  percent: "%",
  "per cent": "%",
  usd: "$",
  dollar: "$",
  eur: "€",
  euro: "€",
  gbp: "£",
  jpy: "¥",
  yen: "¥",
  inr: "₹",
  cent: "¢",
};
const POWERS: Record<string, number> = { hundred: 2, k: 3, thousand: 3, million: 6, bn: 9, billion: 9, trillion: 12 };

const CURRENCY = String.raw`\p{Sc}|usd|eur|gbp|jpy|inr`;
const MINUS = String.raw`[-−–]|minus\s|negative\s`;
const NUMBER = new RegExp(
  [
    // What follows a letter is part of a name, as in B52, and a dash that follows a number or its unit makes a range.
    String.raw`(?<![a-z\d_]|\d[.,])(?<minus>(?<![%\p{Sc}])(?:${MINUS}))?(?:(?<before>${CURRENCY})\s?(?<innerMinus>[-−])?)?`,
    String.raw`(?<body>\d{4}-\d\d-\d\d|\d{1,3}(?:['’\p{Zs}]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,:/]\d+)*\p{No}?|(?<![.\p{L}])\.\d+)`,
    String.raw`(?:e(?<exponent>[-+]?\d{1,3})\b)?(?:(?<letter>[mb])\b|\s?(?<scale>${Object.keys(POWERS).join("|")})\b)?`,
    String.raw`(?:\s?(?<after>%|\p{Sc}(?!\d)|(?:${Object.keys(UNITS).join("|")})s?\b))?`,
  ].join(""),
  "giu",
);
/** Groups of two are India's, as in 1,00,000. */
const GROUPED = /^([1-9]\d{0,2}([.,])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))?$/;
const BETWEEN_ALTERNATIVES = /^\s*(?:[-–/,]|,?\s*(?:to|or|and)(?: maybe| perhaps)?)\s*$/i;

/** The numbers that a text writes in digits. `mark` settles what "1,000" and "1.000" mean. */
export function numbersIn(text: string, mark: DecimalMark): WrittenNumber[] {
  const plain = text.replace(/[０-９％]/g, (wide) => wide.normalize("NFKC"));
  const runs: WrittenNumber[][] = [];
  let end = 0;
  for (const match of plain.matchAll(NUMBER)) {
    const gap = plain.slice(end, match.index).replace(/[\s*]+/g, " ");
    if (runs.length === 0 || !BETWEEN_ALTERNATIVES.test(gap)) runs.push([]);
    runs.at(-1)?.push(numberOf(match, mark));
    end = match.index + match[0].length;
  }
  // In "$20-25" and "20 or 25%", the one unit is that of both.
  return runs.flatMap((run) => {
    const shared = run.find(({ unit }) => unit)?.unit ?? null;
    return run.map((number) => ({ ...number, unit: number.unit ?? shared }));
  });
}

function numberOf({ 0: text, groups = {} }: RegExpExecArray, mark: DecimalMark): WrittenNumber {
  const { minus, innerMinus, before, body = "", exponent = "0", letter, scale = "", after } = groups;
  const written = (before ?? after)?.toLowerCase().replace(/s$/, "");
  const unit = written ? (UNITS[written] ?? written) : null;
  // "5m" is a length or a time, unless it is money.
  const ofLetter = letter && (unit || letter === "M" || letter === "B") ? (/m/i.test(letter) ? 6 : 9) : 0;
  const power = Number(exponent) + (POWERS[scale.toLowerCase()] ?? ofLetter);
  const digits = withDecimalPoint(body.replace(/['’\p{Zs}]/gu, ""), mark);
  return { text, value: Number(`${minus || innerMinus ? "-" : ""}${digits}e${power}`), digits, unit };
}

/** Where only one reading is possible, as in "1.000,50" or "2,5", it is taken whatever `mark` says. */
function withDecimalPoint(body: string, mark: DecimalMark): string {
  const [, whole = "", separator, fraction = ""] = GROUPED.exec(body) ?? [];
  const isOneDecimal = separator === mark && !fraction && whole.split(mark).length === 2;
  if (!whole || isOneDecimal) return body.replace(",", ".");
  return whole.replace(/\D/g, "") + (fraction && `.${fraction}`);
}
