import { describe, expect, test } from "vitest";
import { load } from "../../src/index.js";
import { lacksBrowser } from "../browser.js";
import { eventually, inChromium, notebookFile, RISK } from "./helpers.js";

describe.skipIf(lacksBrowser("the tests of the notebook's editor"))("the notebook's editor", () => {
  const visit = inChromium();
  const open = async (rules = RISK, options = {}) => {
    const reader = await visit(await notebookFile(rules, options));
    await reader.settled();
    return reader;
  };

  test("a paste always pastes, and keeps its undo through an import", async () => {
    const rows = '    1: mark a "A"\n    2-4:\n      end lost\n    5-6: pass\n';
    const head = "fate lost\nrebirth:\n  on d6:\n";
    const reader = await open(head + rows);
    await reader.write(head);
    await reader.paste(rows);
    await eventually(reader.tiles).toEqual(["25%", "75%"]);
    expect([await reader.rules(), await reader.notice()]).toEqual([head + rows, ""]);

    const table = "1-10 Dead\n11-50 Frail: HP = 1 for a week\n51-100 Fine\n";
    await reader.paste(table);
    expect(await reader.rules()).toBe(head + rows + table);
    await reader.button("Import it").click();
    await eventually(reader.margin).toEqual(["10%", "40%", "50%"]);
    await reader.button("Go back").click();
    await eventually(reader.rules).toBe(head + rows);
    await reader.editor.press("ControlOrMeta+z");
    expect(await reader.rules()).toBe(head + rows + table);
  });

  test("a table with a gap gets the command line's advice, and can be mended or given a roll", async () => {
    const reader = await open();
    await reader.import("d8\n1-2 Limp\n3-6 Scar\n");
    const dialog = reader.page.getByRole("dialog");
    await eventually(() => dialog.innerText()).toMatch(/line 3.*no row covers 7-8.*Add a row or widen one/s);
    await dialog.getByLabel("Roll", { exact: true }).fill("d6");
    await reader.page.keyboard.press("Enter");
    await reader.button("Import", dialog).click();
    await eventually(reader.margin).toEqual(["33.3%", "66.7%"]);
  });

  test("lists the tables in a browser's HTML, and keeps the one taken though it is never edited", async () => {
    const table = (name, die, cut) =>
      `<h2>${name}</h2><table><tr><th>d${die}<th>Wound<tr><td>1-${cut}<td>Mild<tr><td>${cut + 1}-${die}<td>Grave</table>`;
    const reader = await open();
    await reader.import(
      "Body Mild Grave\nMind Mild Grave",
      `<meta charset="utf-8">${table("Body", 4, 2)}${table("Mind", 10, 3)}`,
    );
    const found = reader.page.getByRole("list", { name: "Tables found" }).getByRole("listitem");
    await eventually(() => found.allTextContents()).toEqual([
      "Bodyd4, 2 rows, line 1Import",
      "Mindd10, 2 rows, line 1Import",
    ]);
    await reader.button("Import", found.last()).click();
    await eventually(reader.margin).toEqual(["30%", "70%"]);
    const later = await reader.newTab();
    await reader.page.close();
    await eventually(later.margin).toEqual(["30%", "70%"]);
  });

  test("Enter takes a completion only if it was picked, and Tab takes the first", async () => {
    const start = "param level_loss = 1\nstate level = 3\nfate lost\nrebirth: end lost\n";
    const reader = await open(start);
    const { keyboard } = reader.page;
    const offered = async () => {
      await reader.page.getByRole("option", { name: "level_loss" }).waitFor();
      // CodeMirror passes over keys that come just as the list opens.
      await reader.page.waitForTimeout(200);
    };
    await reader.editor.focus();
    await keyboard.press("ControlOrMeta+End");
    await keyboard.type("def drain(amount):\nlevel -= loss");
    await offered();
    await keyboard.type("\nlevel -= level_l");
    await offered();
    await keyboard.press("Tab");
    await keyboard.type("\nlevel -= level_l");
    await offered();
    for (const key of ["ArrowDown", "Enter"]) await keyboard.press(key);
    expect(await reader.rules()).toBe(
      `${start}def drain(amount):\n  level -= loss\n  level -= level_loss\n  level -= level_loss`,
    );
  });

  test.each([1400, 1280, 1100])(
    "opens at %i px with the rule in view, and each number beside its line",
    async (width) => {
      const reader = await visit(await notebookFile(load("bushes")), { viewport: { width, height: 900 } });
      await eventually(reader.margin).toContain("66.7%");
      const strays = () =>
        reader.page.evaluate(() => {
          const tops = (selector) =>
            [...document.querySelectorAll(selector)]
              .map((one) => one.getBoundingClientRect())
              .filter(({ height }) => height > 0)
              .map(({ top }) => top);
          const lines = tops(".cm-line");
          return tops(".cm-gutterElement").filter((top) => !lines.some((line) => Math.abs(line - top) < 2));
        });
      await eventually(strays).toEqual([]);
      const [editor, rule] = await Promise.all(
        [".editor", ".cm-line:has-text('end freed')"].map((one) => reader.page.locator(one).boundingBox()),
      );
      expect(rule.y).toSatisfy((y) => y > editor.y && y + rule.height <= editor.y + editor.height + 1);
    },
  );

  test("says what overrides a `param`, and an edit to it is never silent", async () => {
    const reader = await open();
    const aside = () => reader.page.locator("[data-aside]").evaluateAll((all) => all.map((one) => one.dataset.aside));
    await reader.slider("Risk").fill("7");
    await eventually(aside).toEqual(["now 7, by its control"]);
    await reader.page.getByLabel("A kinder world").check();
    await eventually(aside).toEqual(["now 1, by the variant kind"]);
    await reader.write(RISK.replace("= 2", "= 5"));
    await eventually(reader.notice).toContain("the variant “A kinder world” sets risk to 1");
    await reader.button("Turn it off").click();
    await eventually(reader.tiles).toEqual(["25%", "75%"]);
    await eventually(aside).toEqual([]);
  });

  test("a gap links to its table, a bad value blames its setting, and neither covers the pin", async () => {
    const reader = await open();
    const trouble = reader.page.locator(".troubles .trouble");
    await reader.page.getByLabel("Risk: value").fill("2 +");
    await reader.page.keyboard.press("Enter");
    await eventually(() => trouble.innerText()).toMatch(/^The value of “Risk” cannot be used/);
    expect(await reader.page.getByLabel("Risk: value").getAttribute("aria-invalid")).toBe("true");
    await reader.button("Go back to 2").click();
    await eventually(reader.tiles).toEqual(["64%", "36%"]);

    await reader.write("fate lost\ntable cost:\n  1-5: 0\nrebirth:\n  if cost(d6) > 0: end lost");
    await eventually(() => trouble.innerText()).toMatch(/Line 2 No row of cost covers 6.*Looked up on line 5/s);
    const [banner, pin] = [await trouble.boundingBox(), await reader.button("Pin these odds").boundingBox()];
    expect(banner.y).toBeGreaterThan(pin.y + pin.height);
  });

  test("knows pools, decks, parties and two-way tables", async () => {
    const rules = `words soul = "hero"\nparty 2\nshared purse = 0\ndeck cards:\n  1-4: 1\nfate lost\nadventure:\n  each member: rebirth()\n  shuffle cards
rebirth:\n  on d2 by draw(cards):\n    1 by 1-4: pass\n    2 by 1-4: end lost\n`;
    const reader = await open(rules);
    // Of two members, at least one.
    await eventually(reader.margin).toEqual(["75%", "75%"]);
    const marked = (kind) => reader.page.locator(`.cm-line .is-${kind}`).allTextContents();
    expect(await marked("declaration")).toEqual(
      expect.arrayContaining(["words", "party", "shared", "deck", "adventure"]),
    );
    expect(await marked("keyword")).toEqual(expect.arrayContaining(["each", "member", "shuffle", "by", "draw"]));
    await reader.editor.focus();
    await reader.page.keyboard.press("ControlOrMeta+End");
    await reader.page.keyboard.type("assu");
    await reader.page.getByRole("option", { name: /^assume/ }).waitFor();
  });
});
