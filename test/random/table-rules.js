// Random rules with pools, decks, lists, parties and decisions, each as text and as a plain player. Shares no code with `src`.
import fc from "fast-check";
import { DECLARATIONS, drawCard, fault, ValueWriter } from "./table-values.js";

const indent = (lines) => lines.map((line) => `  ${line}`);
const line = (text, play) => ({ lines: [text], play });
const under = (head, body, play) => ({ lines: [head, ...indent(body.lines)], play });
const clamp = (value) => Math.min(3, Math.max(0, value));
const CARDS = [1, 2, 2, 3, 4];
const BREAK = Symbol("break");
const ENDED = Symbol("ended");
const ALL_ENDED = Symbol("all ended");
const RETURNED = Symbol("returned");

function catching(signals, play) {
  try {
    play();
  } catch (thrown) {
    if (!signals.includes(thrown)) throw thrown;
  }
}

function end(member, fate) {
  member.fate = fate;
  member.totals[fate]++;
}

/** A mark or a record counts once for each life, and once for all that is outside them. */
function note({ me }, name, value) {
  me[name] = value;
  (me.life ?? me.outside)[name] = value;
}

class Writer extends ValueWriter {
  names = 0;
  slack = Number(this.below(12) === 0);

  block(outer, depth, length = 1 + this.below(2)) {
    const scope = { ...outer, lets: [...outer.lets], pools: [...outer.pools] };
    return this.joined(Array.from({ length }, () => this.statement(scope, depth)));
  }

  joined(statements) {
    return { lines: statements.flatMap(({ lines }) => lines), play: (p) => statements.forEach(({ play }) => play(p)) };
  }

  /** A statement that happens only sometimes. */
  sometimes(scope, text, play) {
    const test = this.value(scope);
    return line(`if ${test.text} == 1: ${text}`, (p) => test.play(p) === 1 && play(p));
  }

  jump(scope, text, signal) {
    return this.sometimes(scope, text, () => {
      throw signal;
    });
  }

  ending(scope) {
    const fate = this.one(["f1", "f2"]);
    return this.sometimes(scope, `end ${fate}`, (p) => {
      for (const member of p.me ? [p.me] : p.game.seats) if (!member.fate) end(member, fate);
      throw p.me ? ENDED : ALL_ENDED;
    });
  }

  ofMember(scope) {
    const value = this.value(scope);
    return this.either(
      () => line(`a = clamp(${value.text}, 0, 3)`, (p) => (p.me.a = clamp(value.play(p)))),
      () => line(`a += ${value.text} > 1`, (p) => (p.me.a += Number(value.play(p) > 1))),
      () => line(`if ${value.text} > 1: mark m`, (p) => value.play(p) > 1 && note(p, "m", 1)),
      () => line(`record r = ${value.text}`, (p) => note(p, "r", value.play(p))),
      () =>
        line(
          `record how = well if ${value.text} > 1 else ill in ill, well`,
          (p) => (p.me.how = value.play(p) > 1 ? "well" : "ill"),
        ),
    );
  }

  ofParty(scope) {
    const value = this.value(scope);
    return this.either(
      () =>
        line(`s += ${value.text} > 1`, (p) => {
          const before = p.game.s;
          p.game.s = before + Number(value.play(p) > 1);
        }),
      scope.seesShared && (() => line(`s = clamp(${value.text}, 0, 3)`, (p) => (p.game.s = clamp(value.play(p))))),
      !scope.isMember && (() => line(`if ${value.text} > 1: mark q`, (p) => value.play(p) > 1 && (p.game.q = 1))),
    );
  }

