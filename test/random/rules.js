// Random rules, each as text and as plain JavaScript that plays it. Shares no code with `src`.
import fc from "fast-check";
import { diceText, rollDice } from "./dice.js";

export const FAULT = Symbol("fault");
export const STATES = ["a", "b"];
export const MARKS = ["m1", "m2", "w1", "w2", "w3", "w4"];
export const FATES = ["f1", "f2"];

function whole(number) {
  if (number !== (number | 0)) throw FAULT;
  return number | 0;
}

const OPERATORS = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  x: (a, b) => a * b,
  "/": (a, b) => Math.floor(a / b),
  mod: (a, b) => ((a % b) + b) % b,
  "==": (a, b) => Number(a === b),
  "!=": (a, b) => Number(a !== b),
  "<": (a, b) => Number(a < b),
  "<=": (a, b) => Number(a <= b),
  ">": (a, b) => Number(a > b),
  ">=": (a, b) => Number(a >= b),
};
const MODIFIERS = ["kh1", "kh2", "kl1", "kl2", "dh1", "dl1", "ro1", "ro>=2", "ro<=1", "rr1", "rr>=3", "!", "!!"];
const indent = (lines) => lines.map((line) => `  ${line}`);

class Writer {
  lets = 0;
  diceLeft = 4;

  constructor(draw) {
    this.below = (count) => draw() % count;
  }

  one(list) {
    return list[this.below(list.length)];
  }

  number(value = this.below(25) === 0 ? this.one([255, 1000, 32767, 70000, 2 ** 30]) : this.below(8) - 2) {
    return { text: value < 0 ? `(${value})` : `${value}`, play: () => value };
  }

  dice(scope) {
    if (this.diceLeft-- <= 0) return this.number();
    const count = this.below(5) === 0 ? this.clamped(scope, 0, -1, 2) : this.number(this.one([1, 1, 1, 2, 2, 3]));
    if (this.below(5) === 0) {
      const faces = this.clamped(scope, 0, 1, 5);
      return {
        text: `((${count.text})d(${faces.text}))`,
        play: (soul) => rollDice(count.play(soul), faces.play(soul), [], soul.roll),
      };
    }
    const faces = this.one([3, 3, 4, 4, 6, 6, "F", ...(count.text === "1" ? [2, 20, "66"] : [])]);
    const modifiers = Array.from({ length: this.one([0, 0, 0, 0, 1, 1, 2]) }, () => this.one(MODIFIERS))
      .filter((modifier, index) => !modifier.startsWith("!") || index === 0)
      .filter((modifier) => typeof faces === "number" || modifier !== "rr>=3");
    if (this.below(8) === 0) modifiers.push(this.one(["cs>=3", "cs=1", "cs<=2"]));
    return {
      text: `(${diceText(`(${count.text})`, faces, modifiers)})`,
      play: (soul) => rollDice(count.play(soul), faces, modifiers, soul.roll),
    };
  }

  clamped(scope, depth, low, high) {
    const { text, play } = this.value(scope, depth);
    return { text: `clamp(${text}, ${low}, ${high})`, play: (soul) => Math.min(high, Math.max(low, play(soul))) };
  }

  /** Usually safe; now and then it may be out of range. */
  index(scope) {
    return this.clamped(scope, 0, this.below(25) === 0 ? 0 : 1, 3);
  }

