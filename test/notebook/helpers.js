import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import Papa from "papaparse";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { fromText, writeNotebook } from "../../src/index.js";
import { launch, VIEWS } from "../browser.js";
import { folder } from "../helpers.js";

/** One roll: a soul is lost on a d10 of `risk` or less. */
export const RISK = `system "Risky return"
param risk = 2 in 0..10 "Risk"
variant kind "A kinder world":
  risk = 1
fate lost "Lost"
rebirth:
  on d10:
    1..risk: end lost
    else: mark back "Comes back"
`;

export const FATES = { id: 1, kind: "report", part: "fates" };

export const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 30 });

/** Writes a notebook of these rules, or of a loaded system. */
export async function notebookFile(rules, options = {}) {
  const path = join(folder(), "notebook.html");
  const system = typeof rules === "string" ? fromText(rules, "risk.rules") : rules;
  await writeNotebook(system, path, { lives: 2, cells: [FATES], ...options });
  return path;
}

/** Gives `visit`, which opens a file as a new reader with no network. Any request or console error fails the test. */
export function inChromium() {
  let browser;
  beforeAll(async () => void (browser = await launch()));
  afterAll(() => browser.close());
  return async function visit(path, { fragment = "", before, ...options } = {}) {
    const context = await browser.newContext({ viewport: VIEWS.desktop, offline: true, ...options });
    context.setDefaultTimeout(60_000);
    const problems = [];
    context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    context.on("weberror", (error) => problems.push(String(error.error())));
    context.on("request", (request) => {
      const url = request.url();
      if (!/^(?:blob|data):/.test(url) && !(url.startsWith("file:") && request.isNavigationRequest()))
        problems.push(url);
    });
    if (before) await context.addInitScript(before);
    onTestFinished(async () => {
      await context.close();
      expect(problems).toEqual([]);
    });
    const reader = new Reader(await context.newPage(), problems);
    await reader.page.goto(pathToFileURL(path).href + fragment);
    return reader;
  };
}

/** Someone at the page. */
export class Reader {
  constructor(page, problems) {
    this.page = page;
    this.problems = problems;
    this.editor = page.getByRole("textbox", { name: /^Rules/ });
  }

  button = (name, within = this.page) => within.getByRole("button", { name, exact: true }).first();
  cell = (name) => this.page.getByRole("article", { name, exact: true });
  slider = (name) => this.page.getByRole("slider", { name, exact: true });
  notice = async () => (await this.page.locator(".notice").allInnerTexts()).join("\n");
  /** From the editor's document, since it draws only the lines in sight. */
  rules = () => this.editor.evaluate((editor) => editor.cmTile.root.view.state.doc.toString());
  margin = () => this.page.locator("[data-stale=false] .cm-chances span").allTextContents();
  headings = () => this.page.locator(".cell > .bar h2").allTextContents();

  /** The large numbers that are up to date. */
  tiles = (within = this.page) => within.locator("[data-stale=false] > .tiles b").allTextContents();

  settled = (within = this.page) => eventually(() => within.locator(".answered").evaluateAll(isSettled)).toBe(true);

  async choose(menu, item) {
    await this.button(menu).click();
    await this.page.locator(".choices").getByRole("button", { name: item }).first().click();
  }

  async write(rules) {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(rules);
  }

  paste = (text, html = "") =>
    this.editor.evaluate(
      (editor, forms) => {
        const clipboardData = new DataTransfer();
        for (const [type, data] of forms) clipboardData.setData(type, data);
        editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
      },
      Object.entries({ "text/plain": text, "text/html": html }),
    );

  /** Pastes a table, and takes up the offer. */
  async import(text, html) {
    await this.paste(text, html);
    await this.button("Import it").click();
  }

  drop = (files) =>
    this.page.evaluate((all) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of all) dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, Object.entries(files));

  /** Another tab of the same browser. */
  async newTab(url = this.page.url()) {
    const tab = new Reader(await this.page.context().newPage(), this.problems);
    await tab.page.goto(url);
    return tab;
  }

  /** The code in the embed dialog, which is open. */
  async embedCode() {
    const box = this.page.getByLabel("Code for your page");
    await eventually(() => box.inputValue()).toMatch(/^<iframe /);
    return box.inputValue();
  }

  async upload(name, content, item = "A file…") {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.choose("Open", item)]);
    await chooser.setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
  }

  async download(act) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), act()]);
    const path = join(folder(), download.suggestedFilename());
    await download.saveAs(path);
    return { path, name: download.suggestedFilename(), bytes: readFileSync(path) };
  }

  saveFigure = (id, format) =>
    this.download(() => this.button(`Download as ${format}`, this.page.locator(`[data-figure="${id}"]`)).click());

  async csv(id) {
    const { bytes } = await this.saveFigure(id, "CSV");
    return Papa.parse(bytes.toString().trim(), { dynamicTyping: true, delimiter: "," }).data;
  }

  async link() {
    await this.choose("Share", "Copy a link");
    const box = this.page.getByRole("textbox", { name: "Link", exact: true });
    await eventually(() => box.inputValue()).toMatch(/#v\d\./);
    const link = await box.inputValue();
    await this.button("Close").click();
    return link;
  }
}

const isSettled = (all) => all.length > 0 && all.every((one) => one.ariaBusy === "false");
