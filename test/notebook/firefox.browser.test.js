import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { ask, fromText } from "../../src/index.js";
import { lacksBrowser, launchFirefox } from "../browser.js";
import { ROOT } from "../helpers.js";
import { eventually, FATES, notebookFile, RISK } from "./helpers.js";

test.skipIf(lacksBrowser("the notebook's test in Firefox", "Firefox"))(
  "in Firefox, the notebook solves, simulates, keeps work and opens a link",
  async () => {
    const browser = await launchFirefox();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    const texts = (selector) => () => page.$$eval(selector, (all) => all.map((one) => one.textContent));
    const tiles = texts("[data-stale=false] > .tiles b");
    const { href } = pathToFileURL(await notebookFile(RISK, { souls: 50_000, cells: [FATES] }));
    await page.goto(href);
    await eventually(tiles).toEqual(["64%", "36%"]);
    await eventually(texts(".cm-chances span")).toEqual(["20%", "80%"]);
    await page.focus("[type=range][aria-label=Risk]");
    await page.keyboard.press("ArrowRight");
    await eventually(tiles).toEqual(["49%", "51%"]);
    await page.click(".cm-line:last-child");
    await page.keyboard.type("# mine");
    await eventually(() => page.evaluate(() => Object.values(localStorage).join())).toContain("# mine");
    await page.reload();
    await eventually(texts(".cm-line:last-child")).toEqual(["# mine"]);

    await page.select("[aria-label=Method]", "simulate");
    const options = { set: { risk: 3 }, method: "simulate", souls: 50_000 };
    const [{ value }] = await ask(fromText(RISK), "chance(lost) after 2", options);
    await eventually(async () => (await texts(".answered > div > .note")()).join()).toContain("50,000");
    await eventually(async () => (await tiles())[1]).toBe(`${(100 * value).toFixed(1)}%`);
    await eventually(texts(".chart")).toHaveLength(2);

    await page.goto("about:blank");
    await page.goto(href + readFileSync(join(ROOT, "test/stored/link-1.txt"), "utf8").trim());
    await eventually(tiles).toEqual(["34.3%", "65.7%", "3.333"]);
    // stdlib tries `eval` once in each worker, to look for generators. The policy stops it, and Firefox says so.
    expect(problems.filter((text) => !text.includes("blocked a JavaScript eval"))).toEqual([]);
  },
);
