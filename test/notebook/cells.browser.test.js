import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { decodeLink } from "../../src/notebook/link.js";
import { lacksBrowser } from "../browser.js";
import { bardo, folder, ROOT } from "../helpers.js";
import { eventually, FATES, inChromium, notebookFile, RISK } from "./helpers.js";

describe.skipIf(lacksBrowser("the tests of the notebook's cells"))("the notebook", () => {
  const visit = inChromium();

  test("first opens on fates that all matter, and each start works", async () => {
    const cwd = folder();
    bardo(["notebook"], { cwd });
    const reader = await visit(join(cwd, "notebook.html"));
    const shares = async () => (await reader.tiles(reader.cell("Survival and fates"))).map(Number.parseFloat);
    await eventually(shares).toEqual(Array(3).fill(expect.toSatisfy((share) => share > 10)));
    expect(await reader.page.locator(".tip").innerText()).toContain("move “Level at the first death”");
    for (const [start, title] of [
      ["Some dice", /dice/],
      ["A death rule", /My house rule/],
      ["A choice", /hero points/],
      ["A party", /Three heroes/],
    ]) {
      await reader.button(start).click();
      await eventually(() => reader.page.locator("h1").innerText()).toMatch(title);
      await reader.page.locator(".chart").first().waitFor();
      expect(await reader.page.locator(".trouble").count()).toBe(0);
    }
    await reader.button("Paste a table").click();
    await reader.page.getByRole("dialog").locator("textarea").fill("1 Dead\n2-4 Fine");
    await reader.button("Import").click();
    await eventually(reader.margin).toEqual(["25%", "75%"]);
  });

  test("reads a question's menus from the question", async () => {
    const rules = `${RISK}fate freed "Freed"\nstate level = 2 "Level"\n`;
    const cells = [{ id: 1, kind: "question", question: "chance(freed) after 5" }];
    const reader = await visit(await notebookFile(rules, { cells }));
    const question = reader.page.getByRole("textbox", { name: "Question" });
    for (const [typed, changed] of [
      [undefined, "chance(freed) after 6"],
      ["Chance( level<=3 given alive )", "chance(level <= 3 given alive) after 6"],
      ["mean(total(back)) after 2", "mean(total(back)) after 6"],
    ]) {
      if (typed) await question.fill(typed);
      await reader.page.getByLabel("Number of lives").fill("6");
      await reader.page.keyboard.press("Enter");
      expect(await question.inputValue()).toBe(changed);
    }
    await question.fill("chance(lost) after 2 with kind");
    expect(await reader.cell("Question").innerText()).toContain("The menus cannot say this question");
  });

  test("starts a goal on an average with no error", async () => {
    const reader = await visit(await notebookFile(RISK));
    await reader.settled();
    await reader.button("Goal").click();
    await reader.page.getByLabel("What to find").selectOption("mean");
    // Only at a risk of 10 does nobody have a second life.
    await eventually(() => reader.cell("Goal").locator("[data-stale=false] td").first().innerText()).toBe("10");
  });

  test("draws dice, whatever the state of the rules, and a question across variants", async () => {
    const cells = [{ id: 1, kind: "question", question: "chance(lost) after 2", byLife: true }];
    const reader = await visit(await notebookFile(RISK, { cells }));
    expect(await reader.link()).toContain("#v1.");
    await reader.page.getByLabel("Draw it across variants").check();
    await eventually(() => reader.csv("question")).toEqual([
      ["Lives", "The rules as given", "A kinder world"],
      [1, 0.2, 0.1],
      [2, 0.36, 0.19],
    ]);
    await reader.button("Dice").click();
    await reader.write("not rules");
    await reader.page.getByLabel("Rolls").fill("d2; 2d2kh1");
    await eventually(() => reader.cell("Dice").locator("[data-stale=false] h3").allTextContents()).toEqual([
      "d2 and 2d2kh1",
    ]);
    expect((await reader.csv("dice")).slice(1)).toEqual([
      [1, 0.5, 0.25],
      [2, 0.5, 0.75],
    ]);
    expect(await decodeLink(await reader.link())).toMatchObject({
      version: 2,
      cells: [{ rolls: "d2; 2d2kh1" }, { variants: ["kind"] }],
    });
  });

  test("adopts a rule of thumb", async () => {
    const rules = readFileSync(join(ROOT, "examples/hero-points.rules"), "utf8");
    const cells = [{ id: 2, kind: "play", aim: "lowest chance(dead) after 3" }, FATES];
    const reader = await visit(await notebookFile(rules, { cells, lives: 3 }));
    // The example's own two claims.
    await eventually(reader.tiles).toEqual(["53.4%", "46.6%"]);
    await reader.button("Adopt the rules of thumb").click();
    await eventually(reader.tiles).toEqual(["65.3%", "34.7%"]);
    await eventually(() => reader.cell("Best play").innerText()).toContain("Usual play is already the best");
    await reader.editor.press("ControlOrMeta+z");
    await eventually(reader.tiles).toEqual(["53.4%", "46.6%"]);
  });

  test("prints a table under the sliders, to copy or download, and a whole process as one roll", async () => {
    const reader = await visit(await notebookFile(RISK, { cells: [{ id: 1, kind: "table" }] }), {
      permissions: ["clipboard-read", "clipboard-write"],
    });
    const rows = () => reader.cell("Table").locator("[data-stale=false] tbody tr").allInnerTexts();
    await reader.slider("Risk").fill("3");
    await eventually(rows).toEqual(["1-3\tLost\t30%", "4-10\tComes back\t70%"]);
    await reader.button("Copy").click();
    await eventually(() => reader.page.evaluate(() => navigator.clipboard.readText())).toContain(
      "| 1-3 | Lost | 30% |",
    );
    const { bytes } = await reader.download(() => reader.button("Download as Foundry").click());
    expect(JSON.parse(bytes)).toMatchObject({ formula: "1d10", results: [{ range: [1, 3] }, { range: [4, 10] }] });
    await reader.page.getByLabel("Turn the whole process into one roll").check();
    await eventually(rows).toEqual(["1-51\tLost\t51%\t51%", "52-100\tStill alive\t49%\t49%"]);
  });

  test("fits 320 px, with no number broken across lines", async () => {
    const reader = await visit(await notebookFile(RISK.replace("= 2", "= 9"), { lives: 9 }), {
      viewport: { width: 320, height: 640 },
      hasTouch: true,
    });
    await eventually(reader.tiles).toEqual([expect.any(String), expect.stringMatching(/^99\.9999999/)]);
    const spills = (all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.tagName);
    expect(await reader.page.locator("html, header, header nav, main").evaluateAll(spills)).toEqual([]);
    const lines = (all) =>
      all.map((one) => Math.round(one.offsetHeight / Number.parseFloat(getComputedStyle(one).lineHeight)));
    expect(await reader.page.locator(".tiles b").evaluateAll(lines)).toEqual([1, 1]);
  });
});
