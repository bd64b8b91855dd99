import { posix } from "node:path";
import { unzipSync } from "fflate";
import { LIMITS } from "../../../../platform/core/limits.ts";
import { invalidFile, mebibytes, tooLarge } from "./problems.ts";
import { elementsOf, parseXml, valueListener } from "./workbook-xml.ts";

export interface Sheet {
  name: string;
  hidden: boolean;
  xml: Uint8Array;
}

/** A workbook's sheets, not yet parsed, and what their cells refer to. */
export interface Workbook {
  sheets: Sheet[];
  strings: string[];
  /** By style: a number format's pattern, or the number of a built-in one. */
  formats: (string | number)[];
  date1904: boolean;
}

/** Markup makes a sheet about twice as large as its text. */
const MAX_UNPACKED_BYTES = 2 * LIMITS.requestBytes;

type Parts = Map<string, Uint8Array>;

export function openWorkbook(bytes: Uint8Array): Workbook {
  const parts = unpack(bytes);
  if (parts.has("content.xml")) throw invalidFile("The file is an OpenDocument spreadsheet. Save it as xlsx or CSV.");
  const path = linksOf(parts, "").find(({ type }) => type === "officeDocument")?.path ?? "xl/workbook.xml";
  const book = parts.get(path);
  if (!book) throw new Error("It has no workbook part.");
  const links = linksOf(parts, path);
  const partOf = (type: string) =>
    parts.get(links.find((link) => link.type === type)?.path ?? `xl/${type.toLowerCase()}.xml`);

  const pathsById = new Map(links.map((link) => [link.id, link.path]));
  const sheets = elementsOf(book, "sheet").flatMap((sheet, index): Sheet[] => {
    const id = Object.entries(sheet).find(([name]) => name.endsWith(":id"))?.[1];
    const xml = parts.get(pathsById.get(id) ?? `xl/worksheets/sheet${index + 1}.xml`);
    return xml ? [{ name: sheet.name ?? "", hidden: /hidden/i.test(sheet.state ?? ""), xml }] : [];
  });
  return {
    sheets,
    strings: stringsIn(partOf("sharedStrings")),
    formats: formatsIn(partOf("styles")),
    date1904: /^(?:1|true)$/.test(elementsOf(book, "workbookPr")[0]?.date1904 ?? ""),
  };
}

/** By name in lower case, since letter case does not count in a workbook's links. */
function unpack(bytes: Uint8Array): Parts {
  let unpacked = 0;
  // fflate keeps each part to the size that it declares, so the limit can be checked before any is unpacked.
  const parts = unzipSync(bytes, {
    filter({ name, originalSize, size }) {
      if (!/\.(xml|rels)$/.test(name)) return false;
      unpacked += Math.max(originalSize, size);
      if (unpacked > MAX_UNPACKED_BYTES)
        throw tooLarge(`The workbook unpacks to more than ${mebibytes(MAX_UNPACKED_BYTES)}`);
      return true;
    },
  });
  return new Map(Object.entries(parts).map(([name, part]) => [name.replaceAll("\\", "/").toLowerCase(), part]));
}

/** The parts that the one at `path` refers to. */
function linksOf(parts: Parts, path: string): { id: string | undefined; type: string; path: string }[] {
  const folder = posix.dirname(path);
  const xml = parts.get(posix.join(folder, "_rels", `${posix.basename(path)}.rels`));
  return elementsOf(xml, "Relationship").map(({ Id, Type = "", Target = "" }) => ({
    id: Id,
    type: posix.basename(Type),
    path: posix.resolve("/", folder, Target).slice(1).toLowerCase(),
  }));
}

function stringsIn(xml: Uint8Array | undefined): string[] {
  const strings: string[] = [];
  if (xml)
    Array.from(
      parseXml(
        xml,
        valueListener("si", (text) => strings.push(text)),
      ),
    );
  return strings;
}

function formatsIn(xml: Uint8Array | undefined): (string | number)[] {
  const custom = new Map(
    elementsOf(xml, "numFmt", "numFmts").map(({ numFmtId, formatCode }) => [numFmtId, formatCode]),
  );
  return elementsOf(xml, "xf", "cellXfs").map(({ numFmtId = "0" }) => custom.get(numFmtId) ?? Number(numFmtId));
}
