import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { describe, expect, test } from "vitest";
import { fromText, notebookLink } from "../../src/index.js";
import { encodeLink } from "../../src/notebook/link.js";
import { newNotebook } from "../../src/notebook/notebook.js";
import { lacksBrowser, VIEWS } from "../browser.js";
import { bardo, folder, ROOT } from "../helpers.js";
import { eventually, FATES, inChromium, notebookFile, RISK } from "./helpers.js";

const stored = (name) => readFileSync(join(ROOT, "test/stored", name), "utf8");
const linkTo = (rules) => notebookLink(fromText(rules), { lives: 1, cells: [FATES] });

describe.skipIf(lacksBrowser("the notebook's tests of keeping and sharing"))("the notebook", () => {
  const visit = inChromium();
  test("never lets a link, a broken link or another tab overwrite the reader's work", async () => {
    const path = await notebookFile(RISK);
    const { href } = pathToFileURL(path);
    const [mine, theirs] = [RISK.replace("Risky", "My"), RISK.replace("Risky", "Their")];
    const reader = await visit(path);
    await reader.write(mine);
    await eventually(() => reader.page.locator("h1").innerText()).toBe("My return");

    const fragment = await linkTo(theirs);
    const guest = await reader.newTab(href + fragment);
    await eventually(guest.rules).toBe(theirs);
    await guest.slider("Risk").fill("7");
    await guest.page.reload();
    await eventually(guest.tiles).toEqual(["30%", "70%"]);

    const later = await reader.newTab(href + fragment.slice(0, -9));
    await eventually(later.notice).toContain("This link is cut off");
    await eventually(later.rules).toBe(mine);
    await later.write(mine.replace("My", "Second"));
    await eventually(() => reader.page.evaluate(() => Object.values(localStorage).join())).toContain("Second");
    await reader.write(mine.replace("My", "First"));
    await reader.choose("Open", "All your notebooks");
    const titles = await reader.page.locator(".shelf .link").allTextContents();
    expect(titles.toSorted()).toEqual(["First return", "Second return", "Their return"]);

    await reader.page.goto(href + fragment);
    await eventually(reader.rules).toBe(theirs);
    await reader.page.goBack();
    await eventually(reader.rules).toContain("First return");
  });

  test("opens from a report, with that report's rules", async () => {
    const cwd = folder({ "risk.rules": RISK, "other.rules": "rebirth: pass" });
    expect(bardo(["report", "other.rules", "risk.rules@kind", "--lives", "2", "--out", "."], { cwd }).status).toBe(0);
    const reader = await visit(join(cwd, "risk-kind.html"));
    await reader.page.getByRole("link", { name: "notebook" }).click();
    await eventually(() => reader.tiles(reader.cell("Survival and fates"))).toEqual(["81%", "19%"]);
  });

  test("says so when the browser will not keep anything", async () => {
    const before = () => {
      Storage.prototype.setItem = () => {
        throw new DOMException("Full", "QuotaExceededError");
      };
    };
    const reader = await visit(await notebookFile(RISK), { before });
    await reader.slider("Risk").fill("5");
    expect(await reader.notice()).toContain("storage is full or turned off");
    await reader.page.reload();
    await eventually(reader.tiles).toEqual(["25%", "75%"]);
    expect(await reader.notice()).toContain("your work is not kept");

    await reader.choose("Open", "New rules");
    expect(await reader.notice()).toContain("your work is not kept");
    await reader.page.reload();
    await reader.choose("Open", "Risky return");
    await eventually(reader.tiles).toEqual(["25%", "75%"]);
  });

  test("opens a version 1 link and a version 1 saved page", async () => {
    const reader = await visit(await notebookFile("rebirth: pass"), { fragment: stored("link-1.txt").trim() });
    const check = async () => {
      // Three lives at 7 in 10, pinned at 8 in 10.
      await eventually(reader.tiles).toEqual(["34.3%", "65.7%", "3.333"]);
      await eventually(() => reader.page.locator(".change").first().innerText()).toBe("down 16.9 points from 51.2%");
      expect(await reader.headings()).toEqual(["Note", "Survival and fates", "Question", "Sweep", "Goal", "Story"]);
    };
    await check();
    await reader.choose("Open", "New rules");
    await eventually(reader.rules).toContain("My house rule");
    await reader.upload("saved.html", stored("notebook-1.html"));
    await check();
  });

  test("treats all of a stranger's words as text", async () => {
    const markup = "</script></title></svg><img src=picture.png onerror=window.ran=1><script>window.ran=1</script><!--";
    const rules = `system "${markup}"\nabout "${markup}"\nparam n = 1 in 1..3 "${markup}"\nvariant v "${markup}":\n  n = 2
state s = d4 "${markup}"\nfate f "${markup}"\nrebirth:\n  mark m "${markup}"\n  record r = d4 "${markup}"\n  if d4 <= n: end f # ${markup}`;
    const text = `${markup}\n\n![picture](picture.png) [a](javascript:window.ran=1) [b](data:text/html,hi) [c](picture.png) <a href=x>d</a>`;
    const notebook = newNotebook({
      file: `${markup}.rules`,
      rules,
      lives: 2,
      settings: [["n", "2"]],
      pinned: { rules, file: markup },
    });
    notebook.cells = [
      ...notebook.cells.slice(0, 5),
      { id: 20, kind: "report", part: "glance" },
      { id: 21, kind: "note", text },
      { id: 22, kind: "story", until: "", seed: 1 },
      { id: 23, kind: "question", question: markup, byLife: false },
      { id: 24, kind: "sweep", question: "chance(f)", over: [{ name: "n", values: "" }] },
    ];
    const linked = await visit(await notebookFile(RISK), { fragment: await encodeLink(notebook) });
    const saved = await linked.download(() => linked.choose("Save", "The whole notebook"));
    for (const reader of [linked, await visit(saved.path)]) {
      const { page } = reader;
      await reader.settled();
      await eventually(() => page.locator(".picture:empty").count()).toBe(0);
      expect(await page.locator("h1").innerText()).toBe(markup);
      await eventually(() => reader.cell("Note").innerText()).toContain(markup);
      expect(await page.locator("body > div :is(img:not(.cm-widgetBuffer), script, a, [onerror])").count()).toBe(0);
      expect(await page.evaluate(() => window.ran)).toBeUndefined();
    }
    expect((await linked.saveFigure("fates", "SVG")).bytes.toString()).not.toMatch(/<img|<script/);
  });

  test("has a policy that stops a script and a request, should markup ever get through", async () => {
    const path = await notebookFile(RISK);
    copyFileSync(join(ROOT, "docs/images/bushes-fates.png"), join(dirname(path), "picture.png"));
    const { page, problems } = await visit(path);
    await page.evaluate(() => {
      window.stopped = [];
      addEventListener("securitypolicyviolation", (event) => window.stopped.push(event.effectiveDirective));
      document.body.insertAdjacentHTML("beforeend", '<img src="picture.png" onerror="window.ran = 1" >');
    });
    await eventually(() => page.evaluate(() => window.stopped.toSorted())).toEqual(["img-src", "script-src-attr"]);
    expect(await page.evaluate(() => [window.ran, document.querySelector("body > img").naturalWidth])).toEqual([
      undefined,
      0,
    ]);
    await eventually(() => problems.filter((text) => text.includes("Content Security Policy")).length).toBe(2);
    problems.length = 0;
  });

  test("embeds only the chosen sliders and figures, in a frame that keeps nothing", async () => {
    const path = await notebookFile(RISK);
    const reader = await visit(path);
    await eventually(reader.tiles).toEqual(["64%", "36%"]);
    await reader.choose("Share", "Embed in a page");
    await reader.page.getByRole("checkbox", { name: "the headline numbers" }).check();
    const code = () => reader.page.getByLabel("Code for your page").inputValue();
    await eventually(code).toMatch(/^<iframe /);
    const post = join(dirname(path), "post.html");
    writeFileSync(post, `<!doctype html><title>A post</title>${await code()}`);
    await reader.page.goto(pathToFileURL(post).href);

    const frame = reader.page.frameLocator("iframe");
    await frame.getByRole("slider", { name: "Risk" }).fill("5");
    await eventually(() => reader.tiles(frame)).toEqual(["25%", "75%"]);
    expect(await frame.locator("[data-figure]").evaluateAll((all) => all.map((one) => one.dataset.figure))).toEqual([
      "survival",
    ]);
    expect(await frame.locator("[type=range], [type=checkbox], .cm-editor, header").count()).toBe(1);
    expect(await frame.locator("body").evaluate(() => localStorage.length)).toBe(0);
  });

  test("works by keyboard alone", async () => {
    const reader = await visit(await notebookFile(RISK));
    const { keyboard } = reader.page;
    const tabTo = async (target) => {
      await target.waitFor();
      for (let presses = 0; !(await target.evaluate((one) => one === document.activeElement)); presses++) {
        expect(presses).toBeLessThan(30);
        await keyboard.press("Tab");
      }
    };
    await tabTo(reader.button("Share"));
    for (const key of ["Enter", "ArrowDown", "Enter"]) await keyboard.press(key);
    await reader.page.getByRole("dialog", { name: "Copy a link" }).waitFor();
    await keyboard.press("Escape");
    await tabTo(reader.slider("Risk"));
    await keyboard.press("ArrowRight");
    await eventually(reader.tiles).toEqual(["49%", "51%"]);
    await tabTo(reader.editor);
    await keyboard.press("Escape");
    await tabTo(reader.button("Pin these odds"));
    await keyboard.press("Enter");
    await tabTo(reader.button("Note"));
    await keyboard.press("Enter");
    await keyboard.type("Hello");
    await eventually(() => reader.cell("Note").locator(".prose").innerText()).toBe("Hello");
    expect([await reader.rules(), await reader.page.locator(".pin").count()]).toEqual([RISK, 1]);
  });

  test.each([
    ["desktop", "light"],
    ["phone", "dark"],
  ])("fits a %s, %s, with no serious axe finding", async (view, colorScheme) => {
    const options = { viewport: VIEWS[view], colorScheme, hasTouch: view === "phone" };
    const reader = await visit(await notebookFile(RISK), { fragment: stored("link-1.txt").trim(), ...options });
    const { page } = reader;
    await reader.settled();
    await page.evaluate(axe.source);
    for (const tab of view === "phone" ? ["Settings", "Rules"] : [undefined]) {
      if (tab) await reader.button(tab).tap();
      expect(await reader.editor.isVisible()).toBe(tab !== "Settings");
      await eventually(() => page.locator("main [data-stale=true]").count()).toBe(0);
      const spills = (all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.tagName);
      expect(await page.locator("html, header, main, .controls .all").evaluateAll(spills)).toEqual([]);
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    }
  });
});
