import { isFalseEnd } from "./abbreviations.ts";

// A fixed locale, so that every machine splits alike and shares cached verdicts. The rules cover all scripts.
const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });

/** The segmenter takes time in the square of its input's length, so it is given this much at a time. */
const WINDOW = 4000;

/** As in Markdown, a fence that is never closed runs to the end. */
const FENCED_CODE = /^ {0,3}(```|~~~)[^`\r\n]*\r?\n[\s\S]*?(?:^ {0,3}\1[`~]*[ \t]*$|(?![\s\S]))/gm;
/** A line, and then the line breaks after it. */
const LINE = /([^\n\r\u0085\u2028\u2029]*)([\n\r\u0085\u2028\u2029]*)/g;
const HAS_INNER_END = /[\p{Sentence_Terminal}\u2024]./u;
const HAS_CONTENT = /[\p{L}\p{N}\p{Extended_Pictographic}]/u;
const LIST_MARKER = /^[\s#*>-]*\d{1,3}\.\** +$/;

/**
 * Splits text into sentences, in any script. Each is a trimmed slice of `text`, and together they hold all of it but
 * white space. A line break ends a sentence, and a fenced block of code counts as one.
 */
export function splitSentences(text: string): string[] {
  const sentences: string[] = [];
  let unfinished = "";
  const all = [...pieces(text)];
  for (const [index, piece] of all.entries()) {
    const hasContent = HAS_CONTENT.test(piece);
    if (!hasContent && !unfinished && sentences.length > 0) {
      sentences[sentences.length - 1] += piece;
    } else if (!hasContent || LIST_MARKER.test(piece) || isFalseEnd(piece, all[index + 1] ?? "")) {
      unfinished += piece;
    } else {
      sentences.push(unfinished + piece);
      unfinished = "";
    }
  }
  return [...sentences, unfinished].map((sentence) => sentence.trim()).filter(Boolean);
}

/** Consecutive slices that add up to `text`. */
function* pieces(text: string): Generator<string> {
  let start = 0;
  for (const { 0: code, index } of text.matchAll(FENCED_CODE)) {
    yield* lines(text.slice(start, index));
    yield code;
    start = index + code.length;
  }
  yield* lines(text.slice(start));
}

/** The segmenter takes microseconds for each piece, so it is spared the blank lines and those that it would not split. */
function* lines(prose: string): Generator<string> {
  for (const [whole, line = "", breaks = ""] of prose.matchAll(LINE)) {
    if (line.length < WINDOW && !HAS_INNER_END.test(line)) {
      yield whole;
    } else {
      yield* segments(line + breaks.slice(0, 1));
      yield breaks.slice(1);
    }
  }
}

function* segments(prose: string): Generator<string> {
  for (let start = 0; start < prose.length; ) {
    const splitsPair = (prose.codePointAt(start + WINDOW - 1) ?? 0) > 0xffff;
    const end = start + WINDOW + (splitsPair ? 1 : 0);
    const found = Array.from(segmenter.segment(prose.slice(start, end)), ({ segment }) => segment);
    // The window's edge may have cut the last sentence short, so the next window starts with it.
    if (end < prose.length && found.length > 1) found.pop();
    for (const segment of found) {
      yield segment;
      start += segment.length;
    }
  }
}
