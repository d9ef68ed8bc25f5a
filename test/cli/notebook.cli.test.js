import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ask, fromText, notebookLink, vary } from "../../src/index.js";
import { Reader } from "../../src/notebook/engine/scenario.js";
import { decodeLink } from "../../src/notebook/link.js";
import { bardo, folder } from "../helpers.js";
import { RISK } from "../notebook/helpers.js";

describe("bardo notebook", () => {
  test("writes a page under 2.5 MB, and replaces no file but its own", () => {
    const cwd = folder({ "mine.html": "mine" });
    for (const system of [[], ["nephilim"]]) expect(bardo(["notebook", ...system], { cwd }).status).toBe(0);
    expect(statSync(join(cwd, "notebook.html")).size).toBeLessThan(2.5e6);
    for (const [words, message] of [
      [["--out", "mine.html"], /mine\.html already exists/],
      [["--out", "house.rules"], /ends in \.html/],
      [["--lives", "5000"], /from 1 to 1,000/],
    ])
      expect(bardo(["notebook", ...words], { cwd })).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(message),
      });
    expect(readFileSync(join(cwd, "mine.html"), "utf8")).toBe("mine");
    expect(bardo(["notebook", "--out", "mine.html", "--force"], { cwd }).status).toBe(0);
  });

  test("keeps the order of settings and variants", async () => {
    const set = vary(fromText(RISK), { set: { risk: 7 } });
    for (const [system, chance] of [
      [vary(set, { variants: ["kind"] }), 0.1],
      [vary(set, { variants: ["kind"], set: { risk: 4 } }), 0.4],
    ]) {
      const carried = new Reader([]).systemOf(await decodeLink(await notebookLink(system)));
      expect((await ask(carried, "chance(lost)"))[0].value).toBeCloseTo(chance, 12);
    }
  });
});
