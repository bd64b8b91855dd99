const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", "\\": "\\", "'": "'", '"': '"' };

/**
 * Reads a list of strings as Python or NumPy prints one, which is how pandas saves a list in a cell. NumPy puts no
 * commas between items, so a Python parser would join them into one. Null when the text is anything else.
 */
export function parsePythonList(text: string): string[] | null {
  const body = /^\[(.*)\]$/s.exec(text.trim())?.[1]?.trim();
  if (body === undefined) return null;
  const item = /(?:'([^'\\]*(?:\\.[^'\\]*)*)'|"([^"\\]*(?:\\.[^"\\]*)*)")(?:\s*,\s*|\s+|$)/sy;
  const items: string[] = [];
  while (item.lastIndex < body.length) {
    const match = item.exec(body);
    if (!match) return null;
    items.push(
      (match[1] ?? match[2] ?? "").replace(/\\(x[\da-f]{2}|u[\da-f]{4}|U00(?:0[\da-f]|10)[\da-f]{4}|.)/gs, decode),
    );
  }
  return items;
}

function decode(whole: string, code: string): string {
  return code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? whole);
}
