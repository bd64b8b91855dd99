import { Zip, ZipDeflate } from "fflate";

export type WrittenCell = string | number | null;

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
export function writeWorkbook(rows: Iterable<WrittenCell[]>): Uint8Array {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  function addPart(name: string, pieces: Iterable<string>): void {
    const part = new ZipDeflate(name);
    zip.add(part);
    part.push(Buffer.from('<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'));
    for (const piece of pieces) part.push(Buffer.from(piece));
    part.push(new Uint8Array(), true);
  }
  for (const [name, xml] of Object.entries(FIXED_PARTS)) addPart(name, [xml]);
  addPart("xl/worksheets/sheet1.xml", sheetXml(rows));
  zip.end();
  return Buffer.concat(chunks);
}

function* sheetXml(rows: Iterable<WrittenCell[]>): Generator<string> {
  yield `<worksheet ${SPREADSHEET}><sheetData>`;
  let row = 0;
  for (const cells of rows) {
    row++;
    yield `<row r="${row}">${cells.map((cell, column) => cellXml(cell, columnName(column) + row)).join("")}</row>`;
  }
  yield "</sheetData></worksheet>";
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
