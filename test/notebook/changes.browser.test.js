import { describe, expect, test } from "vitest";
import { lacksBrowser } from "../browser.js";
import { eventually, inChromium, notebookFile, RISK } from "./helpers.js";

describe.skipIf(lacksBrowser("the notebook's tests of changes"))("the notebook", () => {
  const visit = inChromium();
  const titlesOn =
    ({ page }) =>
    () =>
      page.locator("figure h3").allTextContents();

  test("asks before a fresh import leaves edits behind", async () => {
    const reader = await visit(await notebookFile(RISK));
    await reader.import("d6 Wounds\n1-2 Limp\n3-6 Scar\n");
    await eventually(reader.margin).toEqual(["33.3%", "66.7%"]);
    await reader.write(RISK);
    await reader.button("Give its rows sliders").click();
    expect(await reader.notice()).toContain("would not have your edits");
    expect(await reader.rules()).toBe(RISK);
    await reader.button("Import afresh").click();
    await eventually(reader.rules).toContain("param limp_to = 2");
  });

  test("still shows a pinned figure that the present rules lack, and says what a save leaves out", async () => {
    const reader = await visit(await notebookFile(RISK, { cells: [{ id: 1, kind: "report", part: "marks" }] }));
    await eventually(titlesOn(reader)).toHaveLength(1);
    const [title] = await titlesOn(reader)();
    await reader.button("Pin these odds").click();
    await reader.slider("Risk").fill("10");
    await eventually(titlesOn(reader)).toEqual([`Pinned: ${title}`]);
    await reader.download(() => reader.choose("Save", "The rules"));
    expect(await reader.notice()).toContain("do not hold the settings that you moved");
  });

  test("names no one life in the title of a chart of many", async () => {
    const cells = [{ id: 1, kind: "question", question: "chance(lost) after 1 with kind", byLife: true }];
    const reader = await visit(await notebookFile(RISK, { cells }));
    await eventually(titlesOn(reader)).toEqual(["Lost, life by life"]);
  });
});
