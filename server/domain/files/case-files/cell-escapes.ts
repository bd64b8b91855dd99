/** What a spreadsheet would run as a formula, also behind spaces, or behind the apostrophes that escape one. */
const FORMULA = /^[\s']*[=+\-@＝＋－＠]|^'*\t/;

/** Characters that a table does not keep, and an underscore that would read as the escape for one. */
const UNSAFE = /(?![\t\n])[\p{Cc}\ufeff\ufffe\uffff]|_(?=x[0-9a-f]{4})/giu;

/** Makes text safe in a cell, in Excel's own notations: `'=1+1` is text, and `_x000D_` is a carriage return. */
export function escapeCell(text: string): string {
  const escaped = text.replace(
    UNSAFE,
    (char) => `_x${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`,
  );
  return FORMULA.test(escaped) ? `'${escaped}` : escaped;
}

/** The inverse of `escapeCell`. Only for our own exports: elsewhere `'=' means what?` is a prompt. */
export function unescapeCell(cell: string): string {
  const text = cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
  return text.replace(/_x([0-9A-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}
