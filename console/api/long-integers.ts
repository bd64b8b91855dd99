// JSON.parse would round a 64-bit id, and saving the form would then change it. So inside the console such an integer
// is a string that starts with U+FDD0, a character that Unicode keeps for a program's own use.

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Prepares JSON for `JSON.parse`. */
export function quoteLongIntegers(json: string): string {
  if (!/[\s:,[-]\d{16}/.test(` ${json}`)) return json;
  return json.replace(STRING_OR_NUMBER, (token) =>
    /^-?[1-9]\d+$/.test(token) && `${Number(token)}` !== token ? `"\ufdd0${token}"` : token,
  );
}

/** Finishes what `JSON.stringify` wrote. */
export function unquoteLongIntegers(json: string): string {
  return json?.replace(/(?<!\\)"\ufdd0(-?\d+)"/g, "$1");
}
