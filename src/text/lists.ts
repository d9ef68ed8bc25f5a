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

/** The items by their keys, in order of arrival. */
export function groupedBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    (groups.get(key) ?? groups.set(key, []).get(key)!).push(item);
  }
  return groups;
}