  value(scope, depth = 2) {
    const part = () => this.value(scope, depth - 1);
    const kind = this.one(
      depth > 0
        ? ["name", "dice", "dice", "op", "op", "op", "logic", "call", "item", "table", "def"]
        : ["name", "name", "number", "dice"],
    );
    if (kind === "number") return this.number();
    if (kind === "dice") return this.dice(scope);
    if (kind === "op") {
      const [sign, a] = [this.one([...Object.keys(OPERATORS), "+", "-"]), part()];
      const b =
        (sign === "/" || sign === "mod") && this.below(8) > 0
          ? this.one([() => this.number(this.one([2, 3, 7, -3, 100])), () => this.clamped(scope, 0, 1, 9)])()
          : part();
      return {
        text: `(${a.text} ${sign} ${b.text})`,
        play: (soul) => whole(OPERATORS[sign](a.play(soul), b.play(soul))),
      };
    }
    if (kind === "logic") {
      const [a, b] = [part(), part()];
      return this.one([
        { text: `(${a.text} and ${b.text})`, play: (soul) => Number(a.play(soul) !== 0 && b.play(soul) !== 0) },
        { text: `(${a.text} or ${b.text})`, play: (soul) => Number(a.play(soul) !== 0 || b.play(soul) !== 0) },
        { text: `(not ${a.text})`, play: (soul) => Number(a.play(soul) === 0) },
      ]);
    }
    if (kind === "call") {
      const [a, b, name] = [part(), part(), this.one(["min", "max"])];
      return this.one([
        { text: `${name}(${a.text}, ${b.text})`, play: (soul) => Math[name](a.play(soul), b.play(soul)) },
        { text: `abs(${a.text})`, play: (soul) => whole(Math.abs(a.play(soul))) },
        { text: `(-${a.text})`, play: (soul) => whole(-a.play(soul)) },
        { text: `${name}(list)`, play: (soul) => Math[name](...soul.list) },
      ]);
    }
    if (kind === "item") {
      const index = this.index(scope);
      return { text: `list[${index.text}]`, play: (soul) => soul.list[index.play(soul) - 1] ?? whole(NaN) };
    }
    const callee = this[kind];
    if ((kind === "table" || kind === "def") && callee && scope.canCall) {
      const argument = part();
      return {
        text: `${kind === "def" ? "step" : "chart"}(${argument.text})`,
        play: (soul) => callee(soul, argument.play(soul)),
      };
    }
    const name = this.one([...STATES, ...scope.lets, ...scope.lets, "lives", "m1"]);
    return { text: name, play: (soul) => soul[name] };
  }

  /** Rows that cover everything, but for a rare gap. */
  rows(bodies) {
    let edge = this.below(3) - 1;
    const rows = bodies.map((body, index) => {
      const from = index === 0 ? -Infinity : edge + 1 + Number(this.below(40) === 0);
      const to = index === bodies.length - 1 ? Infinity : (edge = Math.max(from, edge) + this.one([0, 0, 1, 2, 20]));
      return {
        from,
        to,
        body,
        text:
          index === 0
            ? `${to} or less`
            : to === Infinity
              ? this.one([`${from}+`, `${from} or more`])
              : `${from}..${to}`,
      };
    });
    return { rows, find: (value) => rows.find(({ from, to }) => from <= value && value <= to)?.body ?? whole(NaN) };
  }

  block(outer, depth, length = 1 + this.below(2)) {
    const scope = { ...outer, lets: [...outer.lets] };
    const statements = Array.from({ length }, () => this.statement(scope, depth));
    return {
      lines: statements.flatMap(({ lines }) => lines),
      play: (soul) => statements.forEach(({ play }) => play(soul)),
    };
  }

  statement(scope, depth) {
    const simple = ["assign", "assign", "assign", "let", "item", "mark", "record", "exit"];
    const kind = this.one(depth > 0 ? [...simple, "if", "if", "on", "repeat", "for", "while"] : simple);
    const line = (text, play) => ({ lines: [text], play });
    const value = this.value(scope, this.below(3));
    switch (kind) {
      case "assign":
      case "item": {
        const [name, sign, index] = [
          this.one([...STATES, ...scope.lets]),
          this.one(["", "+", "+", "-"]),
          kind === "item" && this.index(scope),
        ];
        return line(`${index ? `list[${index.text}]` : name} ${sign}= ${value.text}`, (soul) => {
          const [home, key] = index ? [soul.list, index.play(soul) - 1] : [soul, name];
          const before = whole(home[key]);
          home[key] = sign ? whole(OPERATORS[sign](before, value.play(soul))) : value.play(soul);
        });
      }
      case "let": {
        const name = `v${this.lets++}`;
        scope.lets.push(name);
        return line(`let ${name} = ${value.text}`, (soul) => (soul[name] = value.play(soul)));
      }
      case "mark": {
        const name = this.one(["m1", "m2"]);
        return line(`mark ${name}`, (soul) => (soul[name] = 1));
      }
      case "record":
        return line(`record r = ${value.text}`, (soul) => (soul.r = value.play(soul)));
      case "exit": {
        const fate = this.one([...FATES, undefined]);
        return line(`if ${value.text} > 2: ${fate ? `end ${fate}` : scope.inDef ? "return 3" : "return"}`, (soul) => {
          if (value.play(soul) > 2) throw fate ? { fate } : { returned: 3 };
        });
      }
      case "if": {
        const [yes, other, maybe, no] = [
          this.block(scope, depth - 1),
          this.value(scope, 1),
          this.block(scope, depth - 1),
          this.block(scope, depth - 1),
        ];
        if (this.below(2))
          return {
            lines: [`if ${value.text}:`, ...indent(yes.lines)],
            play: (soul) => value.play(soul) && yes.play(soul),
          };
        const lines = [
          `if ${value.text}:`,
          ...indent(yes.lines),
          `elif ${other.text}:`,
          ...indent(maybe.lines),
          "else:",
          ...indent(no.lines),
        ];
        return { lines, play: (soul) => (value.play(soul) ? yes : other.play(soul) ? maybe : no).play(soul) };
      }
      case "on": {
        const marking = (name) => line(`mark ${name}`, (soul) => (soul[name] = 1));
        const { rows, find } = this.rows(
          this.below(2) ? MARKS.slice(2).map(marking) : [1, 2, 3].map(() => this.block(scope, depth - 1, 1)),
        );
        const lines = rows.flatMap(({ text, body }) => [`${text}:`, ...indent(body.lines)]);
        return { lines: [`on ${value.text}:`, ...indent(lines)], play: (soul) => find(value.play(soul)).play(soul) };
      }
      default:
        return this.loop(kind, scope, depth);
    }
  }

