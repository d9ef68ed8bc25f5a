import { execFileSync, execSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import axe from "axe-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { decodeLink } from "../../src/notebook/link.js";
import { lacksBrowser, launch, open, VIEWS } from "../browser.js";
import { bardo, BUNDLED, EXAMPLES, ROOT } from "../helpers.js";
import { AWKWARD, csvIn, documentOf, labelFaults, ODD_LABELS } from "./helpers.js";

const STARTED = ["index", "survival", "zombies", "levels", "ka", "readings", ...BUNDLED].map((name) => `start/${name}`);
const OTHERS = ["awkward", ...EXAMPLES.map((path) => basename(path, ".rules"))].map((name) => `others/${name}`);

let site, said;
const pathOf = (name) => join(site, `${name}.html`);
const read = (name) => documentOf(readFileSync(pathOf(name), "utf8"));

beforeAll(() => {
  site = mkdtempSync(join(tmpdir(), "bardo-"));
  execSync("npx tsc -p tsconfig.scripts.json", { cwd: ROOT });
  const options = { cwd: ROOT, encoding: "utf8", stdio: "pipe" };
  said = execFileSync(process.execPath, ["build/analysis/index.js", join(site, "start")], options);
  writeFileSync(join(site, "awkward.rules"), AWKWARD);
  expect(bardo(["report", join(site, "awkward.rules"), ...EXAMPLES, "--out", join(site, "others")]).status).toBe(0);
}, 300_000);
afterAll(() => rmSync(site, { recursive: true, force: true }));

describe("npm start", () => {
  test("simulates over 100 million rebirths, says so, and links every page", () => {
    const [, count] = /Simulated ([\d,]+) rebirths/.exec(said);
    expect(Number(count.replaceAll(",", ""))).toBeGreaterThan(100e6);
    const index = read("start/index");
    expect(index.querySelector("footer").textContent).toContain(count);
    expect([...index.querySelectorAll("figure")].map(({ id }) => id)).toEqual(["cliff", "long-run", "how-many"]);
    const links = [...index.querySelectorAll(".links a")].map((link) => link.getAttribute("href"));
    expect(new Set([...links, "index.html", "notebook.html"])).toEqual(new Set(readdirSync(join(site, "start"))));
  });

  test("links every report to the notebook, with its own rules", async () => {
    const systemsOf = async (name) => {
      const links = [...read(`start/${name}`).querySelectorAll("nav a[href^='notebook.html#']")];
      return (await Promise.all(links.map((link) => decodeLink(link.getAttribute("href"))))).map(({ rules }) => rules);
    };
    for (const [name, systems] of Object.entries({
      survival: BUNDLED,
      zombies: ["bushes"],
      levels: ["bushes", "vats"],
      ka: ["nephilim"],
      readings: BUNDLED,
      vats: ["vats"],
    }))
      expect(await systemsOf(name)).toEqual(
        systems.map((one) => readFileSync(join(ROOT, `rules/${one}.rules`), "utf8")),
      );
  });

  test("gives the figures that the posts' own tables give", () => {
    // Vats: rows 51 to 99 of a d100 end a soul. Bushes: the post's one in six, and at level 20, a d% under 19 on average.
    const cliff = csvIn(read("start/survival"), "cliff");
    expect(cliff.slice(7, 9).map(([level, , vats]) => [level, vats])).toEqual([
      [6, 1],
      [7, 0.51],
    ]);
    expect(cliff[1][1]).toBeCloseTo(1 / 6, 11);
    expect(cliff[21][1]).toBeCloseTo(0.82, 11);
    expect(read("start/survival").body.textContent).toContain("between levels 6 and 7, where survival falls by 49 ");

    // 60 x 5/6 + 20 x 1/6 zombies.
    expect(read("start/zombies").body.textContent).toContain("should expect 53.3 zombies");

    // Rows 1 to 35 and 100 beat the henchman; 36 to 50 are commoners.
    const levels = read("start/levels");
    expect(csvIn(levels, "henchman").find(([level]) => level === 7)).toEqual([7, 0.36, 0.15, 0.49]);
    const ways = [1, 5, 10, 10, 5, 1];
    for (const [back, chance] of csvIn(levels, "party-size").slice(1))
      expect(chance).toBeCloseTo(ways[back] * 0.51 ** back * 0.49 ** (5 - back), 11);

    // Under `bare`, the first life pays 2, gains 2d4 and loses d6.
    const [head, , first] = csvIn(read("start/ka"), "policy-ka");
    expect(first[head.indexOf("No Ka bought or spent by choice")]).toBe(18 - 2 + 5 - 3.5);

    // Always losing one level leaves no level 1 zombie, where the d6 left one in six.
    const flat = csvIn(read("start/readings"), "bushes").find(([reading]) => reading.includes("Always lose one"));
    expect(flat[2]).toBeCloseTo(-100 / 6, 6);
  });

  test.each(["survival", "zombies", "levels", "ka"])("shows the dice against the exact curves of %s", (name) => {
    const page = read(`start/${name}`);
    let compared = 0;
    for (const { id } of page.querySelectorAll("figure[id]")) {
      const [head, ...rows] = csvIn(page, id);
      head.forEach((title, column) => {
        if (!String(title).endsWith(", simulated")) return;
        for (const row of rows.filter((cells) => cells[column] !== null)) {
          const [exact, rolled, low, high] = row.slice(column - 1);
          // Five standard errors.
          expect(Math.abs(rolled - exact), `${id}: ${title}`).toBeLessThanOrEqual(1.28 * (high - low) + 1e-9);
          compared++;
        }
      });
    }
    expect(compared).toBeGreaterThan(100);
  });
});

test.each([...STARTED, ...OTHERS])("%s is under 1 MB, and each figure has its title, note and numbers", (name) => {
  expect(statSync(pathOf(name)).size).toBeLessThan(1e6);
  const page = read(name);
  expect(page.querySelector("main").innerHTML).not.toMatch(/\bNaN\b|undefined|Infinity|\[object|Left out to keep/);
  for (const figure of page.querySelectorAll("figure[id]")) {
    expect(figure.querySelector("h3").textContent).not.toBe("");
    expect(figure.querySelector(".note").textContent).toMatch(/^Counts .*(Solved exactly|imulated, [\d,]+ souls)/);
    expect(figure.querySelectorAll("tbody tr").length).toBeGreaterThan(0);
    expect(csvIn(page, figure.id).length).toBeGreaterThan(1);
  }
});

describe.skipIf(lacksBrowser("the tests that open reports in a browser"))("in Chromium", () => {
  let browser;
  beforeAll(async () => void (browser = await launch()));
  afterAll(() => browser.close());
  const visit = async (name, options) => {
    const opened = await open(browser, pathOf(name), options);
    onTestFinished(() => opened.page.close());
    return opened;
  };
  const unfold = (page) =>
    page.evaluate(() => document.querySelectorAll("details").forEach((one) => (one.open = true)));
  const paper = (page) => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);

  test.each([...STARTED, ...OTHERS])("%s fits a desktop and a phone, with no errors or requests", async (name) => {
    const { page, problems } = await visit(name);
    await unfold(page);
    for (const view of Object.values(VIEWS)) {
      await page.setViewportSize(view);
      expect(await page.evaluate(labelFaults)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(view.width);
    }
    expect(problems).toEqual([]);
  });

  test("the check on labels sees one that is clipped or covered", async () => {
    const labels = '<text x="5" y="20">one</text><text x="9" y="22">two</text><text x="90" y="40">three</text>';
    writeFileSync(pathOf("bad"), `<figure id="bad"><svg width="100" viewBox="0 0 100 50">${labels}</svg></figure>`);
    const { page } = await visit("bad");
    expect(await page.evaluate(labelFaults)).toEqual(['bad: "two" covers "one"', 'bad: "three" is clipped']);
  });

  // Between them, these pages hold every kind of block and figure.
  test.each([
    ["start/index", "desktop", "light"],
    ["start/readings", "phone", "dark"],
    ["start/zombies", "desktop", "dark"],
    ["start/bushes", "desktop", "light"],
    ["others/new-body", "desktop", "dark"],
    ["others/awkward", "phone", "light"],
  ])("%s has no serious axe finding on a %s, %s", async (name, view, colorScheme) => {
    const { page } = await visit(name, { viewport: VIEWS[view], colorScheme });
    if (name === "others/new-body") await unfold(page);
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  });

  test("hovering reads the numbers out, as text", async () => {
    const { page } = await visit("others/awkward");
    await page.locator("#fates .wide [fill=transparent] rect").first().hover();
    const text = await page.locator(".read-out").innerText();
    // 1/20 of all but one in a million.
    expect(text.split("\n")).toEqual(
      expect.arrayContaining(["Lives: 1", "=SUM(A1): 0.0001%", `${ODD_LABELS[0]}: 5.00%`]),
    );
    await page.locator("h1").hover();
    expect(await page.locator(".read-out").isVisible()).toBe(false);
  });

  test("the theme follows the reader, can be switched, and prints light", async () => {
    const { page } = await visit("start/index", { colorScheme: "dark" });
    const [white, dark] = ["rgb(255, 255, 255)", await paper(page)];
    expect(dark).not.toBe(white);
    await page.getByRole("button").click();
    expect(await paper(page)).toBe(white);
    await page.getByRole("button").click();
    expect(await paper(page)).toBe(dark);
    await page.getByRole("button").click();
    await page.unrouteAll();
    await page.getByRole("link", { name: "Zombie rates" }).click();
    await page.getByRole("heading", { name: "Zombie rates" }).waitFor();
    expect(await paper(page)).toBe(white);
    await page.getByRole("button").click();
    await page.emulateMedia({ media: "print" });
    expect(await paper(page)).toBe(white);
  });

  test.each(["start/vats", "start/survival", "others/awkward"])(
    "%s loses no column of an opened table in print",
    async (name) => {
      // The width of A4 within the margins.
      const { page } = await visit(name, { viewport: { width: 672, height: 900 } });
      await unfold(page);
      await page.emulateMedia({ media: "print" });
      const edges = await page
        .locator("table")
        .evaluateAll((all) => all.map((table) => table.getBoundingClientRect().right));
      expect(Math.max(...edges)).toBeLessThanOrEqual(672);
    },
  );

  test("a table of sentences keeps whole lines on a phone", async () => {
    const { page } = await visit("start/readings", { viewport: VIEWS.phone });
    const widths = await page.locator(".listing td").evaluateAll((all) => all.map((cell) => cell.clientWidth));
    expect(Math.min(...widths)).toBeGreaterThan(300);
  });

  test("a page reads without scripts, and its CSV downloads", async () => {
    const { page } = await visit("start/bushes", { javaScriptEnabled: false, viewport: VIEWS.phone });
    expect(await page.locator("#fates svg:visible").count()).toBe(1);
    expect(await page.getByRole("button").count()).toBe(0);
    await page.locator("#fates summary").click();
    expect(await page.locator("#fates tbody tr").first().innerText()).toBe("1\t83.3%\t16.7%");
    const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#fates a").click()]);
    expect(readFileSync(await download.path(), "utf8")).toContain("\n1,0.833333333333,0.166666666667\n");
  });
});
