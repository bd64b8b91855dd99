import { Zip, ZipDeflate } from "fflate";

export type WrittenCell = string | number | null;

/** Writes a file an item at a time, and keeps none of them. */
export interface Writer<Item> {
  add(item: Item): void;
  end(): void;
}

const SCHEMAS = "http://schemas.openxmlformats.org";
const SPREADSHEET = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const LINKS = `${SCHEMAS}/officeDocument/2006/relationships`;
const MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml";

const link = (type: string, target: string) =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" Type="${LINKS}/${type}" Target="${target}"/></Relationships>`;

const FIXED_PARTS = {
  "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/><Override PartName="/xl/workbook.xml" ContentType="${MEDIA_TYPE}.sheet.main+xml"/><Override PartName="/xl/worksheets/sheet1.xml" ContentType="${MEDIA_TYPE}.worksheet+xml"/></Types>`,
  "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
  "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
  "xl/workbook.xml": `<workbook ${SPREADSHEET} xmlns:r="${LINKS}"><sheets><sheet name="Proofrun" sheetId="1" r:id="rId1"/></sheets></workbook>`,
};

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/**
 * A workbook of one sheet. Each row is compressed as it comes, and text is stored in its cell, so no table of strings
 * grows meanwhile. The text must hold only characters that XML allows.
 */
export function workbookWriter(emit: (bytes: Uint8Array) => void): Writer<WrittenCell[]> {
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    emit(chunk);
  });
  function beginPart(name: string, xml: string): ZipDeflate {
    const part = new ZipDeflate(name);
    zip.add(part);
    part.push(Buffer.from(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n${xml}`));
    return part;
  }
  for (const [name, xml] of Object.entries(FIXED_PARTS)) beginPart(name, xml).push(new Uint8Array(), true);
  const sheet = beginPart("xl/worksheets/sheet1.xml", `<worksheet ${SPREADSHEET}><sheetData>`);
  let row = 0;
  return {
    add(cells) {
      row++;
      const xml = cells.map((cell, column) => cellXml(cell, columnName(column) + row)).join("");
      sheet.push(Buffer.from(`<row r="${row}">${xml}</row>`));
    },
    end() {
      sheet.push(Buffer.from("</sheetData></worksheet>"), true);
      zip.end();
    },
  };
}

function cellXml(cell: WrittenCell, address: string): string {
  if (cell === null) return "";
  if (typeof cell === "number") return `<c r="${address}"><v>${cell}</v></c>`;
  const text = cell.replace(/[&<>]/g, (character) => ENTITIES[character] ?? "");
  return `<c r="${address}" t="inlineStr"><is><t xml:space="preserve">${text}</t></is></c>`;
}

/** A for 0, and AA for 26. */
export function columnName(index: number): string {
  return (index >= 26 ? columnName(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));
}
