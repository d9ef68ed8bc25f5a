/**
 * `top / bottom`, with `bottom` above 0. Unlike fraction.js's, these are not kept in lowest terms: dice give
 * denominators that divide one another, and a greatest common divisor at each step would be most of the work.
 */
export interface Fraction {
  top: bigint;
  bottom: bigint;
}

export const fraction = (top: number | bigint, bottom: number | bigint = 1n): Fraction => ({
  top: BigInt(top),
  bottom: BigInt(bottom),
});

function gcd(a: bigint, b: bigint): bigint {
  let [x, y] = [a < 0n ? -a : a, b];
  while (y > 0n) [x, y] = [y, x % y];
  return x;
}

export function lowest({ top, bottom }: Fraction): Fraction {
  const common = gcd(top, bottom);
  return { top: top / common, bottom: bottom / common };
}

export function plus(a: Fraction, b: Fraction): Fraction {
  if (a.bottom === b.bottom) return { top: a.top + b.top, bottom: a.bottom };
  const common = gcd(a.bottom, b.bottom);
  const scale = b.bottom / common;
  return { top: a.top * scale + b.top * (a.bottom / common), bottom: a.bottom * scale };
}

export const minus = (a: Fraction, b: Fraction): Fraction => plus(a, { top: -b.top, bottom: b.bottom });
export const times = (a: Fraction, b: Fraction): Fraction => ({ top: a.top * b.top, bottom: a.bottom * b.bottom });

export const inverse = ({ top, bottom }: Fraction): Fraction =>
  top < 0n ? { top: -bottom, bottom: -top } : { top: bottom, bottom: top };
export const over = (a: Fraction, b: Fraction): Fraction => lowest(times(a, inverse(b)));

export function floor({ top, bottom }: Fraction): Fraction {
  return fraction(top / bottom - (top % bottom < 0n ? 1n : 0n));
}

export const bitsOf = (whole: bigint): number => whole.toString(16).length * 4;

/** The nearest double, however long the fraction is. */
export function toNumber({ top, bottom }: Fraction): number {
  const [a, b] = [Number(top), Number(bottom)];
  if (Number.isSafeInteger(a) && Number.isSafeInteger(b)) return a / b;
  const shift = 80 - bitsOf(top) + bitsOf(bottom);
  const quotient = shift > 0 ? (top << BigInt(shift)) / bottom : top / (bottom << BigInt(-shift));
  return Number(quotient) * 2 ** -(shift >> 1) * 2 ** -(shift - (shift >> 1));
}

export function showFraction(value: Fraction): string {
  const { top, bottom } = lowest(value);
  return bottom === 1n ? `${top}` : `${top}/${bottom}`;
}
