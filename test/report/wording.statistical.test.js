import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ask, fromText, load, outlineOf, report, vary } from "../../src/index.js";
import { pageAsHtml } from "../../src/report/html.js";
import { bardo, BUNDLED, EXAMPLES, folder } from "../helpers.js";
import { csvIn, documentOf } from "./helpers.js";

const pageOf = async (system, options) =>
  documentOf(pageAsHtml(await report(system, options), { document: documentOf() }));

/** All that a reader sees or hears, but for the listing of the rules. */
function wordsOn(page) {
  for (const part of page.querySelectorAll("pre, script, style")) part.remove();
  const labels = [...page.querySelectorAll("[aria-label]")].map((part) => part.getAttribute("aria-label"));
  return [page.documentElement.outerHTML.replace(/<[^>]*>/g, " "), ...labels].join(" ");
}

const REPLACED = { soul: "souls?|members?", life: "life|lives|rebirths?", alive: "alive|living" };
const replacedIn = ({ rules }) =>
  new RegExp(
    `\\b(?:${Object.keys(rules.words)
      .map((word) => REPLACED[word])
      .join("|")})\\b.{0,30}`,
    "gi",
  );
const WORDED = EXAMPLES.filter((path) => /^words /m.test(readFileSync(path, "utf8")));

const EVERYTHING = `words soul = "elf/elves", life = "round", alive = "Standing"
param start_grit = 2 in 1..3\nparam luck_roll = d6 in d4, d6 "Luck"\nvariant hard_mode:\n  start_grit = 1
state grit_left = start_grit\nstate is_hurt = false\nstate body_kind = old_body in old_body, new_body\nfate knocked_out
table toll_of:\n  1-3: 1\n  4+: 0\nrebirth:\n  record days_lost = d4\n  record was_quick = d2 == 1
  choose use_charm usually lives > 1\n  grit_left -= toll_of(luck_roll + use_charm)\n  on d6:\n    1:\n      is_hurt = true\n      mark got_hurt
    2: body_kind = new_body\n    else: pass\n  if grit_left < 0: end knocked_out\n`;

describe("`words`", () => {
  test.each(
    [...WORDED.map((path) => load(path)), fromText(EVERYTHING, "all.rules")].map((system) => [
      system.rules.title,
      system,
    ]),
  )("leave none of the words that they replace, and no code name, on the page of %s", async (_, system) => {
    for (const method of ["auto", "simulate"]) {
      const words = wordsOn(await pageOf(system, { method, souls: 2000 }));
      expect(words.match(replacedIn(system))).toBe(null);
      expect(words.match(/\b\w+_\w+\b/g)).toBe(null);
      expect(words).toContain(system.rules.words.soul.split("/").at(-1));
    }
  });

  test("are used by every command", () => {
    const cwd = folder({ "all.rules": `${EVERYTHING}expect chance(knocked_out) after 3 is 1%\n` });
    for (const args of [
      ["odds", "all.rules", "--lives", "2"],
      [
        "ask",
        "all.rules",
        "mean(days_lost) after 2",
        "chance(is_hurt) after 1..2",
        "--method",
        "simulate",
        "--souls",
        "100",
      ],
      ["simulate", "all.rules", "--souls", "100"],
      ["compare", "all.rules", "all.rules@hard_mode", "--lives", "3"],
      ["trace", "all.rules", "--lives", "2"],
      ["check", "all.rules", "--method", "simulate"],
      ["table", "all.rules"],
      ["table", "all.rules", "--collapse"],
    ]) {
      const { stdout } = bardo(args, { cwd });
      expect(stdout, args[0]).toMatch(/\b(?:elf|elves|rounds?)\b/i);
      expect(stdout.replace(/lives > 1/g, "").match(replacedIn(fromText(EVERYTHING))), args[0]).toBe(null);
    }
  });

  test("are used in an error", async () => {
    await expect(
      ask(fromText('words life = "round"\nrebirth:\n  on d6:\n    1: pass'), "chance(alive)"),
    ).rejects.toThrow("It happens in round 1");
  });

  test.each([['"hero/"'], ['""'], ['"a/b/c"']])("refuse %s", (word) => {
    expect(() => fromText(`words soul = ${word}\nrebirth: pass`)).toThrow("This needs a word");
  });
});

/** What each variant makes untrue, read from its settings. */
const CONTRADICTS = {
  "bushes@zero_based": [/1 to 100/],
  "bushes@campaign": [/no levels are earned/i],
  "vats@stacked": [/only restate/],
  "vats@plain_rolls": [/worsens later visits/, /never the worse/],
  "vats@highest_roll": [/never the worse/],
  "vats@marked_commoner": [/back to the d2/],
  "vats@playable_madness": [/51 to 99/],
  "vats@campaign": [/no levels are earned/i],
  "nephilim@loss_d8": [/d6 of Ka/],
  "nephilim@loss_d10": [/d6 of Ka/],
  "nephilim@loss_2d6": [/A d6 of Ka/],
  "nephilim@untaught": [/technique from the start/, /spell is inscribed/, /goes to the technique/],
  "nephilim@self_taught": [/technique from the start/, /spell is inscribed/, /goes to the technique/],
  "nephilim@same_skills": [/Life Experience of its own/],
  "nephilim@ka_hungry": [/A fifth/, /spell is inscribed/],
  "nephilim@scholar": [/A fifth/, /spell is inscribed/, /quarter of the experience/],
  "nephilim@bare": [/A fifth/, /spell is inscribed/, /tries to stay in the period while/],
  "nephilim@survivor": [/A fifth/, /spell is inscribed/, /tries to stay in the period while/],
  "nephilim@sorcerer": [/A fifth/, /spell is inscribed/, /tries to stay in the period while/],
};

