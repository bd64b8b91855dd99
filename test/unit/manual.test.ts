import fs from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";

const INDEX = path.join("docs", "README.md");
const PAGES = fs.readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? [path.join("docs", name)] : []));

function proseOf(page: string): string {
  return fs.readFileSync(page, "utf8").replace(/^```.*?^```/gms, "");
}

/** The anchors that GitHub makes of a page's headings. */
function anchorsOf(page: string): string[] {
  const headings = proseOf(page).match(/(?<=^#+ ).+/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function relativeLinksOf(page: string): { file: string; anchor: string | undefined }[] {
  const addresses = proseOf(page).match(/(?<=\]\()(?!\w+:)[^)]+/g) ?? [];
  return addresses.map((address) => {
    const [file, anchor] = address.split("#");
    return { file: file ? path.join(path.dirname(page), file) : page, anchor };
  });
}

it("links only to files and headings that exist", () => {
  const links = ["README.md", ...PAGES].flatMap((page) => relativeLinksOf(page).map((link) => ({ page, ...link })));
  const broken = links.filter(
    ({ file, anchor }) => !fs.existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(links.length).toBeGreaterThan(PAGES.length);
  expect(broken).toEqual([]);
});

it("lists every page in the manual's index", () => {
  const listed = relativeLinksOf(INDEX).map(({ file }) => file);
  expect(PAGES.filter((page) => page !== INDEX && !listed.includes(page))).toEqual([]);
});