  ofDeck(scope) {
    const name = `v${this.names++}`;
    const returned = () => {
      this.diceLeft--;
      const body = { lines: [`let ${name} = draw(cards)`, `if ${name} < 3: put(cards, ${name})`] };
      return under("if count(cards):", body, (p) => {
        const card = p.game.deck.length > 0 && drawCard(p);
        if (card && card < 3) p.game.deck.push(card);
      });
    };
    const reshuffled = () => {
      this.diceLeft--;
      const rows = { lines: ["on draw(cards):", "  1-2: pass", "  3: shuffle cards", "  4-5: pass"] };
      return under(
        "if count(cards):",
        rows,
        (p) => p.game.deck.length > 0 && drawCard(p) === 3 && (p.game.deck = [...CARDS]),
      );
    };
    const lesser = () => {
      this.diceLeft -= 2;
      return line(
        "if count(cards) >= 2: put(cards, min(draw(cards), draw(cards)))",
        (p) => p.game.deck.length >= 2 && p.game.deck.push(Math.min(drawCard(p), drawCard(p))),
      );
    };
    const card = this.one([1, 4, 5 + this.slack]);
    const hand = { lines: [`let ${name} = draw(cards, 2)`, `put(cards, only(${name} >= 2))`] };
    return this.either(
      () => this.sometimes(scope, "shuffle cards", (p) => (p.game.deck = [...CARDS])),
      () => this.sometimes(scope, `put(cards, ${card})`, (p) => p.game.deck.push(card > 5 ? fault() : card)),
      this.diceLeft > 0 && returned,
      this.diceLeft > 0 && reshuffled,
      this.diceLeft > 1 && lesser,
      this.diceLeft > 1 &&
        (() => {
          this.diceLeft -= 2;
          return under(
            "if count(cards) >= 2:",
            hand,
            (p) => p.game.deck.length >= 2 && p.game.deck.push(...[drawCard(p), drawCard(p)].filter((one) => one >= 2)),
          );
        }),
    );
  }

  /** Mostly ways that treat the items alike, and now and then one that only looks so. */
  ofList(scope) {
    const i = `v${this.names++}`;
    const amount = this.either(
      () => this.known(scope),
      () => this.number(1),
    );
    const item = `list[${i}]`;
    const twist = this.below(3) === 0 ? this.one(["index", "running", "break", "last", "first"]) : "";
    const gain = { index: i, running: "sum(list) mod 2" }[twist] ?? amount.text;
    const extra = {
      break: [`if ${item} == 2: break`],
      last: [`t = ${item}`],
      first: [`list[1] = (list[1] + ${item}) mod 3`],
    }[twist] ?? [`t += ${item} > 2`];
    const body = { lines: [`${item} = (${item} + ${gain}) mod 4`, ...extra] };
    const turn = (p, at) => {
      const { list } = p.game;
      const added = { index: at, running: (list[0] + list[1] + list[2]) % 2 }[twist] ?? amount.play(p);
      list[at - 1] = (((list[at - 1] + added) % 4) + 4) % 4;
      if (twist === "last") p.game.t = list[at - 1];
      else if (twist === "first") list[0] = (list[0] + list[at - 1]) % 3;
      else if (twist !== "break") p.game.t += Number(list[at - 1] > 2);
    };
    if (this.below(2) && this.diceLeft-- > 0) {
      const faces = this.one([3, 3, 3, 2]);
      return {
        lines: [`let ${i} = d${faces}`, ...body.lines.filter((one) => !one.endsWith("break"))],
        play: (p) => turn(p, p.roll(faces)),
      };
    }
    const last = this.one([3, 3, 3, 2]);
    return under(`for ${i} in 1..${last}:`, { lines: [body.lines[0], ...extra] }, (p) => {
      for (let at = 1; at <= last; at++) {
        turn(p, at);
        if (twist === "break" && p.game.list[at - 1] === 2) break;
      }
    });
  }

  ofPool(scope) {
    const [pool, held] = [this.pool(scope), scope.pools.length > 0 && this.below(2) && this.one(scope.pools)];
    const name = held || `v${this.names++}`;
    if (!held) scope.pools.push(name);
    return line(`${held ? "" : "let "}${name} = ${pool.text}`, (p) => (p.locals[name] = pool.play(p)));
  }

  loop(scope, depth) {
    const name = `v${this.names++}`;
    const items = this.either(
      () => ({ text: "1..2", play: () => [1, 2] }),
      scope.hasPools && (() => this.pool(scope, 1)),
      scope.hasList && (() => ({ text: "list", play: (p) => [...p.game.list] })),
    );
    this.diceLeft = Math.min(this.diceLeft, 1);
    const body = this.block({ ...scope, lets: [...scope.lets, name], isInLoop: true }, depth - 1);
    const head = `for ${name} in ${items.text.startsWith("(") ? `pool${items.text}` : items.text}:`;
    return under(head, body, (p) =>
      catching([BREAK], () => items.play(p).forEach((item) => ((p.locals[name] = item), body.play(p)))),
    );
  }

