export interface SourceDocument {
  name: string;
  text: string;
}

/** As much of a document as the model is shown at once. */
export interface Section {
  document: string;
  /** The line of the document on which it starts. */
  line: number;
  text: string;
}

export interface Quotation {
  document: string;
  line: number;
  /** In the document's own spelling, whatever the model made of it. */
  quote: string;
}

const SECTION_LENGTH = 8000;
/** A word or two can be found anywhere, and would prove nothing. */
const SHORTEST_QUOTE = 15;

/** Cuts a document before a heading if it can, or else between paragraphs, lines or words. */
export function sectionsOf({ name, text }: SourceDocument): Section[] {
  const sections: Section[] = [];
  let rest = text.replace(/\r\n?/g, "\n");
  for (let line = 1; rest.trim(); ) {
    const head = rest.slice(0, SECTION_LENGTH);
    const cuts = head === rest ? [] : ["\n#", "\n\n", "\n", " "].map((mark) => head.lastIndexOf(mark) + 1);
    const taken = head.slice(
      0,
      cuts.find((at) => at > SECTION_LENGTH / 2),
    );
    if (taken.trim()) sections.push({ document: name, line, text: taken.toWellFormed() });
    line += linesIn(taken);
    rest = rest.slice(taken.length);
  }
  return sections;
}

/** Finds a quotation in its section. Spacing, Markdown's emphasis and the shape of quotation marks may differ. */
export function findQuote(quote: string, section: Section): Quotation | null {
  const wanted = folded(quote).text;
  const { text, places } = folded(section.text);
  const at = wanted.length < SHORTEST_QUOTE ? -1 : text.indexOf(wanted);
  if (at < 0) return null;
  const [start = 0, last = 0] = [places[at], places[at + wanted.length - 1]];
  const line = section.line + linesIn(section.text.slice(0, start));
  return { document: section.document, line, quote: section.text.slice(start, last + 1) };
}

/** The characters that count, and where each stood. */
function folded(text: string): { text: string; places: number[] } {
  const kept = [...text.replace(/[‘’“”"]/g, "'").matchAll(/[^\s*_`]/g)];
  return { text: kept.map(([character]) => character).join(""), places: kept.map(({ index }) => index) };
}

function linesIn(text: string): number {
  return text.split("\n").length - 1;
}
