import { refuse } from "../language/diagnostic.js";
import { dieOf, type Reading, type Row } from "./table.js";

export const WEIGHT = /^(\d{1,6}(?:[.,]\d{1,2})?) ?%$|^(\d{1,6})$/;

export interface Weighted extends Omit<Row, "spans"> {
  weight: number;
}

/** Gives each row as many faces of one die as it weighs. */
export function byWeight(weighted: readonly Weighted[]): Required<Pick<Reading, "rows" | "notes">> & { dice: string } {
  let faces = 0;
  const rows = weighted
    .filter(({ weight }) => weight > 0)
    .map(({ weight, ...row }): Row => ({ ...row, spans: [[faces + 1, (faces += weight)]] }));
  if (faces === 0) refuse("Every row weighs 0, so none can come up.", weighted[0]?.place);
  const notes = [`The rows have weights in place of ranges, so each gets its share of a ${dieOf(faces)}.`];
  if (rows.length < weighted.length) notes.push("Rows that weigh 0 are left out.");
  return { rows, notes, dice: dieOf(faces) };
}

/** For weights as typed: whole numbers, or percentages. */
export function byTypedWeight(
  typed: readonly (Omit<Row, "spans"> & { text: string })[],
): ReturnType<typeof byWeight> & { isPercent: boolean } {
  const isPercent = typed[0]!.text.endsWith("%");
  const hundredths = typed.map(({ text, place }) => {
    const digits = WEIGHT.exec(text)?.[isPercent ? 1 : 2];
    if (digits === undefined)
      refuse(`Cannot read \`${text.slice(0, 40)}\` as a weight.`, place, "Use all whole numbers, or all percentages.");
    return Math.round(Number(digits.replace(",", ".")) * 100);
  });
  const total = hundredths.reduce((sum, one) => sum + one, 0) / 100;
  if (isPercent && total !== 100) refuse(`These chances add up to ${total}%, not 100%.`, typed.at(-1)!.place);
  const unit = [100, 10].find((step) => hundredths.every((one) => one % step === 0)) ?? 1;
  const weighted = typed.map(({ label, place }, index) => ({ label, place, weight: hundredths[index]! / unit }));
  return { ...byWeight(weighted), isPercent };
}
