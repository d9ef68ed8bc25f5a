import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import Ajv from "ajv";
import { parse, View } from "vega";
import { compile } from "vega-lite";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { figureAsSvg } from "../../src/figures/plot.js";
import { figureAsVegaLite } from "../../src/figures/vega-lite.js";
import { figure, fromText, writeChart } from "../../src/index.js";
import { lacksBrowser, launch, open } from "../browser.js";
import { bardo, folder } from "../helpers.js";
import { AWKWARD, documentOf, labelFaults, ODD_LABELS } from "../report/helpers.js";

const NAMES = ["survival", "fates", "endings", "marks", "debt", "debt-spread", "größe", "haul", "risk", "variants"];
const figures = [];
beforeAll(async () => {
  for (const name of NAMES) figures.push(await figure(fromText(AWKWARD), name));
  const rolled = await figure("bushes", "kept_level", { method: "simulate", souls: 200 });
  figures.push(rolled, { ...rolled, kind: "dots" });
});

const wordsIn = (svg) => [...documentOf(svg).querySelectorAll("text")].map(({ textContent }) => textContent).toSorted();

test("every kind of figure passes Vega-Lite's schema, and both renderers write the same words", async () => {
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
    expect(isValid(spec), one.id).toBe(true);
    const warnings = [];
    const logger = { level: () => logger, warn: (...what) => warnings.push(what), info() {}, debug() {} };
    const svg = await new View(parse(compile(spec, { logger }).spec), { renderer: "none" }).toSVG();
    expect(warnings).toEqual([]);
    expect(wordsIn(svg)).toEqual(wordsIn(figureAsSvg(one, { document: documentOf(), standsAlone: true })));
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

  test("writes a spec with its data inline, for the lives, settings and theme given", () => {
    const spec = JSON.parse(
      chart("a.vl.json", ["bushes", "zombie", "--lives", "2", "--set", "start_level=0", "--theme", "dark"]),
    );
    const { values } = spec.layer.find(({ mark }) => mark.type === "line").data;
    expect(values.map(({ x, y }) => [x, y])).toEqual([
      [0, 0],
      [1, expect.closeTo(5 / 6, 12)],
      [2, expect.closeTo(35 / 36, 12)],
    ]);
    expect(spec.title.subtitle).toEqual(["Resurrection bushes, with start_level = 0"]);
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
    [["vats", "days_left", "--out", "a.svg", "--set", "start_level=0"], "no soul records `days_left`"],
  ])("refuses %j and writes nothing", (args, message) => {
    const cwd = folder();
    const { status, stderr } = bardo(["chart", ...args], { cwd });
    expect([status, stderr, readdirSync(cwd)]).toEqual([2, expect.stringContaining(message), []]);
  });
});
