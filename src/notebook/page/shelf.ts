import { checkNotebook, type Notebook } from "../notebook.js";

// The reader's notebooks, in the browser's storage. Each has a key of its own, so that none replaces another.

const PREFIX = "bardo.notebook.";
const DELETED = "bardo.deleted.";

export interface Kept {
  id: string;
  /** When it was last changed. */
  stamp: number;
  /** The fingerprint of the page or the link that it was begun from. */
  home: string | undefined;
  /** It parted from a notebook that another tab had changed. */
  isFork?: boolean | undefined;
  notebook: Notebook;
}

/** Storage may be full, turned off or barred to a frame. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export const takeDown = (id: string, prefix = PREFIX): Kept | undefined =>
  attempt(() => {
    const { stamp, home, isFork, notebook } = JSON.parse(localStorage.getItem(prefix + id)!) as Kept;
    return { id, stamp: Number(stamp), home, isFork, notebook: checkNotebook(notebook, "It") };
  });

export const newestFirst = (all: Kept[]): Kept[] => all.toSorted((a, b) => b.stamp - a.stamp);

const allUnder = (prefix: string): Kept[] =>
  newestFirst(
    (attempt(() => Object.keys(localStorage)) ?? []).flatMap(
      (key) => (key.startsWith(prefix) && takeDown(key.slice(prefix.length), prefix)) || [],
    ),
  );

export const shelved = (): Kept[] => allUnder(PREFIX);
export const deleted = (): Kept[] => allUnder(DELETED);

/** Whether it could be kept. */
export const shelve = ({ id, ...kept }: Kept): boolean =>
  attempt(() => {
    localStorage.setItem(PREFIX + id, JSON.stringify(kept));
    return true;
  }) ?? false;

/** The old key goes first, since a full storage has no room for both. */
function move(from: string, to: string): boolean {
  const json = attempt(() => localStorage.getItem(from));
  if (!json) return false;
  localStorage.removeItem(from);
  const isMoved = attempt(() => (localStorage.setItem(to, json), true)) ?? false;
  if (!isMoved) attempt(() => localStorage.setItem(from, json));
  return isMoved;
}

export const discard = (id: string): boolean => move(PREFIX + id, DELETED + id);
export const restore = (id: string): boolean => move(DELETED + id, PREFIX + (takeDown(id) ? newId() : id));
export const erase = (id: string): void => attempt(() => localStorage.removeItem(DELETED + id));

export const newId = (): string => crypto.getRandomValues(new Uint32Array(2)).join("-");

export const preference = (name: "theme" | "tip"): string | undefined =>
  attempt(() => localStorage.getItem(`bardo.${name}`) ?? undefined);
export const prefer = (name: "theme" | "tip", value: string): void =>
  attempt(() => localStorage.setItem(`bardo.${name}`, value));

/** The rules' own title, without waiting for a worker to read them. */
export function titleOf({ rules, file }: Pick<Notebook, "rules" | "file">): string {
  return /^system[ \t]+["“](.{1,200})["”]/im.exec(rules)?.[1]?.replace(/\\(.)/g, "$1") ?? file.replace(/\.rules$/i, "");
}

export const sayWhen = (stamp: number): string =>
  new Date(stamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
