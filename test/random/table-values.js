// Random expressions over pools, decks, lists and members, each as text and as plain JavaScript. Shares no code with `src`.
// A player `p` has `roll`, the `game`, the member `me`, and its `locals`.
import { rollEach } from "./dice.js";
import { FAULT } from "./rules.js";

export const TESTS = {
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};
export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
export const fault = () => {
  throw FAULT;
};
const falling = (dice) => dice.toSorted((a, b) => b - a);
const form = (text, play) => ({ text, play });
const SUMMARIES = {
  count: (dice) => dice.length,
  sum,
  max: (dice) => falling(dice)[0] ?? 0,
  min: (dice) => falling(dice).at(-1) ?? 0,
  matches: (dice) => Math.max(0, ...dice.map((die) => dice.filter((other) => other === die).length)),
};

export function drawCard({ game, roll }) {
  if (game.deck.length === 0) fault();
  return game.deck.splice(roll(game.deck.length) - 1, 1)[0];
}

export class ValueWriter {
  diceLeft = 0;

  constructor(draw) {
    this.below = (count) => draw() % count;
  }

  one(list) {
    return list[this.below(list.length)];
  }

  /** Runs one of the makers that are there. */
  either(...makers) {
    return this.one(makers.filter(Boolean))();
  }

  number(value = this.below(5)) {
    return form(`${value}`, () => value);
  }

  /** A value without dice. */
  known(scope) {
    const name = scope.lets.length > 0 && this.one(scope.lets);
    return this.either(
      () => this.number(),
      name && (() => form(name, (p) => p.locals[name])),
      scope.isMember && (() => form("a", (p) => p.me.a)),
      scope.isMember && (() => form("a", (p) => p.me.a)),
      scope.isMember && this.below(2) && (() => form("lives", (p) => p.me.lives)),
      scope.isMember && this.below(2) && (() => form("m", (p) => (p.me.life ?? p.me).m)),
      scope.seesShared && (() => form("s", (p) => p.game.s)),
      scope.isParty && this.below(3) === 0 && (() => form("adventures", (p) => p.game.steps)),
    );
  }

  small(scope, low = -1, high = 3) {
    const { text, play } = this.known(scope);
    return form(`clamp(${text} - 1, ${low}, ${high})`, (p) => Math.min(high, Math.max(low, play(p) - 1)));
  }

  die(faces = this.one([2, 2, 3])) {
    return this.diceLeft-- > 0 ? form(`d${faces}`, (p) => p.roll(faces)) : this.number();
  }

  /** Dice, which play as a list. */
  dice(scope) {
    this.diceLeft -= 2;
    const count = this.below(3) === 0 ? this.small(scope) : this.number(this.one([1, 2, 2, 3, 3]));
    if (this.below(8) === 0) {
      const sides = this.small(scope, 1, 3);
      return form(`(${count.text})d(${sides.text})`, (p) => rollEach(count.play(p), sides.play(p), [], p.roll));
    }
    const [written, faces] = this.one([
      ["2", 2],
      ["3", 3],
      ["3", 3],
      ["4", 4],
      ["F", "F"],
      ["{0, 0, 3}", [0, 0, 3]],
      ["{5, -4..-3}", [5, -4, -3]],
      ["{1, 2, 2}", [1, 2, 2]],
    ]);
    const modifiers = Array.from({ length: this.one([0, 0, 0, 1, 1, 2]) }, (_, at) => {
      const word = this.one([
        "kh",
        "kl",
        "dh",
        "dl",
        "ro<=",
        "ro=",
        "rr=",
        ...(at === 0 && this.below(3) === 0 ? ["!", "!", "!!"] : []),
      ]);
      const amount = word.startsWith("!")
        ? form("", () => "")
        : this.below(2)
          ? this.small(scope)
          : this.number(1 + this.below(2));
      return { text: word + (amount.text && `(${amount.text})`), play: (p) => word + amount.play(p) };
    });
    return form(`(${count.text})d${written}${modifiers.map(({ text }) => text).join("")}`, (p) =>
      rollEach(
        count.play(p),
        faces,
        modifiers.map(({ play }) => play(p)),
        p.roll,
      ),
    );
  }

