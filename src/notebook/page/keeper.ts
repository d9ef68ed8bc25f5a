import type { Notebook } from "../notebook.js";
import { type Kept, newestFirst, newId, shelve, shelved, takeDown } from "./shelf.js";

/** Where a notebook is kept. It has no `id` until it is first changed. */
export type Place = Partial<Omit<Kept, "notebook">>;

/** Keeps notebooks in the browser's storage, and holds on to those that storage refuses until it takes them. */
export class Keeper {
  private readonly held = new Map<string, Kept>();

  get unkept(): Kept[] {
    return [...this.held.values()];
  }

  find(id: string | undefined): Kept | undefined {
    return id === undefined ? undefined : (this.held.get(id) ?? takeDown(id));
  }

  all(): Kept[] {
    return newestFirst([...this.unkept, ...shelved().filter(({ id }) => !this.held.has(id))]);
  }

  /** If another tab has changed the notebook since, both versions are kept. */
  keep(notebook: Notebook, { id, stamp = 0, home, isFork }: Place): Kept {
    const isBehind = id !== undefined && (takeDown(id)?.stamp ?? 0) > stamp;
    const own = { stamp: Math.max(Date.now(), stamp + 1), home, isFork: isFork || isBehind, notebook };
    if (id !== undefined && !isBehind && !this.held.has(id) && shelve({ ...own, id })) {
      this.hold([]);
      return { ...own, id };
    }
    // What storage refuses gets an id of its own, so that no other tab's version can take its place.
    const kept = { ...own, id: id !== undefined && !isBehind && this.held.has(id) ? id : newId() };
    this.hold([kept]);
    return kept;
  }

  /** Takes over notebooks that may not be in storage, and tries again to put all such there. */
  hold(some: Kept[]): void {
    for (const one of some) if (one.stamp > (this.held.get(one.id)?.stamp ?? 0)) this.held.set(one.id, one);
    for (const one of this.unkept)
      if ((takeDown(one.id)?.stamp ?? 0) >= one.stamp || shelve(one)) this.held.delete(one.id);
  }
}
