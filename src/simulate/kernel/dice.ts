import { Code, get, increase } from "./code.js";
import { remainder } from "./divide.js";
import { Generator } from "./generator.js";
import { ALL, Lanes, NONE, type Vector } from "./lanes.js";
import { store, VECTOR } from "./memory.js";

// Exactly fair dice. A random fraction times the faces gives one die in its top bits, and the next die's
// fraction in the rest. One test of what is left rejects the few fractions that would tilt the odds
// (Brackett-Rozinsky and Lemire, "Batched ranged random integer generation").

interface Batch {
  faces: number;
  /** Dice from each lane of one draw. */
  size: number;
  /** Bits in the fraction. */
  precision: number;
}

/** The cheapest batch of at most `most` dice, in operations a die. `penalty` is what a rejection costs on top. */
function bestBatch(lanes: Lanes, faces: number, most: number, penalty: number): Batch | undefined {
  const precision = lanes.bits - Math.ceil(Math.log2(faces));
  let [best, bestCost] = [0, 80];
  for (let size = 1; size <= most && faces ** size <= 2 ** precision && faces > 1; size++) {
    const accepted = (1 - (2 ** precision % faces ** size) / 2 ** precision) ** lanes.count;
    const cost = ((16 + (1 - accepted) * penalty) / accepted + 4 * size) / size;
    if (cost < bestCost) [best, bestCost] = [size, cost];
  }
  return best > 0 ? { faces, size: best, precision } : undefined;
}

/** A fraction for each lane, and a condition that is true if any lane's must be rejected. */
function draw(lanes: Lanes, generator: Generator, { faces, size, precision }: Batch) {
  const fraction = lanes.shift("shr_u", { code: generator.next() }, lanes.bits - precision);
  const tilt = 2 ** precision % faces ** size;
  const left = lanes.op(
    "v128.and",
    lanes.multiply(fraction, lanes.constant(faces ** size)),
    lanes.constant(2 ** precision - 1),
  );
  return { fraction, rejected: tilt > 0 ? lanes.any(lanes.compare("lt_s", left, lanes.constant(tilt))) : undefined };
}

/** The batch's dice, counted from 0. */
function pipsOf(lanes: Lanes, fraction: Vector, { faces, size, precision }: Batch): Vector[] {
  let rest = fraction;
  return Array.from({ length: size }, () => {
    const product = lanes.multiply(rest, lanes.constant(faces));
    rest = lanes.op("v128.and", product, lanes.constant(2 ** precision - 1));
    return lanes.shift("shr_u", product, precision);
  });
}

/** A function that fills a column with rolls of `count` dice. A rejected draw is overwritten, which needs no branch. */
export function streamFunction(outer: Lanes, generatorAt: number, count: number, faces: number): string | undefined {
  const lanes = new Lanes(outer.target, new Code());
  const best = bestBatch(lanes, faces, 32, 0);
  if (!best || best.size < count) return undefined;
  const rolls = Math.floor(best.size / count);
  const batch = { ...best, size: rolls * count };
  const { code } = lanes;
  const generator = new Generator(code, generatorAt);
  const fillOnce = () => {
    const { fraction, rejected } = draw(lanes, generator, batch);
    const pips = pipsOf(lanes, fraction, batch);
    for (let roll = 0; roll < rolls; roll++) {
      const sum = pips
        .slice(roll * count, (roll + 1) * count)
        .reduce((all, one) => lanes.add(all, one), lanes.constant(count));
      code.do(store(roll * VECTOR, sum.code, get("$at")));
    }
    const stride = `(i32.const ${rolls * VECTOR})`;
    const advance = rejected ? `(i32.and (i32.sub ${rejected} (i32.const 1)) ${stride})` : stride;
    code.do(`(drop ${increase("$at", advance)})`);
  };
  const close = code.openSweep();
  // After three draws the generator's words are back in their own registers.
  for (let draws = rolls > 8 ? 1 : 3; draws > 0; draws--) fillOnce();
  code.do(`(br_if 0 (i32.lt_u ${get("$at")} ${get("$end")}))`);
  close();
  generator.close();
  return code.finish(`$roll${count}d${faces} (param $at i32) (param $end i32)`);
}

