import type { Origin } from "../program/program.js";
import { type Place, refuse, textAt } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import { type Expression, namedOf, type StatementOf } from "../language/syntax.js";
import { binary, combine, constant, not, ONE, pick, read, set, switchOn, when, ZERO } from "../program/build.js";
import { overflowAt } from "../program/dice.js";
import type { Case, Step } from "../program/program.js";
import { blockIfLeft } from "../program/walk.js";
import { upTo } from "../text/lists.js";
import { grouped } from "../text/numbers.js";
import { withUsualPlay } from "./decision.js";
import { lowerFixed } from "./expression.js";
import { commutes } from "./list-order.js";
import { Lowering } from "./lowering.js";
import { forgotten, marksAndRecords, passingIn, passingSlot } from "./marks.js";
import { needParty } from "./members.js";
import { setUpStates } from "./state.js";
import { NO_SEAT, type Party, type Seat, variablesOf } from "./symbols.js";

// A party is one soul to the engines, and an adventure is its life. Each seat has variables of its own, and a member's
// steps are written out for every seat.

const ownStates = ({ rules }: Lowering) => namedOf(rules, "state").filter(({ isShared }) => !isShared);

/** A seat with no state yet. */
function newSeat(lowering: Lowering, index: number): Seat {
  const own = (name: string, origin: Origin) => lowering.variables.push({ name, origin, seat: index }) - 1;
  const endings = namedOf(lowering.rules, "fate").map(({ name }) => own(name.text, "mark"));
  const standing = { alive: own("alive", "state"), fate: own("fate", "state"), lives: own("lives", "state") };
  const seat: Seat = {
    index,
    slots: new Map(),
    ...standing,
    endings,
    columns: [...Object.values(standing), ...endings],
  };
  const { learned } = lowering;
  for (const named of marksAndRecords(lowering)) {
    const { key, text } = named.name;
    if (learned.isMadeBy(key, "party")) continue;
    const slot = lowering.within({ seat, role: "new" }, () => passingSlot(lowering, named));
    if (learned.isMadeBy(key, "life")) slot.inLives = own(text, named.kind);
    if (learned.isMadeBy(key, "member")) slot.outsideLives = own(text, named.kind);
    seat.slots.set(key, slot);
    seat.columns.push(...passingIn(slot));
  }
  return seat;
}

export function newParty(lowering: Lowering, written: Expression): Party {
  const party: Party = { seats: [], isAlike: true, recruits: false, readWhenEnded: lowering.readWhenEnded };
  lowering.party = party;
  const seatsOf = () => {
    const seats = lowerFixed(lowering, written, "The number of seats");
    return seats >= 1 && seats <= LIMITS.seats
      ? seats
      : refuse(`A party has 1 to ${LIMITS.seats} seats, not ${grouped(seats)}.`, written.place);
  };
  party.seats = upTo(lowering.problems.attempt(seatsOf) ?? 1).map((index) => newSeat(lowering, index));
  return party;
}

const born = ({ alive, fate, lives }: Seat) => [set(alive, ONE), set(fate, ZERO), set(lives, ZERO)];

/** The steps that `work` makes for each seat. It notes if the order of the seats could matter to them. */
function forEverySeat(lowering: Lowering, work: (seat: Seat) => void): Step[][] {
  const party = lowering.party!;
  const firstNew = lowering.variables.length;
  const all = lowering.eachSeat((seat) => lowering.capture(() => work(seat))[0]);
  const peers = party.seats.map(({ columns }) => columns);
  party.isAlike &&= commutes(withUsualPlay(lowering, all[0]!), peers, firstNew);
  return all;
}

/** Sets a soul up in every seat. */
export function setUpSeats(lowering: Lowering): void {
  const setUp = (seat: Seat) => {
    lowering.emitAll(born(seat));
    lowering.within({ seat, role: "new" }, () => setUpStates(lowering, seat.slots));
    seat.columns.push(...ownStates(lowering).flatMap(({ name }) => variablesOf(seat.slots.get(name.key)!)));
  };
  lowering.emitAll(forEverySeat(lowering, setUp).flat());
}

/** Steps that forget what the members did in the last adventure. */
export function forgottenInSeats(lowering: Lowering): Step[] {
  return (lowering.party?.seats ?? []).flatMap(({ slots, endings }) => [
    ...forgotten(marksAndRecords(lowering).flatMap(({ name }) => slots.get(name.key) ?? [])),
    ...endings.map((variable) => set(variable, ZERO)),
  ]);
}

/** The adventure, and then the party's end if nobody is left. */
export function lowerAdventure(lowering: Lowering, lowerBody: (exit: number) => Step[]): Step[] {
  const label = (lowering.adventureExit = lowering.fresh());
  const body = lowerBody(label);
  const living = lowering.party!.seats.map(({ alive }) => read(alive));
  return [...blockIfLeft(label, body), ...when(not(combine("max", living)), [{ do: "end", fate: 1 }])];
}

