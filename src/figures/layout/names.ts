import type { Point } from "../figure.js";
import { sayX } from "../numbers.js";
import { roundStep } from "../scales.js";
import { widest, wrap } from "./text.js";

// Names along an axis. Plot draws one for every band, however they collide.

export interface Names {
  /** Those that there is room to name. */
  ticks: Point["x"][];
  linesOf: (x: Point["x"]) => string[];
  /** The most lines in a name. */
  lines: number;
}

export function namesAcross(xs: Point["x"][], pixels: number): Names {
  const slot = pixels / Math.max(1, xs.length);
  const names = xs.map(sayX);
  const longestWord = widest(names.flatMap((name) => name.split(" "))) + 8;
  const every = Math.ceil(Math.min(widest(names) + 10, xs.length <= 12 ? longestWord : Infinity, 100) / slot);
  const isRun = xs.every((x, index) => x === Number(xs[0]) + index);
  const ticks = xs.filter((x, at) =>
    isRun ? Number(x) % roundStep(every) === 0 : at % every === every >> 1 && at + (every >> 1) < xs.length,
  );
  const linesOf = (x: Point["x"]) => wrap(sayX(x), every * slot - 6, 3);
  return { ticks, linesOf, lines: Math.max(1, ...ticks.map((x) => linesOf(x).length)) };
}
