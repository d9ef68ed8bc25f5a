import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { describe, expect, test } from "vitest";
import { fromText, notebookLink } from "../../src/index.js";
import { notebookInHtml } from "../../src/notebook/file.js";
import { lacksBrowser } from "../browser.js";
import { eventually, FATES, inChromium, notebookFile, RISK } from "./helpers.js";

/** Storage refuses to grow while a mark is in it, as a full one does. */
function fillable() {
  const { setItem } = Object.getOwnPropertyDescriptors(Storage.prototype);
  Storage.prototype.setItem = function (key, value) {
    if (this.getItem("full")) throw new DOMException("Full", "QuotaExceededError");
    setItem.value.call(this, key, value);
  };
}

describe.skipIf(lacksBrowser("the tests of what the notebook keeps"))("the notebook", () => {
  const visit = inChromium();

  test("Ctrl-S saves a value that is still in its box", async () => {
    const reader = await visit(await notebookFile(RISK));
    await reader.page.getByLabel("Risk: value").fill("7");
    const { path } = await reader.download(() => reader.page.keyboard.press("ControlOrMeta+s"));
    expect(notebookInHtml(readFileSync(path, "utf8"), "saved").settings).toEqual([["risk", "7"]]);
  });

  test("undoing “Keep as a variant” loses no setting, and a save says how to get the odds on the screen", async () => {
    const reader = await visit(await notebookFile(RISK));
    await reader.slider("Risk").fill("5");
    await reader.button("Keep as a variant").click();
    expect(await reader.notice()).toContain("risk.rules@mine");
    await eventually(() => reader.page.getByLabel("risk = 5").isChecked()).toBe(true);
    await reader.download(() => reader.choose("Save", "The rules"));
    expect(await reader.notice()).toMatch(/do not turn on the variants.* those of risk.rules@mine\./);
    await reader.editor.press("ControlOrMeta+z");
    expect(await reader.rules()).toBe(RISK);
    await reader.page.reload();
    await eventually(reader.tiles).toEqual(["25%", "75%"]);
    await reader.download(() => reader.choose("Save", "The rules"));
    expect(await reader.notice()).toContain("those of risk.rules --set risk=5.");
  });

  test("never makes a 101st cell, and still gives a removed one back", async () => {
    const cells = Array.from({ length: 100 }, (_, at) => ({ id: at + 1, kind: "note", text: `Note ${at + 1}` }));
    const reader = await visit(await notebookFile(RISK, { cells }));
    const notes = () => reader.page.locator(".cell .prose").allInnerTexts();
    await reader.button("Remove").click();
    await reader.button("Note").click();
    await reader.button("Put it back").click();
    expect(await reader.notice()).toContain("holds 100 cells");
    await reader.button("Remove").click();
    await reader.page.reload();
    await eventually(notes).toEqual(cells.map(({ text }) => text));
  });

  test("keeps files' names, takes several at once, and lets go of a wrong one", async () => {
    const reader = await visit(await notebookFile("rebirth: pass"));
    const child = 'extends "core v1.2.rules"\nparam risk = 5';
    const tiles = () => reader.tiles(reader.cell("Survival and fates"));
    await reader.editor.waitFor();
    await reader.drop({ "core v1.2.rules": RISK, "house (v2).rules": child });
    await eventually(reader.rules).toBe(child);
    await eventually(tiles).toHaveLength(2);
    expect((await reader.download(() => reader.button("Save it").click())).name).toBe("core v1.2.rules");
    expect((await reader.download(() => reader.choose("Save", "The rules"))).name).toBe("house (v2).rules");
    await reader.button("Remove it").click();
    await eventually(() => reader.page.locator(".troubles").innerText()).toContain("does not have the file");
    await reader.drop({ "core v1.2.rules": RISK });
    await eventually(tiles).toHaveLength(2);
    expect(await reader.rules()).toBe(child);

    await reader.drop({ "one.rules": RISK.replace("Risky", "First"), "two.rules": RISK.replace("Risky", "Second") });
    await eventually(reader.rules).toContain("First");
    await reader.choose("Open", "Second return");
    await eventually(reader.rules).toContain("Second");
  });

  test("tells two tabs' versions apart, and restores what was deleted", async () => {
    const reader = await visit(await notebookFile(RISK));
    await reader.write(`${RISK}# shared`);
    const other = await reader.newTab();
    await other.write(`${RISK}# from the other`);
    await eventually(() => reader.page.evaluate(() => Object.values(localStorage).join())).toContain("the other");
    await reader.write(`${RISK}# from this one`);
    await eventually(reader.notice).toContain("Another tab has changed this notebook");
    await reader.choose("Open", "All your notebooks");
    const listed = () => reader.page.locator(".shelf:not(.bin) small").allTextContents();
    const both = [
      expect.stringMatching(/second tab, has “# from this one”/),
      expect.stringMatching(/has “# from the other”/),
    ];
    expect(await listed()).toEqual(both);
    await reader.button("Delete").click();
    expect(await listed()).toHaveLength(1);
    await reader.button("Restore").click();
    expect(await listed()).toEqual(both);
  });

  test("offers the work that was begun from a link, to one who comes back by it or without it", async () => {
    const path = await notebookFile("rebirth: pass");
    const fragment = await notebookLink(fromText(RISK), { lives: 1, cells: [FATES] });
    const reader = await visit(path, { fragment });
    await reader.slider("Risk").fill("7");
    for (const [tail, offer] of [
      [fragment, "Open your version"],
      ["", "Open your latest work, “Risky return”"],
    ]) {
      const back = await reader.newTab(pathToFileURL(path).href + tail);
      await back.button(offer).click();
      await eventually(back.tiles).toEqual(["30%", "70%"]);
    }
  });

  test.each([
    [1, 1, false],
    [2, 2, false],
    [3, 1, true],
    [4, 2, true],
  ])(
    "at random (seed %i, %i tabs, storage fills: %s), the last text can be got back or is said not to be kept",
    async (seed, tabCount, fills) => {
      const generator = xoroshiro128plus(seed);
      const pick = (some) => some[uniformInt(generator, 0, some.length - 1)];
      const first = await visit(await notebookFile(RISK), { before: fillable });
      const tabs = [first, ...(tabCount > 1 ? [await first.newTab()] : [])];
      const stored = ({ page }) =>
        page.evaluate(() =>
          Object.entries(localStorage).flatMap(([key, json]) =>
            key.startsWith("bardo.notebook.") ? JSON.parse(json).notebook.rules : [],
          ),
        );
      const atEnd = async ({ editor }) => {
        await editor.focus();
        await editor.press("ControlOrMeta+End");
      };
      const edits = {
        type: (tab, step) => atEnd(tab).then(() => tab.page.keyboard.insertText(`\n# typed ${step}`)),
        paste: (tab, step) => atEnd(tab).then(() => tab.paste(`\n1-2 Limp ${step}\n3-6 Scar`)),
        undo: (tab) => tab.editor.press("ControlOrMeta+z"),
      };
      const moves = {
        reload: (tab) => tab.page.reload(),
        open: (tab) => tab.choose("Open", "New rules"),
        ...(fills && {
          fill: ({ page }) =>
            page.evaluate(() =>
              localStorage.full ? localStorage.removeItem("full") : localStorage.setItem("full", "1"),
            ),
        }),
      };
      /** Each tab's last text, until some tab edits that text further. */
      const last = new Map();
      const seen = new Set();
      for (let step = 0; step < 30; step++) {
        const [tab, name] = [pick(tabs), pick([...Object.keys(edits), "type", ...Object.keys(moves)])];
        await tab.editor.waitFor();
        const before = await tab.rules();
        await (edits[name] ?? moves[name])(tab, step);
        await tab.editor.waitFor();
        const after = await tab.rules();
        if (edits[name] && after !== before) {
          for (const [other, text] of last) if (text === before) last.delete(other);
          last.set(tab, after);
        }
        if (name === "reload" && last.get(tab) === before) expect(after, `step ${step}`).toBe(before);
        for (const [owner, text] of last) {
          const state = async () =>
            (await stored(owner)).includes(text)
              ? "kept"
              : (await owner.notice()).includes("is not kept")
                ? "warned"
                : "lost";
          await expect.poll(state, { timeout: 5_000, message: `step ${step}: ${name}` }).not.toBe("lost");
          seen.add(await state());
        }
      }
      expect(seen.has(fills ? "warned" : "kept")).toBe(true);
    },
  );
});