  /** One item of `pool(...)`. */
  item(scope, depth) {
    const single = ({ text, play }) => form(`0 + ${text}`, (p) => [play(p)]);
    return this.either(
      this.diceLeft > 0 && (() => this.dice(scope)),
      this.diceLeft > 0 && (() => this.dice(scope)),
      this.diceLeft > 0 && (() => this.dice(scope)),
      () =>
        single(
          this.either(
            () => this.known(scope),
            () => this.die(),
          ),
        ),
      depth > 0 && (() => this.pool(scope, depth - 1)),
    );
  }

  /** `p >= X`, which plays as the dice that match. */
  matching(scope, pool) {
    const [sign, limit] = [
      this.one(Object.keys(TESTS)),
      this.either(
        () => this.number(),
        () => this.known(scope),
        () => this.die(),
      ),
    ];
    if (this.below(6) === 0)
      return form(`${limit.text} ${sign} ${pool.text}`, (p) => {
        const bound = limit.play(p);
        return pool.play(p).filter((die) => TESTS[sign](bound, die));
      });
    return form(`${pool.text} ${sign} ${limit.text}`, (p) => {
      const [dice, bound] = [pool.play(p), limit.play(p)];
      return dice.filter((die) => TESTS[sign](die, bound));
    });
  }

  pool(scope, depth = 2) {
    const name = scope.pools.length > 0 && this.one(scope.pools);
    const held = name && (() => form(name, (p) => p.locals[name]));
    const gathered = () => {
      const items = Array.from({ length: this.one([1, 1, 2]) }, () => this.item(scope, depth - 1));
      return form(`pool(${items.map(({ text }) => text).join(", ")})`, (p) =>
        falling(items.flatMap(({ play }) => play(p))),
      );
    };
    const only = () => {
      const { text, play } = this.matching(scope, this.pool(scope, depth - 1));
      return form(`only(${text})`, play);
    };
    const ranked = () => {
      const [word, many, pool] = [
        this.one(["highest", "lowest"]),
        this.either(
          () => this.number(2),
          () => this.small(scope),
        ),
        this.pool(scope, depth - 1),
      ];
      return form(`${word}(${many.text}, ${pool.text})`, (p) => {
        const [size, dice] = [Math.max(0, many.play(p)), pool.play(p)];
        return word === "highest" ? dice.slice(0, size) : dice.slice(Math.max(0, dice.length - size));
      });
    };
    const hand = () => {
      this.diceLeft -= 2;
      const many = this.either(
        () => this.number(2),
        () => this.small(scope),
      );
      return form(`draw(cards, min(count(cards) + ${this.slack}, ${many.text}))`, (p) => {
        const length = Math.max(0, Math.min(p.game.deck.length + this.slack, many.play(p)));
        return falling(Array.from({ length }, () => drawCard(p)));
      });
    };
    const picked = () => {
      const [test, yes, no] = [this.known(scope), this.pool(scope, 0), this.pool(scope, 0)];
      return form(`(${yes.text} if ${test.text} > 1 else ${no.text})`, (p) => (test.play(p) > 1 ? yes : no).play(p));
    };
    const widened = () => {
      const inner = this.pool(scope, depth - 1);
      return form(`widen(${inner.text})`, (p) => {
        const dice = inner.play(p);
        return dice.length > 2 ? dice.slice(0, 2) : falling([...dice, 7]);
      });
    };
    return this.either(
      gathered,
      held,
      held,
      held,
      depth > 0 && only,
      depth > 0 && ranked,
      depth > 0 && this.below(3) === 0 && this.one([picked, widened]),
      scope.hasDeck && this.diceLeft > 0 && hand,
      scope.hasList && this.below(2) && (() => form("pool(list)", (p) => falling(p.game.list))),
    );
  }

