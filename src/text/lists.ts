/** 0, 1, ... `length - 1`. */
export const upTo = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** At most `most` of the indexes below `length`, evenly spread, with both ends. */
export function evenSpread(length: number, most: number): number[] {
  const count = Math.min(length, most);
  return upTo(count).map((index) => Math.round((index * (length - 1)) / Math.max(1, count - 1)));
}

/** At most `most` of the items, evenly spread, with both ends. */
export const thinned = <T>(items: T[], most: number): T[] =>
  evenSpread(items.length, most).map((index) => items[index]!);