  loop(kind, scope, depth) {
    const count = this.below(2) ? this.number(2) : this.clamped(scope, 0, -1, 3);
    const name = `v${this.lets++}`;
    const body = this.block({ ...scope, lets: kind === "for" ? [...scope.lets, name] : scope.lets }, depth - 1);
    const head = {
      repeat: [`repeat ${count.text}:`],
      for: [`for ${name} in 1..${count.text}:`],
      while: [`let ${name} = ${count.text}`, `while ${name} > 0:`, `  ${name} -= 1`],
    }[kind];
    const play = (soul) => {
      for (let turn = 1, turns = count.play(soul); turn <= turns; turn++) {
        soul[name] = turn;
        body.play(soul);
      }
    };
    return { lines: [...head, ...indent(body.lines)], play };
  }

  rules() {
    const bare = { lets: [] };
    const entry = this.one([() => this.number(), () => this.value(bare, 1), () => this.plainDie()]);
    const table = this.rows(Array.from({ length: this.one([2, 3, 4, 14]) }, entry));
    this.table = (soul, value) => table.find(value).play(soul);
    this.diceLeft = 1;
    const inner = { lets: ["given"], inDef: true };
    const [work, result] = [this.block(inner, 1), this.value(inner, 1)];
    const returning = (play) => {
      try {
        return play();
      } catch (thrown) {
        if (thrown.returned === undefined) throw thrown;
        return thrown.returned;
      }
    };
    this.def = (soul, given) => returning(() => (work.play(Object.assign(soul, { given })), result.play(soul)));
    this.diceLeft = 3;
    const rebirth = this.block({ lets: [], canCall: true }, 2, 2 + this.below(3));
    const start = this.one([this.plainDie(), this.number(0)]);
    const text = [
      `state a = ${start.text}`,
      "state b = 1",
      "state list[3] = 2",
      ...FATES.map((fate) => `fate ${fate}`),
      "def spare():",
      ...indent([...MARKS.map((mark) => `mark ${mark}`), "record r = 0"]),
      "table chart:",
      ...indent(table.rows.map((row) => `${row.text}: ${row.body.text}`)),
      "def step(given):",
      ...indent([...work.lines, `return ${result.text}`]),
      "rebirth:",
      ...indent(rebirth.lines),
    ].join("\n");
    return {
      text,
      toString: () => `\n${text}\n`,
      setUp: (roll) => ({ a: start.play({ roll }), b: 1, list: [2, 2, 2] }),
      live: (soul) => returning(() => rebirth.play(soul)),
    };
  }

  plainDie() {
    const faces = this.one([2, 3, 4]);
    return { text: `d${faces}`, play: (soul) => soul.roll(faces) };
  }
}

export const randomRules = fc
  .infiniteStream(fc.noBias(fc.nat({ max: 2 ** 30 })))
  .map((stream) => new Writer(() => stream.next().value).rules());
