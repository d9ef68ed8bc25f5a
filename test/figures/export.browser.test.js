import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import Ajv from "ajv";
import { parse, View } from "vega";
import { compile } from "vega-lite";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { figureAsSvg } from "../../src/figures/plot/svg.js";
import { figureAsVegaLite } from "../../src/figures/vega/spec.js";
import { dice, diceFigure, figure, fromText, writeChart } from "../../src/index.js";
import { lacksBrowser, launch, open } from "../browser.js";
import { bardo, folder, ROOT } from "../helpers.js";
import { AWKWARD, documentOf, labelFaults, ODD_LABELS } from "../report/helpers.js";

const NAMES = ["survival", "fates", "endings", "marks", "debt", "debt-spread", "größe", "haul", "risk", "variants"];
const figures = [];
beforeAll(async () => {
  for (const name of NAMES) figures.push(await figure(fromText(AWKWARD), name));
  const rolled = await figure("bushes", "kept_level", { method: "simulate", souls: 200 });
  figures.push(rolled, { ...rolled, kind: "dots" });
  figures.push({ ...(await figure(["bushes", "vats"], "chance(alive) after 1..15")), isLog: true });
  figures.push(diceFigure(await dice(["4d6kh3", "3d6"]), { atLeast: true }));
});

const lettersIn = (svg) =>
  [...documentOf(svg).querySelectorAll("text")].map(({ textContent }) => textContent.replace(/\s/g, "")).join("");

test("every kind of figure passes Vega-Lite's schema, and both renderers name its axes and series", async () => {
  const schema = createRequire(import.meta.url)("vega-lite/vega-lite-schema.json");
  const isValid = new Ajv({
    strict: false,
    validateFormats: false,
    code: { optimize: false },
    inlineRefs: false,
  }).compile(schema);
  expect(isValid({ data: { values: [] }, mark: "blob" })).toBe(false);
  expect(new Set(figures.map(({ kind }) => kind)).size).toBe(6);
  for (const one of figures) {
    const spec = JSON.parse(JSON.stringify(figureAsVegaLite(one)));
    expect(
      isValid(spec),
      `${one.id}: ${JSON.stringify(isValid.errors?.toSorted((a, b) => b.instancePath.length - a.instancePath.length)[0])}`,
    ).toBe(true);
    const warnings = [];
    const logger = { level: () => logger, warn: (...what) => warnings.push(what), info() {}, debug() {} };
    const svg = await new View(parse(compile(spec, { logger }).spec), { renderer: "none" }).toSVG();
    expect(warnings).toEqual([]);
    const names = [one.title, one.valueLabel, ...(one.series.length > 1 ? one.series.map(({ label }) => label) : [])];
    for (const drawn of [svg, figureAsSvg(one, { document: documentOf(), standsAlone: true })])
      for (const name of names) expect(lettersIn(drawn), one.id).toContain(name.replace(/\s/g, "").slice(0, 30));
  }
});

test.skipIf(lacksBrowser("the test that opens exported charts"))(
  "exported SVG is well formed, with no label clipped or covered",
  async () => {
    const [browser, path] = [await launch(), join(folder(), "chart.svg")];
    onTestFinished(() => browser.close());
    for (const [index, one] of figures.entries()) {
      await writeChart(one, path, { width: index % 2 ? 720 : 360, force: true });
      const byVega = readFileSync(path, "utf8");
      for (const svg of [byVega, figureAsSvg(one, { document: documentOf(), standsAlone: true })]) {
        writeFileSync(path, svg);
        const { page, problems } = await open(browser, path);
        expect(await page.evaluate(() => document.querySelectorAll("parsererror, script").length), one.id).toBe(0);
        expect([...problems, ...(await page.evaluate(labelFaults))], one.id).toEqual([]);
        await page.close();
      }
    }
  },
);

