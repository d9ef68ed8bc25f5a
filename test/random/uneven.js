import fc from "fast-check";

// Random rules with uneven work: rare costly branches, loops of changing length and a long list. A few coins aside, their dice are
// a generator in the rules themselves, seeded by the soul's first roll. So each seed has few outcomes, and they are played here.

export const SEEDS = 128;
const ITEMS = 9;
const NAMES = ["a", "b", "c"];

const next = (soul) => (soul.x = (5 * soul.x + 3) % SEEDS) >> 3;

/** An expression is its text, and what it comes to for a soul. All lie from 0 to 49. */
const number = fc.oneof(
  fc.constantFrom(...NAMES).map((name) => ({ text: name, of: (soul) => soul[name] })),
  fc.constant({ text: "next()", of: next }),
  fc.constant({ text: "lives", of: (soul) => soul.lives }),
  fc.integer({ min: 1, max: ITEMS }).map((item) => ({ text: `list[${item}]`, of: (soul) => soul.list[item - 1] })),
  fc.constantFrom(...NAMES).map((name) => ({
    text: `list[1 + ${name} mod ${ITEMS}]`,
    of: (soul) => soul.list[soul[name] % ITEMS],
  })),
  fc.constant({ text: "list[at]", of: (soul) => soul.list[soul.at - 1] }),
);

/** A statement is its lines, and a generator that plays it. That yields for a coin, and returns any way out. */
const plain = (text, play) => ({
  lines: [text],
  // oxlint-disable-next-line require-yield
  *play(soul) {
    return void play(soul);
  },
});
const indented = ({ lines }) => lines.map((line) => `  ${line}`);
const inTurn = (parts) => ({
  lines: parts.flatMap(({ lines }) => lines),
  *play(soul) {
    for (const part of parts) {
      const way = yield* part.play(soul);
      if (way) return way;
    }
    return undefined;
  },
});
const when = (below, yes, no) => ({
  lines: [`if next() < ${below}:`, ...indented(yes), ...(no ? ["else:", ...indented(no)] : [])],
  *play(soul) {
    const taken = next(soul) < below ? yes : no;
    return taken && (yield* taken.play(soul));
  },
});
const wayOut = (text, way) => ({
  lines: [text],
  // oxlint-disable-next-line require-yield
  *play() {
    return way;
  },
});

const simple = fc.oneof(
  {
    weight: 4,
    arbitrary: fc
      .tuple(fc.constantFrom(...NAMES), number, number)
      .map(([name, p, q]) =>
        plain(
          `${name} = (3 x ${p.text} + ${q.text}) mod 50`,
          (soul) => (soul[name] = (3 * p.of(soul) + q.of(soul)) % 50),
        ),
      ),
  },
  fc
    .tuple(fc.constantFrom(...NAMES), fc.constantFrom(...NAMES))
    .map(([to, from]) => plain(`${to} = ${from}`, (soul) => (soul[to] = soul[from]))),
  fc.constant(plain(`at = 1 + next() mod ${ITEMS}`, (soul) => (soul.at = 1 + (next(soul) % ITEMS)))),
  number.map((p) => plain(`list[at] = ${p.text}`, (soul) => (soul.list[soul.at - 1] = p.of(soul)))),
  fc.constant(
    plain(
      "if list[at] < 49: list[at] += 1",
      (soul) => (soul.list[soul.at - 1] = Math.min(49, soul.list[soul.at - 1] + 1)),
    ),
  ),
  fc
    .tuple(fc.integer({ min: 1, max: ITEMS }), number)
    .map(([item, p]) => plain(`list[${item}] = ${p.text}`, (soul) => (soul.list[item - 1] = p.of(soul)))),
  fc.constant(plain("mark hit", (soul) => (soul.hits[soul.lives] = 1))),
);

const coin = {
  lines: ["if coins < 2:", "  coins += 1", "  if d2 == 1: next()"],
  *play(soul) {
    if (soul.coins < 2 && ++soul.coins && (yield)) next(soul);
  },
};

