import { type Figure, withPinned, xsOf } from "../../figures/figure.js";
import { type Answer, TIE } from "../../answer/answer.js";
import { sayFigure, sayNumber } from "../../output/numbers.js";

/** Columns of binned values can be laid over each other only if they were binned alike. */
function isBinnedAlike(figure: Figure, pinned: Figure): boolean {
  const [own, other] = [xsOf(figure), xsOf(pinned)];
  const isScale = [...own, ...other].every((x) => typeof x === "number");
  return figure.kind !== "columns" || isScale || own.join("\n") === other.join("\n");
}

/** The two as one figure; nothing if they do not measure the same thing, or cannot share a frame. */
export function overlaid(figure: Figure, pinned: Figure): Figure | undefined {
  const isAlike = figure.title === pinned.title && figure.valueLabel === pinned.valueLabel;
  const both = isAlike && isBinnedAlike(figure, pinned) ? withPinned(figure, pinned) : figure;
  if (both === figure) return undefined;
  return {
    ...both,
    note: `${figure.note} Pinned: ${pinned.subtitle}.${pinned.note === figure.note ? "" : ` ${pinned.note}`}`,
  };
}

/** "up 8.3 points from 16.7%". The two intervals' half-widths are added, which can only overstate the doubt. */
export function sayChange(answer: Answer, pinned: Answer): string {
  const isChance = answer.statistic === "chance";
  const before = sayFigure(pinned, isChance);
  if (typeof answer.value !== "number" || typeof pinned.value !== "number") return `was ${before}`;
  const doubt = [answer, pinned].reduce((sum, { low = 0, high = 0 }) => sum + (high - low) / 2, 0);
  const change = answer.value - pinned.value;
  if (Math.abs(change) <= doubt + TIE * Math.max(Math.abs(answer.value), Math.abs(pinned.value)))
    return answer.method === "exact" && pinned.method === "exact" ? "no change" : `no clear change from ${before}`;
  const scale = isChance ? 100 : 1;
  const size = sayNumber(scale * Math.abs(change), scale * doubt, 3);
  return `${change > 0 ? "up" : "down"} ${size}${isChance ? (size === "1" ? " point" : " points") : ""} from ${before}`;
}
