import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { decodeLink } from "../../src/notebook/link.js";
import { lacksBrowser } from "../browser.js";
import { eventually, FATES, inChromium, notebookFile, RISK } from "./helpers.js";

const RULES = `system "A hard return"
param start = 3 in 0..9 "Level at the first death"
param cost = 1 in 0..2 "Levels lost"
variant grim "Grim":
  cost = 2
state level = start "Level"
fate lost "Lost for good"
fate freed "Freed"
rebirth:
  choose pray usually false "Prays"
  on d6:
    1:
      if not pray: end freed
    2-4:
      mark weaker "Comes back weaker"
      level -= cost
    5-6: level -= 1
  if level < 1: end lost
  record days = d4 "Days away"
`;

const CELLS = [
  ...["fates", "endings", "states", "marks", "records", "settings", "variants", "glance"].map((part) => ({
    kind: "report",
    part,
  })),
  { kind: "question", question: "mean(level given alive) after 2" },
  { kind: "sweep", question: "chance(lost) after 2", over: [{ name: "cost" }] },
  { kind: "story" },
  { kind: "note", text: "A note that is long enough to wrap on a phone, and not in a blog's column." },
  { kind: "dice", rolls: "2d6; d12" },
  { kind: "play", aim: "lowest chance(freed) after 2" },
  { kind: "table" },
].map((cell, at) => ({ id: at + 1, ...cell }));

const linkIn = (code) => /src="([^"]+)"/.exec(code)[1];

/** Runs in a frame: how far its content reaches past the frame's foot, how much of the frame is empty, and how small it is drawn. */
function fitOf(embed) {
  const { top, bottom, height } = embed.getBoundingClientRect();
  const spill = Math.max(-top, bottom - innerHeight, embed.scrollWidth - embed.clientWidth);
  return { spill: Math.max(0, Math.floor(spill)), empty: innerHeight - height, scale: height / embed.offsetHeight };
}