  twoWay(scope, depth) {
    const [first, second] = [this.value(scope), this.known(scope)];
    const bodies = [1, 2, 3].map(() => this.block(scope, depth - 1, 1));
    const edge = scope.isMember && this.below(2) ? "edge" : "1";
    const heads = [`${edge} or less by 1 or less:`, `else by 2+:`, "else:"];
    const rows = { lines: bodies.flatMap((body, row) => under(heads[row], body).lines) };
    return under(`on ${first.text} by ${second.text}:`, rows, (p) => {
      const [a, b] = [first.play(p), second.play(p)];
      bodies[b >= 2 ? 1 : a <= (edge === "1" ? 1 : p.me.a) ? 0 : 2].play(p);
    });
  }

  decision(scope) {
    const name = `c${this.names++}`;
    const usually = this.small(scope, 0, 1);
    const [yes, no] = [this.block(scope, 0, 1), this.block(scope, 0, 1)];
    const lines = [
      `choose ${name} usually ${usually.text}`,
      `if ${name}:`,
      ...indent(yes.lines),
      "else:",
      ...indent(no.lines),
    ];
    return { lines, play: (p) => (p.choose(usually.play(p)) ? yes : no).play(p) };
  }

  members(scope, which = this.one(["each", "each", "any"])) {
    const inner = {
      ...scope,
      ...this.memberScope,
      isMember: true,
      isInLoop: which === "each" ? this.below(4) === 0 : scope.isInLoop,
      canReturn: false,
    };
    const life = this.below(3)
      ? this.sometimes(inner, "rebirth()", (p) => this.live(p))
      : line("rebirth()", (p) => this.live(p));
    const body = this.joined(
      [
        this.below(2) && this.block(inner, 0, 1),
        life,
        this.below(5) === 0 && life,
        this.below(3) === 0 && this.block(inner, 0, 1),
      ].filter(Boolean),
    );
    const act = (p, me) => catching([ENDED], () => body.play({ ...p, me }));
    return under(`${which} member:`, body, (p) => {
      const living = p.game.seats.filter(({ fate }) => !fate);
      if (which === "any") return living.length > 0 && act(p, living[p.roll(living.length) - 1]);
      catching([BREAK], () => p.game.seats.forEach((me) => me.fate || act(p, me)));
    });
  }

  recruit() {
    return line("recruit", (p) => {
      const free = p.game.seats.find(({ fate }) => fate);
      if (free) Object.assign(free, { a: this.start.play(p), lives: 0, fate: undefined });
    });
  }

  statement(scope, depth) {
    const branch = () => {
      const [test, body] = [this.value(scope), this.block(scope, depth - 1)];
      return under(`if ${test.text} > 1:`, body, (p) => test.play(p) > 1 && body.play(p));
    };
    return this.either(
      scope.isMember && (() => this.ofMember(scope)),
      scope.isMember && (() => this.ofMember(scope)),
      (scope.isMember || this.below(3) === 0) && (() => this.ending(scope)),
      (scope.addsToShared || !scope.isMember) && (() => this.ofParty(scope)),
      scope.hasPools && (() => this.ofPool(scope)),
      scope.hasDeck && (() => this.ofDeck(scope)),
      scope.hasList && (() => this.ofList(scope)),
      scope.hasList && (() => this.ofList(scope)),
      scope.isInLoop && (() => this.jump(scope, "break", BREAK)),
      scope.canReturn && this.below(3) === 0 && (() => this.jump(scope, "return", RETURNED)),
      scope.recruits && (() => this.recruit()),
      depth > 0 && scope.decides && (() => this.decision(scope)),
      depth > 0 && this.one([branch, () => this.loop(scope, depth), () => this.twoWay(scope, depth)]),
    );
  }

  live(p) {
    const { me } = p;
    me.lives++;
    me.life = { m: this.lifeMarks ? 0 : me.m };
    try {
      catching([RETURNED], () => this.rebirth.play({ ...p, locals: {} }));
    } finally {
      me.totals.m += this.lifeMarks ? me.life.m : 0;
      me.totals.r += me.life.r ?? 0;
      me.life = undefined;
    }
  }

