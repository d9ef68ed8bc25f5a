import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { BardoError, fromText, report, writeSite } from "../../src/index.js";
import { decodeLink } from "../../src/notebook/link.js";
import { pageAsHtml } from "../../src/report/html.js";
import { bardo, folder, MAIN, ROOT } from "../helpers.js";
import { randomRules } from "../random/rules.js";
import { AWKWARD, csvIn, documentOf, ODD_LABELS } from "./helpers.js";

const COIN = 'system "Coin"\nfate gone "Gone"\nrebirth:\n  if d2 == 1: end gone\n';
const htmlOf = async (rules, options) => pageAsHtml(await report(fromText(rules), options), { document: documentOf() });
const pageOf = async (rules, options) => documentOf(await htmlOf(rules, options));
const textsOf = (page, selector) => [...page.querySelectorAll(selector)].map(({ textContent }) => textContent);

describe("a report", () => {
  test("leaves out sections with nothing to show", async () => {
    expect(textsOf(await pageOf(COIN), "h2")).toEqual(["Survival", "How souls end", "One soul", "The rules"]);
    expect(textsOf(await pageOf("rebirth: record x = d6"), "h2")).toEqual(["Records", "One soul", "The rules"]);
    expect(textsOf(await pageOf("rebirth: pass"), "h2")).toEqual(["One soul", "The rules"]);
  });

  test("opens with the odds in sentences, and states its souls", async () => {
    const page = await pageOf(COIN, { lives: 3, souls: 5000 });
    expect(textsOf(page, ".facts li")).toEqual([
      "50% of souls are still alive after the first life (1 in 2).",
      "12.5% of souls are still alive after 3 lives (1 in 8).",
      "100% of souls end with “Gone”, sooner or later.",
      "2 lives is how long a soul lasts on average, counting the last.",
    ]);
    expect(page.querySelector("footer").textContent).toContain("5,000 souls");
    expect(csvIn(page, "survival").map((row) => row[1])).toEqual(["Still alive", 1, 1 / 2, 1 / 4, 1 / 8]);
  });

  test("shows each setting and variant, and names a value at which the rules fail", async () => {
    const page = await pageOf(
      `param faces = 2 in 0..5\nparam idle = 1 in 1, 2\nparam pay = 1 in 1, d4\nvariant big "Big":\n  faces = 4
state gold = 0\nfate gone\nrebirth:\n  gold += pay\n  if d(faces) == 1: end gone`,
      { lives: 1 },
    );
    expect(csvIn(page, "faces").slice(1)).toEqual([1, 2, 3, 4, 5].map((n) => [n, expect.closeTo(1 - 1 / n, 11)]));
    expect(page.querySelector("#faces .note").textContent).toContain("the rules fail there: 0.");
    expect(csvIn(page, "pay")).toEqual([
      ["Pay", "Gold"],
      [1, 1],
      ["d4", 2.5],
    ]);
    expect(textsOf(page, "p")).toContain("Not seen to move any chance or mean in 1 life: “Idle”.");
    expect(csvIn(page, "variants").slice(1)).toEqual([
      ["The rules as given", 0.5],
      ["Big", 0.25],
    ]);
  });

  test("says so when the rules fail only after the lives that it shows", async () => {
    const page = await pageOf("state n = 1\nfate gone\nrebirth:\n  n = n x 2\n  if d6 == 1 and n > 0: end gone");
    expect(page.querySelector(".flag").textContent).toMatch(/^The long run could not be worked out Line 4: /);
  });

  test("keeps awkward rules whole, and their labels as text", async () => {
    const page = await pageOf(AWKWARD);
    expect(page.querySelectorAll("script")).toHaveLength(1);
    expect(page.querySelector("h1").textContent).toBe("<script>alert(1)</script> Größe & Co");
    expect(page.querySelector(".flag:not(.plain)").textContent).toContain(ODD_LABELS[3]);
    expect(page.querySelector("pre").textContent).toBe(AWKWARD);
    expect(page.body.textContent).toContain("“Never changes” stays 3 for every soul still alive");
    expect(csvIn(page, "fates")[1][2]).toBe(1e-6);
    expect(textsOf(page, "#marks tbody tr")).toHaveLength(30);
    for (const label of ODD_LABELS) {
      expect(textsOf(page, "#marks td")).toContain(label);
      expect(textsOf(page, "#marks text")).toContain(label);
      expect(csvIn(page, "marks").map(([first]) => first)).toContain(label.replace(/^=/, "'="));
    }
  });

  test("stays under 1 MB however much there is, and says what it left out", async () => {
    const many = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
    const rules = `${many(14, (n) => `state s${n} = 0 "State ${n}"`)}\n${many(20_000, (n) => `# remark ${n} <<<<<<<<<<`)}
${many(300, (n) => `about "${n} ${"<".repeat(999)}"`)}\nrebirth:\n${many(14, (n) => `  s${n} += d4`)}`;
    const html = await htmlOf(rules, { lives: 300, souls: 200, method: "simulate" });
    expect(Buffer.byteLength(html)).toBeLessThan(1e6);
    expect(html).toContain("Left out for length: “State 12”, “State 13”.");
    expect(html).toContain("Left out to keep this page small");
  });
});

describe("bardo report", () => {
  const contents = (path) =>
    Object.fromEntries(readdirSync(path).map((name) => [name, readFileSync(join(path, name), "utf8")]));

  test("writes the same bytes on any number of threads and from any folder", () => {
    const [a, b] = [folder({ "coin.rules": COIN }), folder({ "coin.rules": COIN })];
    for (const [cwd, threads] of [
      [a, "1"],
      [b, "3"],
    ]) {
      const systems = [join(cwd, "coin.rules"), "bushes@campaign", "coin.rules"];
      expect(
        bardo(["report", ...systems, "--out", "site", "--method", "simulate", "--threads", threads], { cwd }).status,
      ).toBe(0);
    }
    expect(Object.keys(contents(join(a, "site")))).toEqual([
      "bushes-campaign.html",
      "coin-2.html",
      "coin.html",
      "index.html",
      "notebook.html",
    ]);
    expect(contents(join(a, "site"))).toEqual(contents(join(b, "site")));
  });

  test("changes nothing when one of its systems fails, and never removes or replaces another's file", () => {
    const cwd = folder({ "coin.rules": COIN, "gap.rules": "rebirth:\n  on d6:\n    1-5: pass\n" });
    const site = join(cwd, "site");
    mkdirSync(site);
    writeFileSync(join(site, "bushes.html"), "mine");
    expect(bardo(["report", "coin.rules", "--out", "site"], { cwd }).status).toBe(0);
    const before = contents(site);
    expect(Object.keys(before)).toEqual(["bushes.html", "index.html", "notebook.html"]);
    for (const [other, message] of [
      ["gap.rules", /gap\.rules:2/],
      ["bushes", /bushes\.html already exists, and is not as Bardo wrote it/],
    ]) {
      const { status, stderr } = bardo(["report", "coin.rules", other, "--out", "site"], { cwd });
      expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
      expect(contents(site)).toEqual(before);
    }
    expect(bardo(["report", "coin.rules", "--out", "gap.rules"], { cwd }).stderr).toMatch(
      /^error: Cannot write gap\.rules/,
    );
  });

  test("links every page to the notebook if there is one", async () => {
    const [site, page] = [folder(), await report(fromText(COIN, "notebook.rules"))];
    await writeSite(site, [page, page], { notebook: "notebook.html" });
    expect(readdirSync(site)).toEqual(["index.html", "notebook-2.html", "notebook-3.html"]);
    for (const html of Object.values(contents(site))) expect(html).toMatch(/<a href="notebook\.html(#v1\.[\w-]+)?">/);
    expect(contents(site)["notebook-2.html"]).toContain('<a href="notebook.html#v1.');
  });

  test("links to the notebook with the souls and the method that it was given", async () => {
    const site = folder();
    await writeSite(site, [await report(fromText(COIN), { souls: 3000, method: "simulate" })]);
    const link = documentOf(contents(site)["index.html"]).querySelector("nav a").getAttribute("href");
    expect(await decodeLink(link)).toMatchObject({ souls: 3000, method: "simulate" });
  });

  test("--watch follows a file and its base, and keeps the last good page", async () => {
    const cwd = folder({ "base.rules": "rebirth: oops", "house.rules": 'extends "base.rules"\n' });
    const child = spawn(process.execPath, [MAIN, "report", "house.rules", "--out", "site", "--watch"], { cwd });
    onTestFinished(() => child.kill());
    let said = "";
    child.stderr.on("data", (chunk) => (said += chunk));
    const hears = async (pattern) => {
      await vi.waitFor(() => expect(said).toMatch(pattern), { timeout: 60_000 });
      said = "";
    };
    const save = (name, text) => {
      writeFileSync(join(cwd, "draft"), text);
      renameSync(join(cwd, "draft"), join(cwd, name));
    };
    const page = () => readFileSync(join(cwd, "site/index.html"), "utf8");

    await hears(/base\.rules:1.*Waiting/s);
    save("base.rules", COIN);
    await hears(/Wrote/);
    const good = page();
    save("house.rules", 'extends "base.rules"\nparam = 3\n');
    await hears(/house\.rules:2.*Waiting/s);
    expect(page()).toBe(good);
    save("house.rules", 'system "Mended"\nextends "base.rules"\n');
    await hears(/Wrote/);
    expect(page()).toContain("<h1>Mended</h1>");
  });
});

test("the manual's library example runs", () => {
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/reports.md"), "utf8"));
  const library = JSON.stringify(pathToFileURL(join(ROOT, "dist/index.js")).href);
  const cwd = folder({ "example.mjs": example.replace('"bardo"', library) });
  execFileSync(process.execPath, ["example.mjs"], { cwd });
  expect(readFileSync(join(cwd, "level.svg"), "utf8")).toContain("Level: the median, by life");
  // Of the 5 in 6 who survive, 1 in 6 lost nothing.
  expect(csvIn(documentOf(readFileSync(join(cwd, "site/index.html"), "utf8")), "lucky")[1]).toEqual([1, 0.2]);
});

test("random rules get a whole report, or an error in their own words", async () => {
  let made = 0;
  const property = fc.asyncProperty(randomRules, fc.constantFrom("auto", "simulate"), async ({ text }, method) => {
    const html = await htmlOf(text, { lives: 3, souls: 500, maxLives: 20, work: 1e5, method, threads: 1 }).catch(
      (error) => {
        if (!(error instanceof BardoError)) throw error;
      },
    );
    if (html === undefined) return;
    made++;
    expect(documentOf(html).querySelector("main").innerHTML).not.toMatch(/\bNaN\b|undefined|Infinity/);
  });
  await fc.assert(property, { seed: 1, numRuns: 40, endOnFailure: true });
  expect(made).toBeGreaterThan(10);
});
