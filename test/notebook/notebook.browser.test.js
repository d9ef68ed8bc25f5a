import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { figure, load } from "../../src/index.js";
import { lacksBrowser } from "../browser.js";
import { bardo, folder } from "../helpers.js";
import { eventually, FATES, inChromium, notebookFile, RISK } from "./helpers.js";

const twelveDigits = (value) => Number(value.toPrecision(12));

describe.skipIf(lacksBrowser("the notebook's tests"))("the notebook", () => {
  const visit = inChromium();

  test("does a designer's whole job", async () => {
    const path = await notebookFile(RISK);
    const reader = await visit(path);
    const { page, button } = reader;
    // Two lives at 8 in 10.
    await eventually(reader.tiles).toEqual(["64%", "36%"]);
    await eventually(reader.margin).toEqual(["20%", "80%"]);

    await reader.write(RISK.replace("d10", "d20").replace("end lost", "end lots"));
    await eventually(() => page.locator(".troubles").innerText()).toMatch(/Line 8 There is no fate called lots.*lost/);
    expect(await page.locator(".cm-lintRange-error").allTextContents()).toEqual(["lots"]);
    expect(await reader.tiles()).toEqual([]);
    const opacity = () =>
      page.locator("[data-figure=survival]").evaluate((one) => Number(getComputedStyle(one).opacity));
    await eventually(opacity).toBeLessThan(0.5);
    expect(await button("Download as CSV").isDisabled()).toBe(true);

    await button("Line 8").click();
    await eventually(() => reader.editor.evaluate((one) => one === document.activeElement)).toBe(true);
    await page.keyboard.press("Shift+End");
    await page.keyboard.type("los");
    await page.getByRole("option", { name: "lost" }).click();
    await eventually(reader.tiles).toEqual(["81%", "19%"]);
    expect(await page.locator(".trouble").count()).toBe(0);

    await button("Pin these odds").click();
    const track = await reader.slider("Risk").boundingBox();
    const y = track.y + track.height / 2;
    await page.mouse.move(track.x + 0.2 * track.width, y);
    await page.mouse.down();
    await page.mouse.move(track.x + track.width, y, { steps: 8 });
    await page.mouse.up();
    await eventually(reader.tiles).toEqual(["25%", "75%"]);
    const changes = () => page.locator(".change").allTextContents();
    await eventually(changes).toEqual(["down 56 points from 81%", "up 56 points from 19%"]);
    expect(await reader.csv("survival")).toEqual([
      ["Lives", "Still alive", "Still alive (pinned)"],
      [0, 1, 1],
      [1, 0.5, 0.9],
      [2, 0.25, 0.81],
    ]);

    await button("Goal").click();
    await page.getByRole("textbox", { name: "Goal" }).fill("chance(lost) is 25%");
    await eventually(() => reader.cell("Goal").locator("[data-stale=false] td").allTextContents()).toSatisfy(
      ([risk, chance]) => risk === "5" && chance === "25%, 1 in 4",
    );
    await button("Apply").click();
    await eventually(() => page.getByLabel("Risk: value").inputValue()).toBe("5");
    await eventually(reader.tiles).toEqual(["56.3%", "43.8%"]);

    const svg = await reader.saveFigure("survival", "SVG");
    expect(svg.name).toBe("risk-survival.svg");
    expect(svg.bytes.toString()).toMatch(/^<svg .*xmlns=.*Risky return \(Risk: 5\)/s);
    const png = (await reader.saveFigure("survival", "PNG")).bytes;
    expect([png.subarray(1, 4).toString(), png.readUInt32BE(16)]).toEqual(["PNG", 1440]);
    const rules = await reader.download(() => reader.choose("Save", "The rules"));
    expect([rules.name, rules.bytes.toString()]).toEqual(["risk.rules", RISK.replace("d10", "d20")]);

    const saved = await reader.download(() => reader.choose("Save", "The whole notebook"));
    const { hash } = new URL(await reader.link());
    await page.reload();
    for (const again of [reader, await visit(saved.path), await visit(path, { fragment: hash })]) {
      await eventually(again.tiles).toEqual(["56.3%", "43.8%"]);
      await eventually(() => again.page.locator(".change").first().textContent()).toMatch(
        /^down 24.[78] points from 81%/,
      );
      expect(await again.headings()).toEqual(["Goal", "Survival and fates"]);
    }
    expect(bardo(["notebook", "--out", saved.path]).stderr).toMatch(/is not as Bardo wrote it/);
  });

  test("gives the command line's numbers for the same seed", async () => {
    const dice = { method: "simulate", souls: 100_001, seed: 7 };
    const flags = ["--method", "simulate", "--souls", "100001", "--seed", "7", "--json"];
    const cli = (...words) => JSON.parse(bardo([...words, ...flags]).stdout);
    const question = "distribution(level given alive) after 3";
    const cells = [
      { id: 1, kind: "question", question },
      { id: 2, kind: "sweep", question: "mean(saves) after 2", over: [{ name: "start_level", values: "5..7" }] },
      { id: 3, kind: "story", until: "the_one", seed: 4 },
      { ...FATES, id: 4 },
      { id: 5, kind: "report", part: "records" },
    ];
    const reader = await visit(await notebookFile(load("vats@softball"), { ...dice, cells }));
    const row = (x, { value, low, high }) => [x, value, low, high].map(twelveDigits);
    await reader.settled();

    const [{ distribution }] = cli("ask", "vats@softball", question);
    expect((await reader.csv("question")).slice(1).filter(([, chance]) => chance > 0)).toEqual(
      distribution.map((one) => row(one.value, { ...one, value: one.chance })),
    );
    const swept = cli("sweep", "vats@softball", "mean(saves) after 2", "--over", "start_level=5..7");
    expect((await reader.csv("sweep")).slice(1)).toEqual(swept.map((one) => row(one.settings.start_level, one)));
    for (const id of ["survival", "days_left"]) {
      const { series } = await figure("vats@softball", id, { ...dice, lives: 2 });
      expect((await reader.csv(id)).slice(1)).toEqual(series[0].points.map((point) => row(point.x, point)));
    }
    const story = JSON.parse(bardo(["trace", "vats@softball", "--until", "the_one", "--seed", "4", "--json"]).stdout);
    const events = story.lives.slice(1).flatMap((life) => life.events);
    const told = await reader.cell("Story").locator("td:last-child").allTextContents();
    expect(told).toHaveLength(events.length);
    expect(told.filter((_, at) => events[at].kind === "dice")).toEqual(
      events.filter(({ kind }) => kind === "dice").map(({ text }) => text),
    );
  });

  test("sharpens a simulated answer, and drops it for a new edit", async () => {
    const cells = [{ id: 1, kind: "question", question: "chance(lost) after 100" }];
    const reader = await visit(await notebookFile(RISK, { cells, method: "simulate", souls: 1e9, set: { risk: 0 } }));
    const souls = async () =>
      Number(/([\d,]+) souls, seed/.exec(await reader.cell("Question").innerText())?.[1].replaceAll(",", ""));
    await eventually(souls).toBeGreaterThan(0);
    await eventually(souls).toBeGreaterThan(await souls());
    expect(await reader.page.locator(".status").textContent()).toContain("Sharpening");
    await reader.page.getByText("How the odds are found").click();
    await reader.page.getByLabel("Method").selectOption("auto");
    await eventually(reader.tiles).toEqual(["0%"]);
    await reader.settled();
  });

  test("gives an error for an endless loop, and gets free of rules that would run for hours", async () => {
    const reader = await visit(await notebookFile(RISK));
    await eventually(reader.tiles).toEqual(["64%", "36%"]);
    await reader.write("fate lost\nrebirth:\n  while true: pass\n");
    await eventually(() => reader.page.locator(".troubles").innerText()).toMatch(/Line 3.*100,000/s);

    const slow =
      "state n = 0\nfate lost\nrebirth:\n  repeat 3000:\n    repeat 3000: n = (n + 200d100) mod 1000003\n  if n == 5: end lost\n";
    await reader.write(slow);
    await eventually(() => reader.page.locator(".trouble").count()).toBe(0);
    // Long enough for the work to begin. If it has not, the test is only weaker.
    await reader.page.waitForTimeout(1_500);
    expect(await reader.page.locator(".status").textContent()).toContain("Out of date");
    await reader.button("Pin these odds").click();
    await reader.write(RISK.replace("= 2", "= 5"));
    await eventually(reader.tiles).toEqual(["25%", "75%"]);
  });

  test("has controls that follow the rules", async () => {
    const reader = await visit(await notebookFile(`${RISK}param kin = elf in elf, orc "Kin"\n`));
    const { page } = reader;
    await reader.slider("Risk").fill("5");
    await eventually(reader.tiles).toEqual(["25%", "75%"]);
    await page.getByLabel("A kinder world").check();
    await eventually(reader.tiles).toEqual(["81%", "19%"]);
    await reader.slider("Lives to follow").fill("0");
    await eventually(reader.tiles).toEqual(["90%", "10%"]);
    await reader.button("Reset").click();
    await page.getByLabel("Risk: value").fill("2 +");
    await page.keyboard.press("Enter");
    await page.locator(".troubles .trouble").waitFor();

    await reader.slider("Risk").fill("4");
    await page.getByLabel("Kin", { exact: true }).selectOption("orc");
    await eventually(reader.tiles).toEqual(["60%", "40%"]);
    await reader.button("Keep as a variant").click();
    expect(await reader.rules()).toContain('variant mine "risk = 4, kin = orc":\n  risk = 4\n  kin = orc');
    await eventually(() => page.getByLabel("risk = 4, kin = orc").isChecked()).toBe(true);

    await reader.button("Reset").click();
    await reader.slider("Risk").fill("9");
    await eventually(reader.tiles).toEqual(["10%", "90%"]);
    await reader.write(RISK.replace("= 2", "= 3"));
    await eventually(reader.tiles).toEqual(["70%", "30%"]);
  });

  test("shows lint's findings and each row's chance, rows reached in setting up included", async () => {
    const rules = `table birth:\n  1: 0\n  2-4: 1\nstate luck = birth(d4)\nparam idle = 1\nfate lost\nrebirth:\n  on d4:\n    1: if luck == 0: end lost\n    2-4: pass\n`;
    const reader = await visit(await notebookFile(rules.replace(": if luck", ":\n      if luck")));
    await eventually(reader.margin).toEqual(["25%", "75%", "25%", "6.25%", "75%"]);
    await reader.page.getByLabel("Chance of each row").selectOption("all");
    // 7/16 roll a 1 in two lives, and a quarter of those are unlucky. Only the lucky, or a first 2-4, reach the last row.
    await eventually(reader.margin).toEqual(["25%", "75%", "43.8%", "10.9%", "89.1%"]);
    await reader.page.getByText(/remarks? on these rules/).click();
    await eventually(() => reader.page.locator(".problems").innerText()).toMatch(
      /Line 5 The setting idle is never used/,
    );
    expect(await reader.page.locator(".cm-lintRange-info").allTextContents()).toContain("idle");
  });

  test("builds questions from menus, and adds, moves and removes cells", async () => {
    const reader = await visit(await notebookFile(RISK));
    const { page, button, cell } = reader;
    await eventually(reader.tiles).toEqual(["64%", "36%"]);
    await button("Question").click();
    await page.getByLabel("What to find").selectOption("mean");
    await page.getByLabel("When").selectOption("ever");
    expect(await page.getByRole("textbox", { name: "Question" }).inputValue()).toBe("mean(lives) ever");
    await eventually(() => reader.tiles(cell("Question"))).toEqual(["5"]);
    await page.getByRole("textbox", { name: "Question" }).fill("chance(lsot)");
    await eventually(() => cell("Question").innerText()).toContain("Did you mean lost?");
    expect(await reader.tiles()).toEqual(["64%", "36%"]);
    await page.getByRole("textbox", { name: "Question" }).fill("chance(lost)");
    await page.getByLabel("Chart it life by life").check();
    expect((await reader.csv("question")).slice(1)).toEqual([
      [1, 0.2],
      [2, 0.36],
    ]);

    await button("Note").click();
    await page.getByRole("textbox", { name: "Note" }).fill("Too **harsh**.");
    await eventually(() => cell("Note").locator("strong").innerText()).toBe("harsh");
    await button("Move down", cell("Note")).click();
    await button("Remove", cell("Note")).click();
    expect(await reader.headings()).toEqual(["Question", "Survival and fates"]);
    await button("Remove", cell("Question")).click();
    await button("Put it back").click();
    await button("Put it back").click();
    expect(await reader.headings()).toEqual(["Question", "Note", "Survival and fates"]);
    await eventually(() => cell("Note").locator("strong").innerText()).toBe("harsh");
  });

  test("imports a pasted table, and opens files in any usual encoding", async () => {
    const reader = await visit(await notebookFile(RISK));
    const title = () => reader.page.locator("h1").innerText();
    await reader.import("d6 Wounds\n1-2 Limp\n3-5 Scar\n6 Lost eye\n");
    await eventually(reader.margin).toEqual(["33.3%", "50%", "16.7%"]);
    await reader.button("Go back").click();
    await eventually(reader.rules).toBe(RISK);
    await reader.import("d6 Wounds\n1-2 Limp\n3-6 Scar\n");
    await reader.button("Give its rows sliders").click();
    await reader.page.getByRole("slider").nth(1).press("ArrowRight");
    await eventually(reader.margin).toEqual(["50%", "50%"]);

    const named = (name) => RISK.replace("Risky return", name);
    for (const [name, bytes] of [
      ["Ærø – wide", Buffer.from(`\ufeff${named("Ærø – wide")}`, "utf16le")],
      ["Bare é", Buffer.from(named("Bare é"), "utf16le").swap16()],
      ["Café – old", Buffer.from(named("Caf\xe9 \x96 old"), "latin1")],
    ]) {
      await reader.upload("house.rules", bytes);
      await eventually(title).toBe(name);
    }
    await reader.upload("photo.rules", Buffer.alloc(64));
    await eventually(reader.notice).toContain("photo.rules is not plain text");

    await reader.upload("child.rules", 'extends "../base.rules"\nparam risk = 10');
    await eventually(() => reader.page.locator(".troubles").innerText()).toContain(
      "does not have the file ../base.rules",
    );
    await reader.upload("base.rules", RISK, "A file to extend");
    await eventually(() => reader.tiles(reader.cell("Survival and fates"))).toEqual(["0%", "100%"]);
    await reader.choose("Open", "Clone vats");
    await eventually(title).toBe("Clone vats");
  });

  test("carries a system's bases, variants and settings, but no folder's name", async () => {
    const cwd = folder({
      "base.rules": RISK,
      "house.rules": 'extends "base.rules"\nparam lucky = 0\nvariant grim "Grim":\n  risk = 3 + lucky\n',
    });
    const made = bardo(["notebook", `${join(cwd, "house.rules")}@grim`, "--set", "LUCKY=2", "--lives", "1"], { cwd });
    expect(made.status).toBe(0);
    const reader = await visit(join(cwd, "notebook.html"));
    await eventually(() => reader.tiles(reader.cell("Survival and fates"))).toEqual(["50%", "50%"]);
    expect(await reader.page.getByLabel("Grim").isChecked()).toBe(true);
    expect(await reader.page.locator("#notebook").textContent()).not.toContain("bardo-");
  });
});