  rules(decides) {
    const seats = this.one([0, 0, 0, 1, 2, 2, 2, 3]);
    const kit = this.one([
      "hasPools",
      "hasPools",
      "hasDeck",
      "hasList",
      seats ? "none" : "hasPools",
      seats ? "none" : "hasDeck",
    ]);
    const sharing = seats ? this.one([0, 0, 1, 1, 2, 3]) : 0;
    const extra = !seats && this.below(4) === 0 && { hasPools: true };
    const base = { lets: [], pools: [], isParty: seats > 0, [kit]: true, ...extra };
    this.memberScope = {
      addsToShared: sharing >= 1,
      seesShared: sharing >= 2,
      seesMembers: sharing >= 3,
      recruits: sharing >= 3 && this.below(4) === 0,
    };
    this.start = this.one([{ text: "d2", play: (p) => p.roll(2) }, this.number(1)]);
    this.diceLeft = seats > 1 ? 2 : 5;
    const lifeScope = { ...base, ...this.memberScope, isMember: true, canReturn: true, decides };
    this.rebirth = this.joined([
      this.block(lifeScope, 2, 2 + this.below(2)),
      ...(decides ? [this.decision(lifeScope)] : []),
      this.ending(lifeScope),
    ]);
    this.lifeMarks = this.rebirth.lines.some((one) => one.endsWith("mark m"));
    this.diceLeft = 2;
    const outer = { ...base, seesShared: true, seesMembers: true, canReturn: true, recruits: this.below(3) === 0 };
    const around = () => sharing > 0 && this.below(2) && this.block(outer, 1, 1);
    const adventure =
      seats > 0 && this.below(5) > 0
        ? this.joined([around(), this.members(outer), around(), outer.recruits && this.recruit()].filter(Boolean))
        : undefined;
    const own = seats ? "shared" : "state";
    const text = [
      ...(seats ? [`party ${seats}`] : []),
      "deck cards:",
      "  1, 3-4: 1",
      "  2: 2",
      "  5: 0",
      `${own} s = 0`,
      `${own} t = 0`,
      `${own} list[3] = ${kit === "hasList" ? "d2" : 0}`,
      `state a = ${this.start.text}`,
      "param edge = a",
      "fate f1",
      "fate f2",
      ...DECLARATIONS,
      "def spare():",
      "  mark m",
      "  mark q",
      "  record r = 0",
      "  record how = ill in ill, well",
      ...under("rebirth:", this.rebirth).lines,
      ...(adventure ? under("adventure:", adventure).lines : []),
    ].join("\n");

    const everyone = (p) => p.game.seats.forEach((me) => me.fate || catching([ENDED], () => this.live({ ...p, me })));
    const newMember = (p) => ({ a: this.start.play(p), lives: 0, m: 0, totals: { m: 0, r: 0, f1: 0, f2: 0 } });
    return {
      text,
      isParty: seats > 0,
      toString: () => `\n${text}\n`,
      setUp: (roll) => ({
        steps: 0,
        s: 0,
        t: 0,
        q: 0,
        deck: [...CARDS],
        list: [1, 2, 3].map(() => (kit === "hasList" ? roll(2) : 0)),
        seats: Array.from({ length: seats || 1 }, () => newMember({ roll })),
      }),
      /** One life or adventure later. A game that is over only loses its marks and records. */
      step(before, roll, choose = (usual) => usual) {
        const members = before.seats.map((me) => ({
          ...me,
          m: 0,
          r: undefined,
          how: undefined,
          outside: {},
          totals: { ...me.totals },
        }));
        const game = { ...before, q: 0, deck: [...before.deck], list: [...before.list], seats: members };
        if (members.some(({ fate }) => !fate)) {
          game.steps++;
          catching([RETURNED, ALL_ENDED], () => (adventure?.play ?? everyone)({ game, roll, choose, locals: {} }));
        }
        for (const me of members) {
          me.totals.m += me.outside.m ?? 0;
          me.totals.r += me.outside.r ?? 0;
          me.outside = undefined;
        }
        game.deck.sort();
        return game;
      },
    };
  }
}

export const randomTableRules = (decides = false) =>
  fc
    .infiniteStream(fc.noBias(fc.nat({ max: 2 ** 30 })))
    .map((stream) => new Writer(() => stream.next().value).rules(decides));
