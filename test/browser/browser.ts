import fs from "node:fs";
import path from "node:path";
import axe from "axe-core";
import { type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

function findChromium() {
  const onPath = (process.env.PATH ?? "")
    .split(path.delimiter)
    .flatMap((folder) => NAMES.map((name) => path.join(folder, name)));
  const found = process.env.CHROMIUM_PATH ?? onPath.find((file) => fs.existsSync(file));
  if (!found) throw new Error("The browser tests need Chromium. Put it on PATH, or set CHROMIUM_PATH.");
  return found;
}

// Playwright itself turns off background networking, updates and sync.
const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
afterAll(() => browser.close());

/**
 * The console in a new profile, opened by a sign-in link if there is a token. The test fails if the page throws,
 * breaks its content security policy or asks any host but the server and its OpenID `provider` for anything.
 */
export async function openConsole(
  { url, token, provider }: { url: string; token?: string; provider?: string },
  at = "/",
  options: BrowserContextOptions = {},
) {
  const page = await browser.newPage({ baseURL: url, reducedMotion: "reduce", ...options });
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  page.on(
    "request",
    (request) => [url, provider].includes(new URL(request.url()).origin) || faults.push(request.url()),
  );
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(token ? `${at}#token=${token}` : at);
  // A link's token is kept only once the server has accepted it, and leaving the page before that would lose it.
  await page.locator("main").waitFor();
  return page;
}

type Scope = Page | Locator;

export function press(scope: Scope, name: string) {
  return scope
    .getByRole("button", { name, exact: true })
    .or(scope.getByRole("link", { name, exact: true }))
    .click();
}

/** The input with this label, whether or not it is marked as required. */
export function field(scope: Scope, label: string) {
  const name = new RegExp(`^${label.replace(/[()]/g, "\\$&")}( \\*)?$`);
  return scope.getByLabel(name).and(scope.locator("input, textarea"));
}

export async function fill(scope: Scope, values: Record<string, string>) {
  for (const [label, value] of Object.entries(values)) await field(scope, label).fill(value);
}

export async function choose(page: Page, label: string, option: string) {
  await field(page, label).click();
  await page.getByRole("option", { name: option, exact: true }).click();
}

export async function chooseFromMenu(page: Page, of: string, action: string) {
  await press(page, `More actions for ${of}`);
  await page.getByRole("menuitem", { name: action }).click();
}

export function openTab(page: Page, name: string) {
  return page.getByRole("tab", { name }).click();
}

export function row(scope: Scope, text: string) {
  return scope.getByRole("row").filter({ hasText: text }).first();
}

/** One of the headline numbers, with its note. */
export function figure(page: Page, label: string) {
  return page.locator(`dt:text-is("${label}") + dd`);
}

/** Waits until an element's text holds `text`. */
export function shows(element: Locator, text: string | RegExp) {
  return expect.poll(() => element.innerText(), { interval: 100 }).toMatch(text);
}

/** What the server found wrong with a field, as a screen reader gets it. */
export function errorAt(input: Locator) {
  return input.and(input.page().locator("[aria-invalid=true]")).evaluate((element) => {
    const ids = element.getAttribute("aria-describedby")?.split(" ") ?? [];
    return document.getElementById(ids.find((id) => id.endsWith("-error")) ?? "")?.textContent;
  });
}

/** What axe finds serious or critical on the page, once it has loaded. */
export async function seriousFindings(page: Page) {
  await page.waitForFunction(() => document.querySelector("h1") && !document.querySelector("[aria-busy]"));
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`);
}
