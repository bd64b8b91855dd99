import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { readRecords } from "../../../server/domain/files/case-files/formats/records.ts";
import { LIMITS } from "../../../server/platform/core/limits.ts";
import { lines, read, refusalOf, workbook } from "./files.ts";

const records = (filename: string, content: string | Uint8Array) =>
  readRecords(typeof content === "string" ? Buffer.from(content) : content, filename);

describe("the same table, saved another way", () => {
  const table = [
    ["Question", "Expected Answer", "Topic"],
    ["Who is agent 007, really?", "007", "spies"],
    ['Say "hi"; then\nstop', "Grüße 👋", ""],
    ["answer", "question", "words"],
  ];
  const quote = (cell: string) => `"${cell.replaceAll('"', '""')}"`;
  const save = (rows: string[][], separator = ",") =>
    lines(...rows.map((row) => row.map((cell) => (/[",;\n]/.test(cell) ? quote(cell) : cell)).join(separator)));
  const [header = [], ...body] = table;
  const expected = read("cases.csv", save(table)).cases;

  it("is read correctly to begin with", () => {
    expect(
      expected.map(({ input, expectedOutput, metadata }) => [input, expectedOutput, metadata.topic ?? ""]),
    ).toEqual(body);
  });

  it.each<[string, string | Uint8Array, string?]>([
    ["semicolons", save(table, ";")],
    ["tabs", save(table, "\t")],
    ["tabs, as .tsv", save(table, "\t"), "cases.TSV"],
    ["a space after each comma", save(table, ", ")],
    ["a space after some commas", save(table, ", ").replaceAll(', "', ',"').replace(", 007", ",007")],
    ["a Markdown fence", `\`\`\`csv\n${save(table)}\`\`\`\n`],
    ["a byte-order mark", `\ufeff${save(table)}`],
    ["CRLF", save(table).replaceAll("\n", "\r\n")],
    ["CR", save(table).replaceAll("\n", "\r")],
    ["mixed line ends", save(table).replace("\n", "\r\n")],
    ["every cell quoted", lines(...table.map((row) => row.map(quote).join(";")))],
    ["other case and spacing in headers", save([[" QUESTION ", "expected_answer", " topic"], ...body])],
    ["empty rows", save([[""], header, ["", "", ""], ...body, ["  "]])],
    ["a title row", save([["Smoke tests, spring", "", ""], [""], ...table])],
    ["a title that is also a column's name", save([["Questions"], ["Name:", "Smoke"], ...table], ";")],
    ["Excel's separator line", `sep=;\n${save(table, ";")}`],
    ["a trailing separator", save(table.map((row) => [...row, ""]))],
    ["other column order", save(table.map((row) => row.toReversed()))],
    ["xlsx", workbook({ Cases: table }), "cases.xlsx"],
    [
      "xlsx with a title and a margin",
      workbook({ Cases: [["Tests"], [], ...table.map((row) => [null, ...row])] }),
      "c.xlsx",
    ],
  ])("gives the same cases with %s", (_, content, filename = "cases.csv") => {
    expect(read(filename, content).cases).toEqual(expected);
  });
});

describe("positions", () => {
  it("numbers a table's rows as a spreadsheet does", () => {
    const { records: rows, notes } = records("a.csv", lines("Title", "", "a,b,c", '"x\ny",1,1', "", "z,2,2"));
    expect(rows.map(({ row }) => row)).toEqual([4, 6]);
    expect(notes).toEqual(["The header is row 3. Skipped above it: row 1."]);
  });

  it("numbers lines in JSON Lines and YAML, and items in JSON", () => {
    expect(records("a.jsonl", '{"a":1}\n\n{"a":2}')).toMatchObject({ unit: "line", records: [{ row: 1 }, { row: 3 }] });
    expect(records("a.yml", "# c\ncases:\n  - a: 1\n\n  - a: 2")).toMatchObject({ records: [{ row: 3 }, { row: 5 }] });
    expect(records("a.json", '[{"a":1},{"a":2}]')).toMatchObject({ unit: "item", records: [{ row: 1 }, { row: 2 }] });
  });
});

describe("values", () => {
  it("keeps the spelling of YAML's numbers and words where they may be text", () => {
    const yaml = lines(
      "- a: 007",
      "  b: 1.10",
      "  c: no",
      "  d: 2024-01-02",
      "  e: 5",
      "  f: {zip: 01234, price: 1.50}",
    );
    expect(records("a.yaml", yaml).records[0]?.values).toEqual({
      a: "007",
      b: "1.10",
      c: "no",
      d: "2024-01-02",
      e: 5,
      f: { zip: "01234", price: 1.5 },
    });
  });

  it("follows YAML's anchors and merge keys, however often they are used", () => {
    const yaml = lines("- &base {a: x, b: y}", ...Array(500).fill("- {<<: *base, b: z}"));
    expect(records("a.yaml", yaml).records.at(-1)?.values).toEqual({ a: "x", b: "z" });
  });

  it("reads a workbook's cells as they are shown", () => {
    const number = (v: number, z: string) => ({ t: "n", v, z }) as const;
    const cells = ["007", number(7, "000"), number(0.25, "0%"), number(45293, "m/d/yy"), 123456789012, 0.1 + 0.2, true];
    const { values } = records("a.xlsx", workbook({ S: [[..."abcdefg"], cells] })).records[0] ?? {};
    expect(Object.values(values ?? {})).toEqual(["007", "007", "25%", "2024-01-02", "123456789012", "0.3", "TRUE"]);
  });

  it.each([
    ["characters beyond U+FFFF", '<c t="inlineStr"><is><t>&#128512;&#x20BB7;👍</t></is></c>', "😀𠮷👍"],
    [
      "runs without their phonetic guide",
      '<c t="inlineStr"><is><r><t>東</t></r><r><t>京</t></r><rPh><t>ト</t></rPh></is></c>',
      "東京",
    ],
    ["a formula's result", '<x:c t="str"><x:f>A1</x:f><x:v>a_x000D_\nb</x:v></x:c>', "a\nb"],
    ["a date in ISO 8601", '<c t="d"><v>2024-01-02T00:00:00Z</v></c>', "2024-01-02"],
    ["an id of 16 digits", "<c><v>9007199254740993</v></c>", "9007199254740993"],
  ])("reads %s in a workbook", (_, cell, text) => {
    const bytes = workbook({ S: `<row><c t="str"><v>a</v></c></row><row>${cell}</row>` });
    expect(records("a.xlsx", bytes).records).toEqual([{ row: 2, values: { a: text } }]);
  });

  it("follows a workbook's links, and knows its hidden sheets and its calendar", () => {
    const sheets = '<sheet name="Old" state="hidden" r:id="b"/><sheet name="New" r:id="a"/>';
    const links =
      '<Relationship Id="a" Target="/xl/worksheets/sheet1.xml"/><Relationship Id="b" Target="worksheets/sheet2.xml"/>';
    const bytes = workbook(
      { New: [["a"], [{ t: "n", v: 1, z: "d mmm" }]], Old: [["a"], ["old"]] },
      {
        "xl/workbook.xml": `<workbook><workbookPr date1904="1"/>${sheets}</workbook>`,
        "xl/_rels/workbook.xml.rels": `<Relationships>${links}</Relationships>`,
      },
    );
    expect(records("a.xlsx", bytes).records).toEqual([{ row: 2, values: { a: "1904-01-02" } }]);
  });

  it.each([
    ["a short row", lines("a, b, c", 'x, "y, z"', "1, 2, 3")],
    ["a header without spaces", lines("a,b,c", 'x, "y, z"')],
    ["rows that differ in spacing", lines("a, b, c", 'x,   "y, z", 3', "1,2,3")],
  ])("keeps a quoted cell whole after a space, with %s", (_, content) => {
    expect(records("a.csv", content).records[0]?.values).toMatchObject({ a: "x", b: "y, z" });
  });

  it("passes over a cover sheet", () => {
    const bytes = workbook({
      Cover: [["Title", "Smoke tests"]],
      Cases: [
        ["input", "expected"],
        ["Why?", "So."],
      ],
    });
    expect(read("a.xlsx", bytes).cases).toMatchObject([{ input: "Why?" }]);
  });

  it("reads one sheet and names the others", () => {
    const bytes = workbook({ First: [["a"], ["1"]], Second: [["a"], ["2"]] });
    expect(records("a.xlsx", bytes).notes).toEqual([expect.stringContaining('not "Second"')]);
    expect(readRecords(bytes, "a.xlsx", { sheet: "Second" }).records).toEqual([{ row: 2, values: { a: "2" } }]);
  });
});

describe("a file that cannot be read", () => {
  it.each<[string, string, string | Uint8Array, RegExp]>([
    ["Windows-1252", "a.csv", Buffer.from("a,b\ncafé,x\n", "latin1"), /Save it as UTF-8/],
    ["UTF-16", "a.csv", Buffer.from("\ufeffa,b\nx,y\n", "utf16le"), /Save it as UTF-8/],
    ["an unclosed quote", "a.csv", lines("a,b", "1,2", '"x,y', 'z,"w"'), /^row 3: .*double quote/],
    ["an unquoted comma", "a.csv", lines("a,b", "1,2", "x,y,z"), /^row 3: Has more cells/],
    ["a repeated column", "a.csv", lines("a,a", "1,2"), /Two columns are named "a"/],
    ["only a header", "a.csv", "a,b\n", /no rows below/],
    ["nothing", "a.json", " \n", /empty/],
    ["an unknown extension", "a.xls", "a", /must end in one of/],
    ["a Git LFS pointer", "a.jsonl", "version https://git-lfs.github.com/spec/v1\n", /git lfs pull/],
    ["broken JSON", "a.json", '[\n{"a": 1},\n{"a" 2}]', /^line 3: .*not valid JSON/],
    ["a broken line", "a.jsonl", '{"a":1}\n{"a":', /^line 2: Not valid JSON/],
    ["a list of texts", "a.json", '["x"]', /^item 1: Must be an object/],
    ["broken YAML", "a.yaml", "- a: 1\n- a: b: c\n", /^line 2: Not valid YAML/],
    ["a repeated YAML key", "a.yaml", "- a: 1\n  a: 2\n", /^line 2: The key "a" is given twice/],
    ["a YAML list that holds itself", "a.yaml", "&a [*a]", /names no anchor/],
    ["text named .xlsx", "a.xlsx", "a,b\n1,2\n", /not an xlsx workbook/],
    ["a formula's error", "a.xlsx", workbook({ S: [["a"], [{ t: "e", v: 0x2a }]] }), /^row 2: Cell A2/],
  ])("is refused with the cause: %s", (_, filename, content, message) => {
    expect(refusalOf(() => records(filename, content)).message).toMatch(message);
  });
});

describe("limits", () => {
  const codeOf = (filename: string, content: string | Uint8Array) => refusalOf(() => records(filename, content)).code;

  it("refuses too many bytes and too many records", () => {
    expect(codeOf("a.csv", new Uint8Array(LIMITS.requestBytes + 1))).toBe("TOO_LARGE");
    expect(codeOf("a.csv", `a,b\n${"1,2\n".repeat(LIMITS.casesPerRequest + 1)}`)).toBe("TOO_LARGE");
    expect(codeOf("a.jsonl", "{}\n".repeat(LIMITS.casesPerRequest + 1))).toBe("TOO_LARGE");
  });

  it("refuses YAML whose aliases multiply", () => {
    const levels = Array.from({ length: 30 }, (_, n) => `- &n${n + 1} {a: *n${n}, b: *n${n}}`);
    expect(codeOf("a.yaml", lines("- &n0 {a: x}", ...levels))).toBe("TOO_LARGE");
  });

  it("refuses a workbook by the size that it declares, without unpacking it", () => {
    const zip = Buffer.from(zipSync({ "sheet.xml": new Uint8Array(1) }, { level: 0 }));
    zip.writeUInt32LE(2 ** 30, zip.indexOf("PK\x01\x02") + 24);
    expect(codeOf("a.xlsx", zip)).toBe("TOO_LARGE");
  });

  it("refuses a sheet with too many cells before parsing it", () => {
    // Parsing would stop at the stray "<", with another code.
    const rows = `<row>${"<c><v>1</v></c>".repeat(100)}</row>`.repeat(100);
    expect(codeOf("a.xlsx", workbook({ S: `${rows}< ${"</v>".repeat(3_100_000)}` }))).toBe("TOO_LARGE");
  });

  it("reads a small sheet that claims every row and column", () => {
    const parts = unzipSync(workbook({ S: [["a"], ["1"]] }));
    const path = "xl/worksheets/sheet1.xml";
    parts[path] = strToU8(strFromU8(parts[path] ?? new Uint8Array()).replace('"A1:A2"', '"A1:XFD1048576"'));
    expect(records("a.xlsx", zipSync(parts)).records).toEqual([{ row: 2, values: { a: "1" } }]);
  });
});
