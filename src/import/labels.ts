// A chart has room for a row's name, not for its paragraph.

const MOST_LETTERS = 60;
/** A name is a few words, which a colon sets apart. */
const BEFORE_COLON = /^((?:[^\s:]+ ){0,5}[^\s:]*[^\s:\d])(?<=^.{1,45}): \S+ \S+ \S+ \S/u;
const BEFORE_STOP = /^(.{2,60}?)(?<!\b(?:ft|lbs?|in|vs|St|Mrs?|Dr|e\.g|i\.e|\p{Lu}))(?:[.!?:;] | [–—-] | \()/u;

function shortened(text: string): string {
  const name = BEFORE_COLON.exec(text)?.[1];
  if (name) return name;
  if (text.length <= MOST_LETTERS) return text;
  const start = Array.from(text.slice(0, 2 * MOST_LETTERS))
    .slice(0, MOST_LETTERS)
    .join("");
  return BEFORE_STOP.exec(text)?.[1] ?? `${start.replace(/[ ,;]+\S*$/, "")}…`;
}

/** A label for each text. Different texts never share one. */
export function labelsFor(texts: readonly string[]): string[] {
  const labels = texts.map(shortened);
  const owners = new Map<string, Set<string>>();
  for (const [at, label] of labels.entries())
    owners.set(label, (owners.get(label) ?? new Set<string>()).add(texts[at]!));
  return labels.map((label, at) => (owners.get(label)!.size > 1 ? texts[at]! : label));
}
