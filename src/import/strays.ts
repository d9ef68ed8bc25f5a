import { extentOf, isSingle } from "./ranges.js";
import type { NumberedLine, Start } from "./text-lines.js";

/** A "doubtful" line is kept as a row, but is no ground for working out the die. */
export type Verdict = "row" | "doubtful" | "aside" | "wrapped";

const isLoose = ({ isBare, label }: Start) => isBare && /^\p{Ll}/u.test(label);

/**
 * Some lines only happen to start with a number: "20 omens" as a title, "2 weeks." wrapped, a page number.
 * They are told by differing from the other rows. Gives a verdict for each line that starts with a range.
 */
export function judgeStarts(lines: readonly NumberedLine[]): Map<NumberedLine, Verdict> {
  const indexes = lines.flatMap(({ start }, index) => (start ? [index] : []));
  const starts = indexes.map((index) => lines[index]!.start!);
  const isMost = (test: (start: Start, at: number) => boolean) => starts.filter(test).length * 2 > starts.length;
  const areMarked = isMost(({ isBare }) => !isBare);
  const areCapitals = isMost(({ label }) => /^\p{Lu}/u.test(label));
  const areSpaced = isMost((_, at) => lines[indexes[at]! + 1]?.text === "" && at < starts.length - 1);
  const areHeadings = isMost((_, at) => lines[indexes[at]!]!.level > 0);
  const firm = starts.filter((start) => !isLoose(start)).flatMap(({ spans }) => spans);
  const extentWithout = (start: Start) => extentOf(starts.flatMap((other) => (other === start ? [] : other.spans)));

  function judgeFirst(start: Start, index: number): Verdict {
    if (!isSingle(start.spans) || starts.length < 3) return "row";
    const [count, [low, high]] = [start.spans[0]![0], extentWithout(start)];
    if (lines[index]!.level > 0 && !areHeadings) return "aside";
    const isApart = areMarked || !lines[index + 1]?.start;
    if (!isApart || count < high || starts[1]!.spans[0]![0] !== low) return "row";
    return count === high + 1 ? "doubtful" : "aside";
  }

  function judgeLater(start: Start, index: number): Verdict {
    const above = lines[index - 1]!.text;
    const [from, to] = extentOf(start.spans);
    const isOdd = isLoose(start) && (areMarked || areCapitals);
    const mayWrap = isOdd && !lines[index]!.isBullet && above !== "" && !/[.!?]$/.test(above);
    if (mayWrap && firm.some((span) => span[0] <= from && from <= span[1])) return "wrapped";
    if (index !== indexes.at(-1) || from !== to) return "row";
    if (mayWrap) return from > extentWithout(start)[1] + 1 ? "wrapped" : "doubtful";
    const isAlone = !start.label && !lines.slice(index + 1).some(({ text }) => text);
    if (isAlone && from > extentWithout(start)[1] + 1) return "aside";
    return isAlone || (!above && !areSpaced && (isOdd || areMarked)) ? "doubtful" : "row";
  }

  return new Map(
    indexes.map((index, at) => {
      const start = starts[at]!;
      return [lines[index]!, start.isBare ? (at === 0 ? judgeFirst : judgeLater)(start, index) : "row"];
    }),
  );
}
