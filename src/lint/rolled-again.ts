import { textAt } from "../language/diagnostic.js";
import { allStatementsOf, type Expression, namedOf, partsOf, type Rules, type Statement } from "../language/syntax.js";
import { keyOf } from "../language/words.js";
import type { LintFinding } from "./finding.js";

// Dice are rolled afresh at each mention. In one condition, or one chain of them, that is seldom what was meant.

interface Roll {
  what: "pool" | "setting";
  /** Rolls with the same key are of the same dice. */
  key: string;
  dice: string;
  mention: Expression;
}

const allParts = (expression: Expression): Expression[] => [expression, ...partsOf(expression).flatMap(allParts)];
const bare = ({ place }: Expression) => keyOf(textAt(place)).replace(/[\s()]/g, "");

/** The keys of the settings that roll dice, as declared or under any variant or listed value. */
function settingsWithDice(rules: Rules): Set<string> {
  const given = [...rules.variants.values()].flatMap(({ settings }) => settings);
  const rolling = new Set<string>();
  const rolls = (part: Expression) => part.kind === "dice" || (part.kind === "name" && rolling.has(part.name.key));
  for (let known = -1; known < rolling.size;) {
    known = rolling.size;
    for (const { name, value, offers } of namedOf(rules, "setting")) {
      const others = given.filter((one) => one.name.key === name.key).map((one) => one.value);
      const values = [value, ...others, ...offers.filter((offer) => offer.kind !== "range")];
      if (values.flatMap(allParts).some(rolls)) rolling.add(name.key);
    }
  }
  return rolling;
}

function rollIn(mention: Expression, settings: Set<string>): Roll[] {
  if (mention.kind === "name" && settings.has(mention.name.key))
    return [{ what: "setting", key: mention.name.key, dice: mention.name.text, mention }];
  if (mention.kind !== "dice" || (mention.count.kind === "number" && mention.count.value <= 1)) return [];
  const { count, faces, die } = mention;
  const sides =
    die === "plain" ? (faces.kind === "number" ? String(faces.value) : textAt(faces.place)) : JSON.stringify(die);
  const dice = die === "plain" ? `${textAt(count.place)}d${sides}` : textAt(mention.place);
  const key = `${bare(count)} ${typeof die === "string" ? sides : die.map(({ from, to = from }) => [from, to].map(bare)).join()}`;
  return [{ what: "pool", key, dice, mention }];
}

/** The tests in a condition. Two pools within one, as in `2d6 > 2d6`, are meant to be two rolls. */
function testsIn(condition: Expression): Expression[] {
  const isJoined =
    condition.kind === "not" || (condition.kind === "binary" && ["and", "or"].includes(condition.operator));
  return isJoined ? partsOf(condition).flatMap(testsIn) : [condition];
}

function rolledAgainIn(conditions: Expression[], settings: Set<string>): LintFinding[] {
  const first = new Map<string, { mention: Expression; test: Expression }>();
  const said = new Set<string>();
  return conditions.flatMap(testsIn).flatMap((test) =>
    allParts(test)
      .flatMap((part) => rollIn(part, settings))
      .flatMap(({ what, key, dice, mention }): LintFinding[] => {
        const earlier = first.get(key);
        if (!earlier) first.set(key, { mention, test });
        if (!earlier || said.has(key) || (what === "pool" && earlier.test === test)) return [];
        said.add(key);
        const detail = { code: "rolled-again", what, dice, earlier: earlier.mention.place } as const;
        return [{ detail, place: mention.place, severity: "remark", kind: "rolled-again", basis: "proved", cases: [] }];
      }),
  );
}

/** The conditions of `A if C else B if D else E`. */
const chainOf = (expression: Expression): Expression[] =>
  expression.kind === "conditional" ? [expression.condition, ...chainOf(expression.no)] : [];

function chainsIn(statement: Statement): Expression[][] {
  if (statement.kind === "if") return [statement.branches.flatMap(({ condition }) => condition ?? [])];
  if (statement.kind === "while") return [[statement.condition]];
  const value = "value" in statement ? statement.value : undefined;
  if (!value) return [];
  const isCondition = testsIn(value)[0] !== value;
  return isCondition ? [[value]] : allParts(value).map(chainOf);
}

/** Each pool, and each setting with dice, that one condition or chain of conditions rolls twice. */
export function findRolledAgain(rules: Rules): LintFinding[] {
  const settings = settingsWithDice(rules);
  return allStatementsOf(rules)
    .flatMap(chainsIn)
    .flatMap((conditions) => rolledAgainIn(conditions, settings));
}