  summary(scope) {
    const pool = this.pool(scope);
    const word = this.one([...Object.keys(SUMMARIES), "matching", "matching", "rank"]);
    if (word in SUMMARIES) return form(`${word}(${pool.text})`, (p) => SUMMARIES[word](pool.play(p)));
    if (word === "rank" && !pool.text.startsWith("(")) {
      const rank = this.one([1, 1, 2]);
      const padded = this.slack ? pool.text : `pool(${pool.text}, -9, -9)`;
      return form(`${padded}[${rank}]`, (p) => [...pool.play(p), ...(this.slack ? [] : [-9, -9])][rank - 1] ?? fault());
    }
    return this.counted(scope, pool);
  }

  counted(scope, many) {
    const { text, play } = this.matching(scope, many);
    return form(`count(${text})`, (p) => play(p).length);
  }

  ofMembers() {
    const limit = 1 + this.below(3);
    const living = ({ game }) => game.seats.filter(({ fate }) => !fate).map(({ a }) => a);
    const seats = (text, test) => form(`members(${text})`, ({ game }) => game.seats.filter(test).length);
    return this.one([
      seats("alive", ({ fate }) => !fate),
      seats("f1", ({ fate }) => fate === "f1"),
      seats(`a >= ${limit}`, ({ a }) => a >= limit),
      seats("m", ({ m }) => m),
      ...["sum", "min", "max"].map((word) => form(`${word}(a of members)`, (p) => SUMMARIES[word](living(p)))),
    ]);
  }

  card() {
    this.diceLeft--;
    const limit = this.one([2, 3, 4]);
    const drawn = this.slack ? "draw(cards)" : "(draw(cards) if count(cards) else 0)";
    const play = (p) => (this.slack || p.game.deck.length > 0 ? drawCard(p) : 0);
    if (this.below(4) === 0) return form(drawn, play);
    const text = this.slack ? `(draw(cards) >= ${limit})` : `(count(cards) and draw(cards) >= ${limit})`;
    return form(text, (p) => Number(play(p) >= limit));
  }

  value(scope) {
    const added = () => {
      const { text, play } = this.dice(scope);
      return form(text, (p) => sum(play(p)));
    };
    const grid = () => {
      const [first, second] = [this.die(), this.known(scope)];
      return form(`grid(${first.text}, ${second.text})`, (p) => {
        const [row, column] = [first.play(p), second.play(p)];
        if (row === 2) return column === 1 || column === 3 ? 2 : 3;
        return row <= 1 && column <= 1 ? 0 : row <= 1 && column <= 4 ? 1 : 4;
      });
    };
    const onList = () => {
      const word = this.one(["sum", "max", "min", "matches"]);
      return this.either(
        () => form(`${word}(list)`, (p) => SUMMARIES[word](p.game.list)),
        () =>
          this.counted(
            scope,
            form("list", (p) => [...p.game.list]),
          ),
        this.below(3) === 0 && (() => form("list[2]", (p) => p.game.list[1])),
      );
    };
    return this.either(
      () => this.known(scope),
      this.diceLeft > 0 && (() => this.die()),
      this.diceLeft > 0 && (() => this.die()),
      this.diceLeft > 0 && this.below(2) && grid,
      scope.hasPools && this.diceLeft > 0 && added,
      scope.hasPools && (() => this.summary(scope)),
      scope.hasPools && (() => this.summary(scope)),
      scope.hasPools && (() => this.summary(scope)),
      scope.hasDeck && this.diceLeft > 0 && (() => this.card()),
      scope.hasDeck && this.diceLeft > 0 && (() => this.card()),
      scope.hasDeck &&
        this.below(2) &&
        (() =>
          this.counted(
            scope,
            form("cards", (p) => [...p.game.deck]),
          )),
      scope.hasList && onList,
      scope.seesMembers && (() => this.ofMembers()),
    );
  }
}

/** What the expressions need declared. */
export const DECLARATIONS = [
  "table grid:",
  "  1 or less by 1 or less: 0",
  "  1 or less by 2-4: 1",
  "  2 by 1, 3: 2",
  "  2 by else: 3",
  "  else: 4",
  "def widen(dice):",
  "  if count(dice) > 2: return highest(2, dice)",
  "  return pool(dice, 7)",
];