describe.skipIf(lacksBrowser("the tests of embeds"))("an embed", () => {
  const visit = inChromium();
  const post = async (reader, path, body) => {
    const file = join(dirname(path), "post.html");
    writeFileSync(file, `<!doctype html><title>A post</title>${body}`);
    return reader.newTab(pathToFileURL(file).href);
  };

  test("holds nothing that is not ticked, and its dialog remembers, and wants a whole address", async () => {
    const cells = [
      { id: 2, kind: "note", text: "The butler did it" },
      FATES,
      { id: 3, kind: "question", question: "chance(back)" },
    ];
    const reader = await visit(await notebookFile(RISK, { cells }));
    const { page } = reader;
    await reader.settled();
    await reader.button("Pin these odds").click();
    await reader.choose("Share", "Embed in a page");
    expect(await page.getByRole("dialog").innerText()).toContain("Readers can read the whole of the rules");
    const note = page.getByRole("checkbox", { name: "The butler" });
    await note.check();
    expect((await decodeLink(linkIn(await reader.embedCode()))).cells).toEqual(cells.slice(0, 2));
    await note.uncheck();
    const embedded = await decodeLink(linkIn(await reader.embedCode()));
    expect([embedded.cells, embedded.pinned]).toEqual([[FATES], undefined]);
    const saved = await reader.download(() => reader.button("Or save it as a page of its own").click());
    expect(saved.bytes.toString()).not.toContain("butler");

    await page.getByRole("checkbox", { name: "Variant: A kinder world" }).check();
    await page.getByLabel("Address of the notebook page").fill("example.org/odds.html");
    expect(await page.getByRole("dialog").getByRole("alert").innerText()).toContain("whole address");
    expect(await page.getByLabel("Code for your page").inputValue()).toBe("");
    await page.getByLabel("Address of the notebook page").fill("https://example.org/odds.html");
    const code = await reader.embedCode();
    await reader.button("Close").click();
    await reader.choose("Share", "Embed in a page");
    expect(await reader.embedCode()).toBe(code);

    await reader.button("Close").click();
    await reader.button("Remove", reader.cell("Survival and fates")).click();
    await reader.choose("Share", "Embed in a page");
    await page.getByRole("checkbox", { name: "chance(back)" }).check();
    expect((await decodeLink(linkIn(await reader.embedCode()))).embed.figures).toEqual(["3"]);

    const damaged = await visit(saved.path, { fragment: new URL(linkIn(code)).hash.slice(0, -20) });
    await eventually(() => damaged.page.locator("body > div:not(.read-out)").innerText()).toMatch(
      /^This link is cut off or damaged\.[^%]*$/,
    );
  });

  test("says so when a slider leaves its figure nothing to show", async () => {
    const path = await notebookFile(RULES, { cells: [{ id: 1, kind: "report", part: "records" }] });
    const reader = await visit(path);
    await reader.settled();
    await reader.choose("Share", "Embed in a page");
    await reader.page.getByRole("checkbox", { name: "Prays" }).first().uncheck();
    await reader.page.getByRole("checkbox", { name: "Days away" }).first().check();
    const frame = (await post(reader, path, await reader.embedCode())).page.frameLocator("iframe");
    await frame.locator(".chart").waitFor();
    await frame.getByRole("slider").fill("0");
    await eventually(() => frame.locator(".cell").innerText()).toMatch(/nothing to show.*Days away/s);
  });

  test("fits its frame for every choice, at 360 and 700 px and at both ends of its sliders", async () => {
    const path = await notebookFile(RULES, { cells: CELLS, lives: 5 });
    const reader = await visit(path);
    const group = (name) =>
      reader.page.getByRole("dialog").getByRole("group", { name, exact: true }).getByRole("checkbox");
    const codes = new Map();
    const gather = async () => {
      await reader.choose("Share", "Embed in a page");
      for (const control of await group("Controls").all()) await control.check();
      for (const figure of await group("Figures").all()) await figure.uncheck();
      for (const figure of await group("Figures").all()) {
        const label = await figure.evaluate((one) => one.parentElement.innerText);
        if (codes.has(label)) continue;
        await figure.check();
        codes.set(label, await reader.embedCode());
        await figure.uncheck();
      }
      await reader.button("Close").click();
    };
    // A part that has not been scrolled to is offered whole, and after that figure by figure.
    await reader.settled(reader.cell("Records"));
    await gather();
    for (const name of ["What each setting does", "What each variant does"]) {
      await reader.cell(name).scrollIntoViewIfNeeded();
      await reader.settled(reader.cell(name));
    }
    await gather();
    expect([...codes.keys()]).toEqual(
      expect.arrayContaining(["What each setting does", "Survival and fates: the headline numbers", "Best play"]),
    );

    const { page } = await post(reader, path, "");
    const faults = [];
    for (const [label, code] of codes) {
      await page.evaluate((html) => (document.body.innerHTML = `<div>${html}</div>`), code);
      const frame = page.frameLocator("iframe");
      await frame.getByRole("slider", { name: "Levels lost" }).waitFor();
      for (const end of [undefined, "min", "max"]) {
        for (const slider of end ? await frame.getByRole("slider").all() : [])
          await slider.fill(await slider.getAttribute(end));
        for (const width of [360, 700]) {
          await page.locator("body > div").evaluate((column, px) => (column.style.width = `${px}px`), width);
          const isDrawn = (embed, px) =>
            innerWidth === px &&
            !embed.querySelector("[data-whole=false], .picture:empty, figure[data-stale=true]") &&
            [...embed.querySelectorAll(".chart")].every(
              (chart) => Number(chart.getAttribute("width")) === chart.parentElement.clientWidth,
            );
          await eventually(() => frame.locator(".embed").evaluate(isDrawn, width)).toBe(true);
          await expect
            .poll(async () => (await frame.locator(".embed").evaluate(fitOf)).spill, { message: label })
            .toBe(0);
          const { empty, scale } = await frame.locator(".embed").evaluate(fitOf);
          if (end ? scale < 0.7 : scale < 0.995 || empty > 100) faults.push({ label, width, end, empty, scale });
        }
      }
    }
    expect(faults).toEqual([]);
  }, 400_000);
});
