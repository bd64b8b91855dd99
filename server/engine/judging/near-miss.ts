/** A name of this length can be two slips away from the one that was meant. A shorter one can be one away. */
const LONG_NAME = 10;

/** The name that was probably meant: the same but for letter case, separators, a namespace, or a slip or two. */
export function nearMiss(written: string, names: string[]): string | undefined {
  const wanted = letters(written);
  const slips = wanted.length >= LONG_NAME ? 2 : 1;
  const isSame = (name: string) =>
    letters(unqualified(name)) === wanted || letters(name) === letters(unqualified(written));
  const isClose = (name: string) =>
    [name, unqualified(name)].some((spelling) => isWithin(slips, [...letters(spelling)], [...wanted]));
  return names.find(isSame) ?? names.find(isClose);
}

function letters(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** Frameworks put a server's or a plugin's name in front, as in `shop__refund` and `shop.refund`. */
function unqualified(name: string): string {
  return name.split(/__|[./:]/).at(-1) ?? name;
}

/** A slip adds, drops or changes a letter, or swaps two neighbours. */
function isWithin(slips: number, a: string[], b: string[]): boolean {
  if (Math.abs(a.length - b.length) > slips) return false;
  const at = a.findIndex((letter, index) => letter !== b[index]);
  if (at === -1) return true;
  if (slips === 0) return false;
  const skipping = (ofA: number, ofB: number) => isWithin(slips - 1, a.slice(at + ofA), b.slice(at + ofB));
  const isSwap = a[at] === b[at + 1] && a[at + 1] === b[at];
  return skipping(1, 0) || skipping(0, 1) || skipping(1, 1) || (isSwap && skipping(2, 2));
}