/** `each member:` or `any member:`. `lowerBody` is given where a `break` goes, if that is not further out. */
export function lowerMemberBlock(
  lowering: Lowering,
  { which, place }: StatementOf<"member">,
  lowerBody: (loop?: number) => Step[],
): void {
  const { seats } = needParty(lowering, place);
  if (lowering.member && !lowering.isTrial)
    refuse(
      `\`${textAt(place)}\` cannot be used while one member is acting.`,
      place,
      "Note what is to happen in `shared` state, and act on it afterwards.",
    );
  const act = (seat: Seat, loop?: number) => {
    const exit = lowering.fresh();
    return lowering.within({ seat, role: "acting", exit }, () => {
      if (which === "any") lowering.tell({ kind: "picked", place });
      lowering.emitAll(blockIfLeft(exit, lowerBody(loop)));
    });
  };
  if (lowering.isTrial) return act(seats[0]!, lowering.fresh());
  if (which === "each") {
    const loop = lowering.fresh();
    const turns = forEverySeat(lowering, (seat) => act(seat, loop));
    return lowering.emitAll(
      blockIfLeft(
        loop,
        turns.flatMap((turn, index) => when(read(seats[index]!.alive), turn)),
      ),
    );
  }
  const variable = lowering.fresh("seat");
  const stock = () => seats.map(({ alive }) => read(alive));
  const cases = lowering.eachSeat((seat): Case => ({
    ranges: [[seat.index + 1, seat.index + 1]],
    body: lowering.capture(() => act(seat))[0],
  }));
  const picking: Step = { do: "draw", variable, cards: seats.map(({ index }) => index + 1), stock: stock(), place };
  lowering.emitAll(when(combine("max", stock()), [picking, ...switchOn(read(variable), cases, [])]));
}

/** `rebirth()`: one life of the acting member, with marks and records of its own. */
export function lowerLife(lowering: Lowering, place: Place, lowerBody: (exit: number) => Step[]): void {
  needParty(lowering, place);
  const { member, learned } = lowering;
  if (member?.role !== "acting")
    refuse(
      "`rebirth()` runs the life of a member, and none is meant here.",
      place,
      "Put it under `each member:` or `any member:`.",
    );
  const { seat } = member;
  const lived = marksAndRecords(lowering).filter(
    ({ name }) => seat.slots.has(name.key) && learned.isMadeBy(name.key, "life"),
  );
  const life = new Map(
    lived.map((named) => [
      named.name.key,
      { ...passingSlot(lowering, named), kind: seat.slots.get(named.name.key)!.kind },
    ]),
  );
  const label = lowering.fresh();
  const next = binary("add", read(seat.lives), ONE, { ...overflowAt(place, "the count of lives"), isRemote: true });
  lowering.emit(set(seat.lives, next));
  lowering.tell({ kind: "rebirth", place }, read(seat.lives));
  const body = lowering.within({ ...member, exit: label, life }, () =>
    lowering.expand({ text: "rebirth", key: "rebirth", place }, () => lowerBody(label)),
  );
  lowering.emitAll([...forgotten(life.values()), { do: "block", label, body }]);
  for (const [key, { variable, kind, declared, made }] of life) {
    const { inLives } = seat.slots.get(key)!;
    const overflow = made === undefined ? undefined : overflowAt(declared.place, "its total, {0} + {1},");
    if (inLives !== undefined && kind.is !== "choice")
      lowering.emit(set(inLives, binary("add", read(inLives), read(variable), overflow)));
  }
  lowering.emitAll(when(not(read(seat.alive)), [{ do: "leave", label: member.exit! }]));
}

/** `end`: of the acting member, or else of every living one. */
export function lowerEndInParty(lowering: Lowering, fate: number): void {
  const { member, party, adventureExit } = lowering;
  const ending = ({ alive, fate: held, endings }: Seat) => {
    const times = endings[fate - 1]!;
    return [set(alive, ZERO), set(held, constant(fate)), set(times, binary("add", read(times), ONE))];
  };
  const ends = member ? ending(member.seat) : party!.seats.flatMap((seat) => when(read(seat.alive), ending(seat)));
  lowering.emitAll([...ends, { do: "leave", label: member?.exit ?? adventureExit }]);
}

/** The new soul is set up once, in variables of its own, and then copied to the first seat that is free. */
export function lowerRecruit(lowering: Lowering, { place }: StatementOf<"recruit">): void {
  const party = needParty(lowering, place);
  if (lowering.member && !lowering.isTrial) party.isAlike = false;
  party.recruits ||= !lowering.isTrial;
  const free = lowering.fresh("seat");
  const firstFree = party.seats.reduceRight(
    (later, { alive, index }) => pick(read(alive), later, constant(index + 1)),
    ZERO,
  );
  const [steps] = lowering.capture(() => {
    lowering.tell({ kind: "recruit", place }, read(free));
    const recruit = newSeat(lowering, NO_SEAT);
    lowering.emitAll([...born(recruit), ...forgotten(recruit.slots.values())]);
    lowering.within({ seat: recruit, role: "new" }, () => setUpStates(lowering, recruit.slots));
    const statesOf = ({ slots }: Seat) => ownStates(lowering).flatMap(({ name }) => variablesOf(slots.get(name.key)!));
    const given = statesOf(recruit);
    const seated = (seat: Seat): Case => ({
      ranges: [[seat.index + 1, seat.index + 1]],
      body: [...born(seat), ...statesOf(seat).map((variable, at) => set(variable, read(given[at]!)))],
    });
    const cases = lowering.eachSeat((seat) => lowering.guarded(place, () => seated(seat), given.length)!);
    lowering.emitAll(switchOn(read(free), cases, []));
  });
  lowering.emitAll([set(free, firstFree), ...when(read(free), steps)]);
}
