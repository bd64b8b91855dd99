const anyOf = (words: string): string => `(?:${words.replaceAll(".", "\\.").replaceAll(" ", "|")})`;
const endsWith = (word: string, flags = "u"): RegExp => new RegExp(`(?<![\\p{L}\\p{N}'’°])${word}\\. $`, flags);

const TITLES = anyOf(
  "Mr Mrs Ms Dr Dra Prof St Mt Rev Gen Gov Sen Rep Capt Col Lt Sgt Hr Hrn Fr Sr Sra Srta Mme Mlle Sig Dott",
);
const CONNECTIVES = anyOf(
  "vs e.g i.e cf approx incl excl esp bzw ca vgl ggf evtl inkl exkl zzgl bspw sog gem d.h u.a z.b p.ex p.ej bijv o.a " +
    "t.ex f.eks np tzw ул им т.е см",
);
const NUMBERED = anyOf(
  "no nos nr núm art abs sec sect ch chap kap fig abb tab vol bd p pp pág s para ref ext tel apt ste rm dept ver " +
    "str est min max rs jan feb mar apr jun jul aug sep sept oct okt nov dec dez стр",
);
const GERMAN_MONTHS = anyOf(
  "Januar Jänner Februar März April Mai Juni Juli August September Oktober November Dezember " +
    "Jan Feb Mär Apr Jun Jul Aug Sep Sept Okt Nov Dez",
);
const GERMAN_ARTICLES = anyOf("am im vom zum zur beim der die das den dem des jeden jedem");
const ANYTHING = /^/;

/**
 * The segmenter already goes on before a word in lower case. These are the full stops that it takes for an end
 * although a capital or a number continues the sentence: how the text before ends, and how the text after starts.
 */
const FALSE_ENDS: [before: RegExp, after: RegExp][] = [
  [endsWith(`(?:\\p{Lu}|${TITLES})`), ANYTHING],
  [endsWith(CONNECTIVES, "iu"), ANYTHING],
  // "No. 5" goes on, and "No. We are closed." does not.
  [endsWith(NUMBERED, "iu"), /^[\d$€£§#+]/],
  // "z. B.", "d. h." and "p. ex.".
  [endsWith("\\p{Ll}"), /^\p{L}\./u],
  [endsWith("(?:[dzu]\\. [ha]|p\\. e[xj])"), ANYTHING],
  [endsWith("[ap]\\.m"), /^(?:\p{Lu}{2,4}|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)\b|^\(/u],
  [endsWith(anyOf("Inc Ltd Corp Co Jr etc al")), /^\(/],
  // Ordinals, in the one widespread language that writes them with a full stop and its nouns with a capital.
  [endsWith("\\d{1,2}"), new RegExp(`^(?:${GERMAN_MONTHS}(?!\\p{L})|\\d{1,2}\\. |\\d{4}\\b)`, "u")],
  [endsWith(`(?<!\\bI )${GERMAN_ARTICLES} \\d{1,3}`, "iu"), ANYTHING],
];

/** Whether the full stop between two pieces of text belongs to an abbreviation or an ordinal. */
export function isFalseEnd(before: string, after: string): boolean {
  return before.endsWith(". ") && FALSE_ENDS.some(([end, start]) => start.test(after) && end.test(before));
}