describe("`assume`", () => {
  const VARIANTS = BUNDLED.flatMap((name) => outlineOf(load(name)).variants.map((variant) => [name, variant]));

  test.each(VARIANTS.map(([name, variant]) => [[name, variant.name].join("@"), name, variant]))(
    "the page of %s assumes all that holds, and no more",
    async (full, name, { label }) => {
      // The other variants, and the settings' lists, only make the page slow.
      const { rules, ...system } = load(full);
      const names = new Map(
        [...rules.names].map(([key, named]) => [key, named.kind === "setting" ? { ...named, offers: [] } : named]),
      );
      const variants = new Map([...rules.variants].filter(([key]) => full.endsWith(`@${key}`)));
      const played = /survivor|sorcerer/.test(full);
      const own = { ...system, rules: { ...rules, names, variants } };
      const shown = played ? [outlineOf(own).assumptions, [label]] : await flagsOf(own);
      const untrue = CONTRADICTS[full] ?? [];
      const all = outlineOf(load(name)).assumptions;
      for (const pattern of untrue) expect(all.join(" ")).toMatch(pattern);
      expect(shown[0]).toEqual(all.filter((text) => !untrue.some((pattern) => pattern.test(text))));
      expect(shown[1][0]).toBe(label);
    },
  );

  async function flagsOf(system) {
    const { opening } = await report(system, { lives: 1, souls: 100, maxLives: 2, method: "simulate" });
    return ["Assumed", "In force"].map((flag) => opening.find((block) => block.flag === flag).text);
  }

  test("holds in a file that extends another only where that changes nothing", async () => {
    const [assumed, inForce] = await flagsOf(
      fromText(
        'extends "vats"\nparam start_level = 3 "Level at first"\nparam level_gain = 0\ndef lose_a_level(): level -= 1',
      ),
    );
    expect(assumed.join(" ")).not.toMatch(/level 7|never falls below/);
    expect(assumed).toContain("No levels are earned between deaths.");
    expect(inForce[0]).toBe("Level at first: 3, in place of 7");
  });

  test("follows `--set`, and needs a name that exists", () => {
    expect([1, 2].map((start_level) => outlineOf(load("bushes", { set: { start_level } })).assumptions[0])).toEqual([
      "The first death comes at level 1.",
      "No levels are earned between deaths.",
    ]);
    expect(() => fromText('param level = 1\nassume levle "Low."\nrebirth: pass')).toThrow("Did you mean `level`?");
  });

  test("is not read out of `about`", async () => {
    const { summary, opening } = await report(fromText('about "The soul assumes its old shape."\nrebirth: pass'));
    expect([summary, opening.find(({ flag }) => flag === "Assumed").text]).toEqual([
      "The soul assumes its old shape.",
      [],
    ]);
  });
});

describe("a page", () => {
  const RULES =
    fromText(`param faces = 2 in 2..8 "Sides"\nparam grace = 0 "Grace"\nvariant big "Big":\n  faces = 4\nvariant kind "Kind":\n  grace = 1
fate gone\nrebirth:\n  if lives > grace and d(faces) == 1: end gone`);

  test("of a variant shows each other variant as it says, and names what is kept", async () => {
    const page = await pageOf(vary(RULES, { variants: ["kind"] }), { lives: 2 });
    expect(csvIn(page, "variants").slice(1)).toEqual([
      ["The rules as given", 1 / 4],
      ["Big", 9 / 16],
      ["Kind", 1 / 2],
    ]);
    const set = await pageOf(vary(RULES, { set: { grace: 1 } }), { lives: 2 });
    expect(set.querySelector("#variants .note").textContent).toContain(
      "Every bar also has this, unless its variant says otherwise: Grace: 1.",
    );
  });

  test("gives one simulated answer to one question", async () => {
    const page = await pageOf(RULES, { lives: 2, method: "simulate" });
    const [, alive] = csvIn(page, "survival").at(-1);
    const [bySides, byVariant] = [csvIn(page, "faces"), csvIn(page, "variants")];
    const aliveIn = ([head], [, value]) => (head[1] === "Still alive" ? value : 1 - value);
    expect([aliveIn(bySides, bySides[1]), aliveIn(byVariant, byVariant[1])]).toEqual([
      expect.closeTo(alive, 10),
      expect.closeTo(alive, 10),
    ]);
    expect(aliveIn(bySides, bySides[3])).toBeCloseTo(aliveIn(byVariant, byVariant[2]), 10);
  });

  test("stops where hardly anyone is left", async () => {
    // One in 128 lasts seven lives.
    expect(
      csvIn(await pageOf(RULES), "survival")
        .at(-1)
        .slice(0, 2),
    ).toEqual([7, 1 / 128]);
  });
});
