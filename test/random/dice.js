// Dice as a player rolls them: a list on the table, changed by each modifier in turn. Shares no code with `src`.

const DIGITS = { 66: 2, 666: 3 };

function rollOne(faces, roll) {
  if (faces === "F") return roll(3) - 2;
  if (Array.isArray(faces)) return faces[roll(faces.length) - 1];
  if (typeof faces === "number") return roll(faces);
  let digits = 0;
  for (let digit = 0; digit < DIGITS[faces]; digit++) digits = 10 * digits + roll(6);
  return digits;
}

function modify(dice, modifier, faces, roll) {
  const top = Array.isArray(faces) ? Math.max(...faces) : faces === "F" ? 1 : Number(faces);
  const [, kind, test, text] = /^(!!|!|[a-z]+)([<>]?=)?(-?\d*)$/.exec(modifier);
  const amount = /^[kd]/.test(kind) ? Math.max(0, Number(text)) : Number(text);
  const matches = (die) => (test === "<=" ? die <= amount : test === ">=" ? die >= amount : die === amount);
  const chain = (die) => (die === top ? [die, ...chain(rollOne(faces, roll))] : [die]);
  const again = (die) => {
    if (!matches(die)) return die;
    // An endless run of rerolls cannot be listed, but it stops on each face that misses equally often.
    const misses = [];
    everyRoll(
      (side) => rollOne(faces, side),
      (face) => matches(face) || misses.push(face),
    );
    return misses[roll(misses.length) - 1];
  };
  const rising = dice.toSorted((a, b) => a - b);
  return {
    "!": () => dice.flatMap(chain),
    "!!": () => dice.map((die) => chain(die).reduce((a, b) => a + b)),
    ro: () => dice.map((die) => (matches(die) ? rollOne(faces, roll) : die)),
    rr: () => dice.map(again),
    cs: () => dice.map((die) => Number(matches(die))),
    kh: () => rising.toReversed().slice(0, amount),
    kl: () => rising.slice(0, amount),
    dh: () => rising.toReversed().slice(amount),
    dl: () => rising.slice(amount),
  }[kind]();
}

/** The dice that are left on the table. `faces` is a number, a list of faces, or the text "F", "66" or "666". */
export function rollEach(count, faces, modifiers, roll) {
  const dice = Array.from({ length: Math.max(0, count) }, () => rollOne(faces, roll));
  return modifiers.reduce((list, modifier) => modify(list, modifier, faces, roll), dice);
}

export const rollDice = (...roll) => rollEach(...roll).reduce((a, b) => a + b, 0);

export const diceText = (count, faces, modifiers) => `${count}d${faces}${modifiers.join("")}`;

const TOO_RARE = Symbol("too rare");

/**
 * Runs `play(roll)` once for every sequence of rolls, and gives each result to `visit` with its chance.
 * Returns the chance of the sequences left out as rarer than `floor`, or `undefined` after `most` sequences.
 */
export function everyRoll(play, visit, floor = 1e-9, most = Infinity) {
  const path = [];
  let lost = 0;
  for (let runs = 0; runs < most; runs++) {
    let [depth, chance] = [0, 1];
    const roll = (faces) => {
      if (chance < floor) throw TOO_RARE;
      path[depth] ??= { face: 1, faces };
      chance /= faces;
      return path[depth++].face;
    };
    try {
      const result = play(roll);
      visit(result, chance);
    } catch (error) {
      if (error !== TOO_RARE) throw error;
      lost += chance;
    }
    while (path.length > 0 && path.at(-1).face === path.at(-1).faces) path.pop();
    if (path.length === 0) return lost;
    path.at(-1).face++;
  }
  return undefined;
}

/** Whether `hits` in `tries` is within six standard errors of `chance`. */
export const isPlausible = (hits, tries, chance, doubt = 0) =>
  Math.abs(hits - tries * chance) <= 6 * Math.sqrt(tries * Math.max(0, chance * (1 - chance))) + 6 + tries * doubt;
