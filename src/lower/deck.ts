import { sumSimple } from "simple-statistics";
import { type Place, refuse, suggestOneOf, textAt } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import {
  type Expression,
  type ExpressionOf,
  type Name,
  type NamedOf,
  namedOf,
  type Row,
  type Span,
  type StatementOf,
} from "../language/syntax.js";
import {
  binary,
  constant,
  fail,
  isConstant,
  not,
  numberIn,
  ONE,
  read,
  set,
  switchOn,
  when,
  ZERO,
} from "../program/build.js";
import { joinedRanges } from "../program/passes/ranges.js";
import type { Value } from "../program/program.js";
import { upTo } from "../text/lists.js";
import { grouped } from "../text/numbers.js";
import { lowerExpression, lowerFixed, lowerNumber, needValues } from "./expression.js";
import { fit } from "./kinds.js";
import { Lowering, type Typed } from "./lowering.js";
import { asPool, countedPool, tellPool } from "./pool.js";
import { countsIn } from "./pool-variables.js";
import { slotOf, stockOf } from "./slots.js";
import { NUMBER, type Slot } from "./symbols.js";

// A deck is one variable for each kind of card: how many are left.

function cardsOf(lowering: Lowering, deck: NamedOf<"deck">, { from, to, place }: Span): number[] {
  const isChoice = from!.kind === "name" && from === to && deck.choices?.includes(from!.name.key);
  if (isChoice) return [lowering.choiceId(from!.name.key)];
  if (deck.choices)
    refuse(
      "A deck's cards are all names, or all numbers.",
      place,
      "Give the named cards numbers too, such as `0` for a joker.",
    );
  const [low, high] = [from!, to!].map((bound) => lowerFixed(lowering, bound, "A card")) as [number, number];
  return upTo(Math.min(high - low + 1, LIMITS.poolFaces + 1)).map((above) => low + above);
}

/** The slot of a deck, which is made as it is declared. */
export function setUpDeck(lowering: Lowering, deck: NamedOf<"deck">): Slot {
  const { name, rows } = deck;
  const stock = new Map<number, number>();
  const addRow = ({ spans, body }: Row<Expression>) => {
    const count = lowerFixed(lowering, body, "The number of cards");
    if (count < 0) refuse(`A deck cannot hold ${count} of a card.`, body.place);
    for (const span of spans as Span[])
      for (const card of cardsOf(lowering, deck, span)) {
        if (stock.has(card))
          refuse(
            `The card ${deck.choices ? lowering.choices[card] : card} is listed twice.`,
            span.place,
            "Give it one row, with how many there are in all.",
          );
        if (stock.set(card, count).size > LIMITS.poolFaces)
          refuse(
            `A deck may have up to ${LIMITS.poolFaces} kinds of card.`,
            span.place,
            "Make one kind of those that the rules treat alike.",
          );
      }
  };
  for (const row of rows) lowering.problems.attempt(() => addRow(row));
  if (stock.size === 0) stock.set(0, 0);
  const cards = [...stock.keys()].toSorted((a, b) => b - a);
  const counts = cards.map((card) => stock.get(card)!);
  const size = sumSimple(counts);
  if (size > LIMITS.cards)
    lowering.problems.add(
      `\`${name.text}\` has ${grouped(size)} cards; the limit is ${grouped(LIMITS.cards)}.`,
      name.place,
    );

  const variable = lowering.variables.length;
  for (const card of cards)
    lowering.variables.push({ name: name.text, origin: "deck", stock: { deck: variable, card } });
  const slot = {
    declared: name,
    variable,
    kind: lowering.choicesOf(deck) ?? NUMBER,
    deck: { cards, counts, size: lowering.fresh(name.text, "deck") },
  };
  refill(lowering, slot);
  return slot;
}

function refill(lowering: Lowering, { variable, deck }: Slot): void {
  const { counts, size } = deck!;
  lowering.emitAll([
    ...counts.map((count, kind) => set(variable + kind, constant(count))),
    set(size, constant(sumSimple(counts))),
  ]);
}

function deckNamed(lowering: Lowering, name: Name | undefined, place: Place): Slot {
  if (name && lowering.rules.names.get(name.key)?.kind === "deck") return slotOf(lowering, name);
  if (name && !lowering.rules.names.has(name.key) && !lowering.rules.locals.has(name) && !lowering.problems.isEmpty)
    lowering.skipUnresolved(name);
  const decks = namedOf(lowering.rules, "deck").map((deck) => deck.name.text);
  const hint =
    decks.length > 0
      ? suggestOneOf(textAt(place), decks)
      : "Declare one with `deck cards:`, and rows such as `1-13: 4`.";
  return refuse(`\`${textAt(place)}\` is not a deck.`, place, hint);
}