/** Rolls in place, for the lanes in `mask`. `most` bounds the count. */
export function rollNow(
  lanes: Lanes,
  generator: Generator,
  count: Vector,
  most: number,
  faces: Vector,
  mask: Vector,
): Vector {
  const { code } = lanes;
  const batch = faces.constant === undefined ? undefined : bestBatch(lanes, faces.constant, most, 80);
  const size = batch?.size ?? 1;
  const handful = (left: Vector, sum: Vector) => {
    const pips = batch ? fairBatch(lanes, generator, batch) : [anyDie(lanes, generator, faces, mask)];
    const isDue = (die: number) => {
      if (left.constant === undefined) return lanes.compare("lt_s", lanes.constant(die), left);
      return die < left.constant ? ALL : NONE;
    };
    return pips.reduce((all, one, die) => lanes.add(all, lanes.select(isDue(die), one, NONE)), sum);
  };

  const dice =
    count.constant === undefined ? lanes.op("max_s", count, NONE) : lanes.constant(Math.max(0, count.constant));
  if (most <= size) return handful(dice, dice);
  const [sum, left] = [code.copy(dice.code), code.copy(lanes.number(lanes.select(mask, dice, NONE)).code)];
  code.loop(() => {
    const now = { code: code.copy(left) };
    const later = lanes.subtract(now, lanes.constant(size));
    code.assign(sum, handful(now, { code: code.copy(sum) }).code);
    code.assign(left, later.code);
    code.do(`(br_if 0 ${lanes.any(lanes.compare("lt_s", NONE, later))})`);
  });
  return { code: code.copy(sum) };
}

function fairBatch(lanes: Lanes, generator: Generator, batch: Batch): Vector[] {
  const { code } = lanes;
  if (Number.isInteger(Math.log2(batch.faces))) return pipsOf(lanes, draw(lanes, generator, batch).fraction, batch);
  const accepted = code.copy(NONE.code);
  code.loop(() => {
    const { fraction, rejected } = draw(lanes, generator, batch);
    code.assign(accepted, fraction.code);
    code.do(`(br_if 0 ${rejected})`);
  });
  return pipsOf(lanes, { code: code.copy(accepted) }, batch);
}

/** Lemire's method at the lanes' full width, for faces that are many or differ by lane. */
function anyDie(lanes: Lanes, generator: Generator, given: Vector, mask: Vector): Vector {
  const { code } = lanes;
  const faces = lanes.number(given);
  const fraction = code.copy(generator.next());
  const isBelow = (limit: Vector) =>
    lanes.and(mask, lanes.compare("lt_u", lanes.multiply({ code: code.copy(fraction) }, faces), limit));
  const isDie = lanes.compare("lt_s", NONE, faces);
  const low = lanes.multiply({ code: code.copy(fraction) }, faces);
  const isDoubtful = lanes.bits === 16 ? lanes.select(mask, lanes.op("sub_sat_u", faces, low), NONE) : isBelow(faces);
  code.if(lanes.any(isDoubtful), () => {
    // 2^bits mod faces, by way of the least number, since 2^bits itself does not fit.
    const half = remainder(lanes, lanes.constant(-lanes.most - 1), faces);
    const tilt = remainder(lanes, lanes.subtract(lanes.subtract(faces, half), half), faces);
    code.loop(() => {
      const rejected = lanes.and(isDie, isBelow(tilt));
      code.do(`(br_if 1 (i32.eqz ${lanes.any(rejected)}))`);
      code.assign(fraction, lanes.select(rejected, { code: generator.next() }, { code: code.copy(fraction) }).code);
      code.do("(br 0)");
    });
  });
  return lanes.multiplyHigh({ code: code.copy(fraction) }, faces, "u");
}
