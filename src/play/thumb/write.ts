import { textAt } from "../../language/diagnostic.js";
import type { Expression, Option } from "../../language/syntax.js";
import { shownOption, type Symbols } from "../../lower/symbols.js";
import type { Action, Decision } from "./decision.js";
import type { Thumb } from "./fit.js";
import { type Condition, conditionsIn, type Tree } from "./tree.js";

// A rule of thumb as an expression for `usually`, and as a list of cases that can be put into words.

export interface Test {
  name: string;
  is: "<=" | ">=" | "==" | "!=";
  value: number | string | boolean;
}

export type Advice =
  | { take: "usual" | "most" | "least" }
  | { take: "option"; value: number | string | boolean }
  | { take: "allBut" | "upTo"; name: string; level: number };

/** The first case whose tests all hold is the one to follow. The last has none. */
export interface ThumbCase {
  tests: Test[];
  advice: Advice;
}

type Branching = Advice | { test: Test; opposite: Test; yes: Branching; no: Branching };

const printTest = ({ name, is, value }: Test) =>
  typeof value === "boolean" ? `${value ? "" : "not "}${name}` : `${name} ${is} ${value}`;
/** A later bound on the same side of a name is always the tighter one. */
const isOtherThan = (later: Test) => (test: Test) =>
  test.name !== later.name || test.is !== later.is || test.is === "!=";
const isAnswer = (part: Branching, answer: boolean) => "value" in part && part.value === answer;

/** Text, and how loosely it is bound: 0 for a sum or less, then `and`, `or` and `if`. */
type Printed = { text: string; looseness: number };
const within = ({ text, looseness }: Printed, most: number) => (looseness > most ? `(${text})` : text);
function asTyped(expression: Expression): Printed {
  const isLoose =
    expression.kind === "conditional" || (expression.kind === "binary" && ["and", "or"].includes(expression.operator));
  return { text: textAt(expression.place), looseness: isLoose ? 3 : 0 };
}

export class ThumbWriter {
  private readonly root: Branching;

  constructor(
    private readonly decision: Decision,
    private readonly thumb: Thumb,
    private readonly symbols: Symbols,
  ) {
    this.root = this.branching(thumb.tree);
  }

  get expression(): string {
    return this.print(this.root).text;
  }

  get cases(): ThumbCase[] {
    const list = (part: Branching, tests: Test[]): ThumbCase[] =>
      "test" in part
        ? [...list(part.yes, [...tests.filter(isOtherThan(part.test)), part.test]), ...list(part.no, tests)]
        : [{ tests, advice: part }];
    return list(this.root, []);
  }

  /** The shorter side of each condition comes first, and a plain yes before a plain no. */
  private branching(tree: Tree): Branching {
    if ("leaf" in tree) return this.advice(this.thumb.actions[tree.leaf]!);
    const [test, opposite] = this.testsOf(tree.condition);
    const yes = this.branching(tree.yes);
    const no = this.branching(tree.no);
    const longer = conditionsIn(tree.yes) - conditionsIn(tree.no);
    const swaps = longer > 0 || (longer === 0 && isAnswer(no, true));
    return swaps ? { test: opposite, opposite: test, yes: no, no: yes } : { test, opposite, yes, no };
  }

  private testsOf({ feature, value }: Condition): [Test, Test] {
    const { text: name, kind } = this.decision.features[feature]!;
    if (kind.is === "truth")
      return [
        { name, is: "==", value: false },
        { name, is: "==", value: true },
      ];
    if (kind.is !== "choice")
      return [
        { name, is: "<=", value },
        { name, is: ">=", value: value + 1 },
      ];
    const choice = this.symbols.choices[value]!;
    return [
      { name, is: "==", value: choice },
      { name, is: "!=", value: choice },
    ];
  }

  private advice(action: Action): Advice {
    const { site, features } = this.decision;
    if (action.take === "option") return { take: "option", value: shownOption(this.symbols, site.kind, action.value) };
    return "feature" in action
      ? { take: action.take, name: features[action.feature]!.text, level: action.level }
      : action;
  }

  private print(part: Branching): Printed {
    if (!("test" in part)) return this.printAdvice(part);
    const test = printTest(part.test);
    const no = this.print(part.no);
    if (isAnswer(part.yes, true) && isAnswer(part.no, false)) return { text: test, looseness: 0 };
    if (isAnswer(part.yes, true)) return { text: `${test} or ${within(no, 2)}`, looseness: 2 };
    if (isAnswer(part.yes, false)) return { text: `${printTest(part.opposite)} and ${within(no, 1)}`, looseness: 1 };
    const yes = this.print(part.yes);
    if (isAnswer(part.no, false)) return { text: `${test} and ${within(yes, 1)}`, looseness: 1 };
    if (isAnswer(part.no, true)) return { text: `${printTest(part.opposite)} or ${within(yes, 2)}`, looseness: 2 };
    return { text: `${within(yes, 0)} if ${test} else ${no.text}`, looseness: 3 };
  }

  private printAdvice(advice: Advice): Printed {
    const { usually, options } = this.decision.site.statement;
    const plain = (text: string) => ({ text, looseness: 0 });
    switch (advice.take) {
      case "usual":
        return asTyped(usually);
      case "option":
        return plain(String(advice.value));
      case "allBut":
        return plain(
          advice.level === 0 ? advice.name : `${advice.name} ${advice.level > 0 ? "-" : "+"} ${Math.abs(advice.level)}`,
        );
      case "upTo":
        return plain(`${advice.level} - ${advice.name}`);
      case "most":
      case "least": {
        const endOf = ({ from, to = from }: Option) => asTyped(advice.take === "most" ? to : from);
        const open = options.find(({ condition }) => !condition);
        const ends = options.map((option): Printed => {
          if (!option.condition) return endOf(option);
          const text = `${within(endOf(option), 0)} if ${textAt(option.condition.place)} else ${open ? within(endOf(open), 0) : 0}`;
          return { text, looseness: 3 };
        });
        return ends.length === 1
          ? ends[0]!
          : plain(`${advice.take === "most" ? "max" : "min"}(${ends.map(({ text }) => text).join(", ")})`);
      }
    }
  }
}