function deckIn(lowering: Lowering, { name, values: [first], place }: ExpressionOf<"call">): Slot {
  if (lowering.dialect.of === "question")
    refuse(
      `A question cannot \`${name.text}\` cards.`,
      place,
      "`record` the card in the rules, and ask about the record.",
    );
  return deckNamed(lowering, first!.kind === "name" ? first!.name : undefined, first!.place);
}

export function lowerShuffle(lowering: Lowering, { name, place }: StatementOf<"shuffle">): void {
  refill(lowering, deckNamed(lowering, name, name.place));
  lowering.tell({ kind: "shuffle", place, deck: name.text });
}

/** Changes the number of each kind of card by `amounts`, which come to `total`. */
function change(lowering: Lowering, { variable, deck }: Slot, op: "add" | "sub", amounts: Value[], total = ONE): void {
  const changed = (amount: Value, kind: number) =>
    isConstant(amount, 0) ? [] : [set(variable + kind, binary("max", ZERO, binary(op, read(variable + kind), amount)))];
  lowering.emitAll([set(deck!.size, binary(op, read(deck!.size), total)), ...amounts.flatMap(changed)]);
}

const isEach = ({ deck }: Slot, card: () => Value) => deck!.cards.map((kind) => binary("eq", card(), constant(kind)));

/** `draw(cards)`, or `draw(cards, n)` for a pool. */
export function lowerDraw(lowering: Lowering, call: ExpressionOf<"call">): Typed {
  const { values, place } = call;
  if (values.length !== 2) needValues(call, 1, "draw(cards)` or `draw(cards, 5)");
  const slot = deckIn(lowering, call);
  const { cards } = slot.deck!;
  const name = slot.declared.text;
  const left = () => read(slot.deck!.size);
  const hint = `Test \`count(${name})\` first, or \`shuffle ${name}\` when it runs low.`;
  if (!values[1]) {
    lowering.failIf(not(left()), { place, message: `\`${name}\` has no card left to draw.`, hint });
    const variable = lowering.fresh();
    lowering.emit({ do: "draw", variable, cards, stock: stockOf(slot), place });
    change(
      lowering,
      slot,
      "sub",
      isEach(slot, () => read(variable)),
    );
    lowering.tell({ kind: "card", place, isChoice: slot.kind.is === "choice" }, read(variable));
    return { value: read(variable), kind: slot.kind };
  }

  if (slot.kind.is === "choice")
    refuse(
      `A hand is a pool of numbers, and the cards of \`${name}\` are names.`,
      place,
      "Draw them one at a time, under `repeat`, or number them.",
    );
  const count = lowering.pin(binary("max", lowerNumber(lowering, values[1]), ZERO));
  const message = `\`${name}\` has {1} cards left, too few to draw {0}.`;
  lowering.failIf(binary("lt", left(), count), { place, message, hint }, count, left());
  const counts = cards.map(() => lowering.fresh());
  lowering.emit({ do: "deal", counts, faces: cards, from: { count, stock: stockOf(slot) }, place });
  change(lowering, slot, "sub", counts.map(read), count);
  const hand = countedPool(cards, counts.map(read), numberIn(count) ?? LIMITS.cards, count);
  tellPool(lowering, hand, textAt(place), place);
  return asPool(hand);
}

/** `put(cards, card)`. A whole hand may be put back too. */
export function lowerPut(lowering: Lowering, call: ExpressionOf<"call">): void {
  needValues(call, 2, "put(cards, card)");
  const { values, place } = call;
  const slot = deckIn(lowering, call);
  const { cards } = slot.deck!;
  const deck = slot.declared.text;
  const typed = lowerExpression(lowering, values[1]!);
  const isChoice = slot.kind.is === "choice";
  const hint = "A deck takes only the kinds that it declares. A kind may start with 0 cards.";
  const stray = {
    place,
    hint,
    message: `\`${deck}\` has no card {0}.`,
    choices: isChoice ? lowering.choices : undefined,
  };
  const check = (card: Value) => switchOn(card, [{ ranges: runsOf(cards), body: [] }], [fail(stray, card)]);
  if (typed.pool && !isChoice) {
    for (const { face, count } of typed.pool.runs) {
      const checks = check(face);
      if (checks.length > 0) lowering.emitAll(when(count, checks));
    }
    change(lowering, slot, "add", countsIn(typed.pool, cards), typed.pool.size);
    tellPool(lowering, typed.pool, textAt(place), place);
  } else {
    const card = lowering.share(fit(lowering, typed, slot.kind, deck, values[1]!.place));
    lowering.emitAll(check(card()));
    change(lowering, slot, "add", isEach(slot, card));
    lowering.tell({ kind: "put", place, deck, isChoice }, card());
  }
  const message = `\`${deck}\` would hold more than the limit of ${grouped(LIMITS.cards)} cards.`;
  lowering.failIf(binary("lt", constant(LIMITS.cards), read(slot.deck!.size)), { place, message });
}

const runsOf = (cards: number[]) => joinedRanges(cards.map((card) => [card, card]));