function loop(kind, below, body, depth) {
  const turns = `turns${depth}`;
  const head = {
    while: [`${turns} = 0`, `while ${turns} < 6 and next() < ${below}:`, `  ${turns} += 1`],
    repeat: ["repeat next() / 4:"],
    fixed: ["repeat 3:"],
  }[kind];
  return {
    lines: [...head, ...indented(body)],
    *play(soul) {
      const most = { while: () => 6, repeat: () => next(soul) >> 2, fixed: () => 3 }[kind]();
      for (let turn = 0; turn < most && (kind !== "while" || next(soul) < below); turn++) {
        const way = yield* body.play(soul);
        if (way) return way === "break" ? undefined : way;
      }
      return undefined;
    },
  };
}

function block(depth, isInLoop) {
  const ways = [
    wayOut("end gone", "gone"),
    wayOut("end lost", "lost"),
    wayOut("return", "return"),
    ...(isInLoop ? [wayOut("break", "break")] : []),
  ];
  const leaving = fc
    .tuple(fc.integer({ min: 1, max: 2 }), fc.constantFrom(...ways))
    .map(([below, way]) => when(below, way));
  const nested = () => [
    fc
      .tuple(fc.integer({ min: 1, max: 8 }), block(depth - 1, isInLoop), fc.option(block(0, isInLoop), { freq: 2 }))
      .map(([below, yes, no]) => when(below, yes, no ?? undefined)),
    fc
      .tuple(
        fc.constantFrom("while", "while", "repeat", "fixed"),
        fc.integer({ min: 2, max: 12 }),
        block(depth - 1, true),
      )
      .map(([kind, below, body]) => loop(kind, below, body, depth)),
  ];
  const statement = fc.oneof(
    { weight: 5, arbitrary: simple },
    leaving,
    fc.constant(coin),
    ...(depth > 0 ? nested().map((arbitrary) => ({ weight: 3, arbitrary })) : []),
  );
  return fc.array(statement, { minLength: 2, maxLength: 4 }).map(inTurn);
}

/** What a question can tell of a soul: its seed, and a digest of all else. */
export const DIGEST = "seed x 251 + (digest + 7 x gone + 11 x lost + 13 x lives + 17 x total(hit)) mod 251";

const PRELUDE = `state seed = d${SEEDS} - 1
state cursor = seed
state a = seed mod 50
state b = 0
state c = 7
state at = 1
state coins = 0
state digest = 0
state turns1 = 0
state turns2 = 0
state turns3 = 0
state list[${ITEMS}] = 2
fate gone
fate lost

def next():
  cursor = (5 x cursor + 3) mod ${SEEDS}
  return cursor / 8

rebirth:
  if lives > 99: mark hit
  digest = (3 x digest + cursor + a + 2 x b + 3 x c + list[1] + 2 x list[4] + 3 x list[at] + sum(list)) mod 251`;

/** The digest of one soul, whose coins fall as the bits of `coins`. */
function play(body, seed, lives, coins) {
  const soul = { x: seed, a: seed % 50, b: 0, c: 7, at: 1, coins: 0, lives: 0, hits: [], list: Array(ITEMS).fill(2) };
  let [digest, way, tossed] = [0, undefined, 0];
  while (soul.lives < lives && way !== "gone" && way !== "lost") {
    const { x, a, b, c, at, list } = soul;
    soul.lives++;
    digest =
      (3 * digest + x + a + 2 * b + 3 * c + list[0] + 2 * list[3] + 3 * list[at - 1] + list.reduce((p, q) => p + q)) %
      251;
    const life = body.play(soul);
    let step = life.next();
    while (!step.done) step = life.next((coins >> tossed++) & 1);
    way = step.value;
  }
  return (
    seed * 251 +
    ((digest + ({ gone: 7, lost: 11 }[way] ?? 0) + 13 * soul.lives + 17 * soul.hits.filter(Boolean).length) % 251)
  );
}

/** Rules as text, and the chance of each value of `DIGEST` after some lives. */
export const unevenRules = block(3, false).map((body) => ({
  text: [PRELUDE, ...indented(body)].join("\n"),
  spreadAfter(lives) {
    const spread = new Map();
    for (let outcome = 0; outcome < 4 * SEEDS; outcome++) {
      const value = play(body, outcome >> 2, lives, outcome & 3);
      spread.set(value, (spread.get(value) ?? 0) + 1 / (4 * SEEDS));
    }
    return spread;
  },
  [fc.toStringMethod]() {
    return this.text;
  },
}));
