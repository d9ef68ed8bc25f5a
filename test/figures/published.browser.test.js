import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { figure, writeChart } from "../../src/index.js";
import { lacksBrowser, launch, open } from "../browser.js";
import { folder, ROOT } from "../helpers.js";
import { labelFaults } from "../report/helpers.js";

describe.skipIf(lacksBrowser("the tests of charts in a blog's page"))("in a blog's page", () => {
  let browser;
  beforeAll(async () => void (browser = await launch()));
  afterAll(() => browser.close());

  async function blog(html, width) {
    const path = join(
      folder({
        "blog.html": `<!doctype html><body style="margin:0;font:16px/1.5 'DejaVu Sans'"><main style="width:${width}px">${html}</main>`,
      }),
      "blog.html",
    );
    const { page, problems } = await open(browser, path);
    onTestFinished(() => page.close());
    return { page, problems };
  }

  async function written(what, name, options) {
    const path = join(folder(), name);
    await writeChart(what, path, options);
    return readFileSync(path, "utf8");
  }

  test("a fragment fits a column of 660 or 360 pixels, with its styles or without", async () => {
    const figures = [
      await figure("vats", "fates", { method: "simulate", souls: 5000 }),
      await figure("vats", "saves-spread"),
      await figure("vats", "marks"),
      await figure(["bushes", "vats"], "chance(alive) after 1..20"),
    ];
    for (const one of figures) {
      const html = await written(one, "a.html");
      expect(html).not.toMatch(/\de-\d+%/);
      for (const markup of [html, html.replace(/ style="[^"]*"/g, "")]) {
        const { page } = await blog(markup, 660);
        for (const width of [660, 360]) {
          const edges = await page.evaluate((pixels) => {
            document.querySelector("main").style.width = `${pixels}px`;
            return [...document.querySelectorAll("main *")].map((part) => part.getBoundingClientRect().right);
          }, width);
          expect(Math.max(...edges), `${one.id} at ${width}`).toBeLessThanOrEqual(width);
        }
      }
    }
  });

  test("a spec is small, and follows an edit to its data or its width", async () => {
    const stdin = { contents: 'import embed from "vega-embed"; window.embed = embed;', resolveDir: ROOT };
    const [script] = buildSync({ stdin, bundle: true, write: false }).outputFiles;
    const both = await figure(["bushes", "bushes@campaign"], "chance(zombie) after 1..15");
    const text = await written(both, "a.vl.json");
    expect(Buffer.byteLength(text)).toBeLessThan(12_000);

    async function drawn(spec, width = 1200) {
      const { page, problems } = await blog('<div id="chart" style="display:block;width:100%"></div>', width);
      await page.addScriptTag({ content: script.text });
      await page.evaluate(
        (own) => window.embed("#chart", own, { renderer: "svg", actions: false }).then(() => {}),
        spec,
      );
      expect([...problems, ...(await page.evaluate(labelFaults))]).toEqual([]);
      const dots = await page
        .locator("g.mark-symbol.role-mark path")
        .evaluateAll((all) => all.map((dot) => dot.getBoundingClientRect().toJSON()));
      return {
        page,
        dots,
        width: (await page.locator("svg").boundingBox()).width,
        words: await page.locator("text").allTextContents(),
      };
    }

    const spec = JSON.parse(text);
    expect(spec.data.values[0]).toEqual({ rules: "The rules as given", lives: 1, chance: expect.closeTo(1 / 6, 9) });
    const given = await drawn(spec);
    expect(given.words).toEqual(expect.arrayContaining(["The rules as given", "100%", "Lives"]));
    await given.page.mouse.move(given.dots[0].x + given.dots[0].width / 2, given.dots[0].y + given.dots[0].height / 2);
    await expect.poll(() => given.page.locator("#vg-tooltip-element").innerText()).toContain("16.7%");

    const edited = await drawn({
      ...spec,
      data: { values: spec.data.values.with(14, { ...spec.data.values[14], chance: 0.125 }) },
    });
    expect(edited.words).toContain("12.5%");
    expect(edited.dots[14].y).toBeGreaterThan(edited.dots[0].y);

    for (const width of [250, 900]) {
      const { dots } = await drawn({ ...spec, width });
      expect(Math.abs(dots[14].x - dots[0].x - width)).toBeLessThan(15);
    }
    const fluid = JSON.parse(await written(both, "b.vl.json", { width: "container" }));
    for (const column of [360, 660])
      for (const own of [fluid, { ...spec, width: "container" }]) {
        const { dots, width } = await drawn(own, column);
        expect(width).toBe(column);
        expect(dots[14].x - dots[0].x).toBeGreaterThan(column / 2);
      }
  });
});