describe("bardo chart", () => {
  const chart = (file, args, env) => {
    const cwd = folder();
    const { status, stderr } = bardo(["chart", ...args, "--out", file], { cwd, env });
    expect(status, stderr).toBe(0);
    return readFileSync(join(cwd, file));
  };

  test("writes a PNG at twice the size, whose text needs none of the machine's fonts", () => {
    const args = ["bushes", "fates", "--width", "600", "--height", "400", "--title"];
    const noFonts = { FONTCONFIG_FILE: join(folder({ "fonts.conf": "<fontconfig/>" }), "fonts.conf") };
    const png = chart("a.png", [...args, "One"], noFonts);
    expect([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(["PNG", 1200, 800]);
    expect(png.equals(chart("a.png", [...args, "One"]))).toBe(true);
    // Were the text dropped, these two would be the same picture.
    expect(png.equals(chart("a.png", [...args, "Two"], noFonts))).toBe(false);
  });

  test("draws an emoji in a PNG, and not the box that stands for a missing letter", () => {
    const noFonts = { FONTCONFIG_FILE: join(folder({ "fonts.conf": "<fontconfig/>" }), "fonts.conf") };
    const [skull, zombie] = ["💀", "🧟"].map((title) =>
      chart("a.png", ["bushes", "zombie", "--title", title], noFonts),
    );
    expect(skull.equals(zombie)).toBe(false);
  });

  test("can put a fragment's picture beside it", () => {
    const cwd = folder();
    expect(bardo(["chart", "bushes", "zombie", "--out", "my odds.html", "--png-file"], { cwd }).status).toBe(0);
    expect(readdirSync(cwd)).toEqual(["my odds.html", "my odds.png"]);
    expect(readFileSync(join(cwd, "my odds.html"), "utf8")).toContain('src="my%20odds.png"');
  });

  test.each([
    ["chart", "bushes", "zombie"],
    ["dice", "2d6"],
    ["sweep", "bushes", "chance(zombie)", "--over", "start_level=0..2"],
    ["compare", "bushes", "bushes@flat_loss"],
    [
      "play",
      join(ROOT, "examples/lucky-saves.rules"),
      "lowest chance(dead) after 3",
      "--against",
      "highest mean(luck) after 3",
    ],
  ])("%s takes the same chart options as the rest", (...args) => {
    const cwd = folder();
    const options = ["--title", "Mine", "--width", "container", "--theme", "dark", "--log", "--out", "a.vl.json"];
    const { status, stderr } = bardo([...args, ...options], { cwd });
    expect(status, stderr).toBe(0);
    const text = readFileSync(join(cwd, "a.vl.json"), "utf8");
    expect(JSON.parse(text)).toMatchObject({ title: { text: "Mine" }, width: "container", background: "#15181d" });
    expect(text).toMatch(/"type": "log"/);
  });

  test("writes a spec with its data inline, for the lives, settings and theme given", () => {
    const spec = JSON.parse(
      chart("a.vl.json", ["bushes", "zombie", "--lives", "2", "--set", "start_level=0", "--theme", "dark"]),
    );
    expect(spec.data.values).toEqual([
      { lives: 0, chance: 0 },
      { lives: 1, chance: expect.closeTo(5 / 6, 9) },
      { lives: 2, chance: expect.closeTo(35 / 36, 9) },
    ]);
    expect(spec.title.subtitle[0]).toBe("Resurrection bushes (Level at the first death: 0)");
    expect(spec.background).toBe("#15181d");
  });

  test("writes a fragment that needs no script, style or inline SVG", () => {
    const title = ODD_LABELS.join(" ");
    const page = documentOf(
      `<html><body>${chart("a.html", ["vats", "alive", "--lives", "1", "--title", title]).toString()}</body></html>`,
    );
    expect(page.querySelector("script, style, svg")).toBe(null);
    expect(page.querySelector("img").getAttribute("src")).toMatch(/^data:image\/png;base64,iVBOR/);
    expect(page.querySelector("img").getAttribute("alt")).toContain("from 100% at 0 to 51% at 1");
    expect(page.querySelector("figcaption").textContent).toContain(title);
    expect([...page.querySelectorAll("td")].map(({ textContent }) => textContent)).toEqual(["0", "100%", "1", "51%"]);
  });

  test.each([
    [["bushes", "zombi", "--out", "a.svg"], "Did you mean `zombie`?"],
    [["bushes", "fates", "--out", "a.gif"], "End it in .svg, .png, .vl.json or .html."],
    [["bushes", "fates", "--out", "a.svg", "--width", "10"], "The width must be a whole number from 320"],
    [["vats", "marks", "--out", "a.svg", "--height", "200"], "needs a height of at least"],
    [[join(ROOT, "examples/notation.rules"), "endings", "--out", "a.svg"], "these rules have no fate"],
    [["bushes", "vats", "fates", "--out", "a.svg"], "`fates` is not one curve"],
    [["bushes", "chance(zombie)", "mean(level)", "--out", "a.svg"], "cannot share one axis"],
    [["bushes", "chance(zombie)", "--at-least", "--out", "a.svg"], "are for a distribution"],
    [["bushes", "level-spread", "--log", "--out", "a.svg"], "cannot have a log scale"],
    [["vats", "days_left", "--out", "a.svg", "--set", "start_level=0"], "no soul records `days_left`"],
  ])("refuses %j and writes nothing", (args, message) => {
    const cwd = folder();
    const { status, stderr } = bardo(["chart", ...args], { cwd });
    expect([status, stderr, readdirSync(cwd)]).toEqual([2, expect.stringContaining(message), []]);
  });
});
