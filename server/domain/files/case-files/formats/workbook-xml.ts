import sax from "sax";

export type Attributes = Record<string, string | undefined>;

/** Names come without their namespace's prefix, which differs between the programs that write workbooks. */
export interface XmlListener {
  open?(name: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

const SLICE_BYTES = 1 << 16;

/** Parses a part a slice at a time. It pauses after each, so the caller can take what it has so far, or stop. */
export function* parseXml(bytes: Uint8Array, listener: XmlListener): Generator<void> {
  const parser = sax.parser(true, { position: false });
  parser.onopentag = ({ name, attributes }) => listener.open?.(localName(name), attributes as Attributes);
  parser.ontext = (text) => listener.text?.(text);
  parser.oncdata = parser.ontext;
  parser.onclosetag = (name) => listener.close?.(localName(name));
  parser.onerror = (error) => {
    throw error;
  };
  for (const slice of slicesOf(bytes)) {
    parser.write(slice);
    yield;
  }
  parser.close();
}

export function* slicesOf(bytes: Uint8Array): Generator<string> {
  const utf8 = new TextDecoder();
  for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
    yield utf8.decode(bytes.subarray(start, start + SLICE_BYTES), { stream: true });
  }
}

/** The attributes of each element with this name, or of only those that are `within` another. */
export function elementsOf(bytes: Uint8Array | undefined, name: string, within?: string): Attributes[] {
  const found: Attributes[] = [];
  let isWithin = within === undefined;
  const listener: XmlListener = {
    open(opened, attributes) {
      if (opened === within) isWithin = true;
      else if (opened === name && isWithin) found.push(attributes);
    },
    close(closed) {
      if (closed === within) isWithin = false;
    },
  };
  if (bytes) Array.from(parseXml(bytes, listener));
  return found;
}

/** Hands over each string or cell, named `element`, with the text of its value. Phonetic guides are not shown, so are left out. */
export function valueListener(
  element: string,
  onValue: (text: string, attributes: Attributes) => void,
): Required<XmlListener> {
  let own: Attributes = {};
  let value = "";
  let isValue = false;
  let isPhonetic = false;
  return {
    open(name, attributes) {
      if (name === element) [own, value] = [attributes, ""];
      if (name === "rPh") isPhonetic = true;
      isValue = (name === "v" || name === "t") && !isPhonetic;
    },
    text(text) {
      if (isValue) value += text;
    },
    close(name) {
      isValue = false;
      if (name === "rPh") isPhonetic = false;
      if (name === element) onValue(unescaped(value), own);
    },
  };
}

/** xlsx writes a character that XML cannot hold as `_x000D_`. */
function unescaped(text: string): string {
  return text.replace(/_x([0-9a-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}
