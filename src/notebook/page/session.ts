import { BardoError } from "../../language/diagnostic.js";
import { decodeLink } from "../link.js";
import { checkNotebook, newNotebook, type Notebook, readNotebook } from "../notebook.js";
import { Keeper, type Place } from "./keeper.js";
import { type Kept, sayWhen, titleOf } from "./shelf.js";

export interface Notice {
  text: string;
  isError?: boolean;
  actions?: { label: string; act: () => void }[];
}

/** Kept with the tab's history, so that a reload and the Back button find the same notebook. */
interface Bookmark extends Place {
  page: string;
  notebook: Notebook;
  unkept?: Kept[];
}

/** FNV-1a. */
function fingerprintOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return `${text.length}-${hash >>> 0}`;
}

export const sayError = (error: unknown): string =>
  error instanceof BardoError
    ? error.diagnostics.map(({ message, hint = "" }) => `${message} ${hint}`.trim()).join(" ")
    : String(error);

/** The open notebook. Opening one never writes over another, and each change is kept at once. */
export class Session {
  notebook!: Notebook;
  notice: Notice | undefined;
  /** Why an embed shows nothing: its link cannot be read. */
  fault: string | undefined;
  /** Rises each time that another notebook is opened. */
  opened = 0;
  onChange = () => {};
  readonly keeper = new Keeper();
  private place: Place = {};
  private bookmarking: ReturnType<typeof setTimeout> | undefined;
  private readonly page: string;

  /** `json` is the notebook that this page was written with. */
  constructor(private readonly json: string) {
    this.page = fingerprintOf(json);
  }

  get id(): string | undefined {
    return this.place.id;
  }

  get own(): Notebook {
    return readNotebook(this.json, "This page");
  }

  /** Opens what the address asks for: this tab's notebook, a link's, the last one worked on here, or the page's own. */
  async arrive(): Promise<void> {
    clearTimeout(this.bookmarking);
    this.fault = undefined;
    const bookmark = history.state as Bookmark | null;
    if (bookmark?.page === this.page) return this.resume(bookmark);
    let trouble: string | undefined;
    if (location.hash.length > 1)
      try {
        return this.showLink(await decodeLink(location.hash));
      } catch (error) {
        trouble = sayError(error);
      }
    const { own } = this;
    // In a post, any other numbers would pass for the author's.
    if (own.embed || window.self !== window.top) this.fault = trouble;
    const all = own.embed ? [] : this.keeper.all();
    const last = all.find(({ home }) => home === this.page);
    const actions = [
      ...(all[0] && all[0] !== last
        ? [this.offerOf(all[0], `Open your latest work, “${titleOf(all[0].notebook)}”`)]
        : []),
      ...(last ? [{ label: "Open the page’s own notebook", act: () => this.open(own) }] : []),
    ];
    const text = trouble
      ? `${trouble} What you see below is not from the link.`
      : last
        ? "This is where you left off."
        : "This is the page’s own notebook.";
    const notice = trouble || actions.length > 0 ? { text, isError: !!trouble, actions } : undefined;
    return this.show(last?.notebook ?? own, last ?? { home: this.page }, notice);
  }

  private offerOf({ id, notebook }: Kept, label: string) {
    return { label, act: () => this.reopen(notebook, id) };
  }

  private resume({ notebook, unkept = [], ...place }: Bookmark): void {
    this.keeper.hold(unkept);
    const kept = this.keeper.find(place.id);
    if (kept && kept.stamp >= place.stamp!) return this.show(kept.notebook, kept);
    this.show(checkNotebook(notebook, "It"), place);
    // It was changed, and has gone from storage since.
    if (place.id !== undefined) this.change({});
  }

  /** A link always shows what it holds. Work that was begun from it is offered. */
  private showLink(notebook: Notebook): void {
    const home = fingerprintOf(JSON.stringify(notebook));
    const all = this.keeper.all();
    const begun = all.find((one) => one.home === home);
    const notice = begun
      ? {
          text: `This is the link’s notebook. You changed it on ${sayWhen(begun.stamp)}.`,
          actions: [this.offerOf(begun, "Open your version")],
        }
      : { text: "This notebook came from a link. Changes go to a copy; your own work is under Open." };
    this.show(notebook, { home }, all.length > 0 ? notice : undefined);
  }

  /** By default it is a new notebook, which this page will open from now on once it is changed. */
  open(notebook: Notebook, notice?: Notice, place: Place = { home: this.page }): void {
    this.show({ ...notebook, embed: undefined }, place, notice);
    this.bookmark();
  }

  /** Goes back to a notebook that was open before: to its place in storage, if it has one. */
  reopen(notebook: Notebook, id: string | undefined): void {
    const kept = this.keeper.find(id);
    this.open(kept?.notebook ?? notebook, undefined, kept);
  }

  /** A change that could not be opened again is refused. */
  readonly change = (changes: Partial<Notebook>): void => {
    const changed = { ...this.notebook, ...changes };
    try {
      this.notebook = { ...changed, version: newNotebook(changed).version };
    } catch (error) {
      return this.tell({ text: `That change was not made. ${sayError(error)}`, isError: true });
    }
    if (!this.notebook.embed) this.keep();
    this.onChange();
  };

  readonly tell = (notice: Notice | undefined): void => {
    this.notice = notice;
    this.onChange();
  };

  private show(notebook: Notebook, { id, stamp, home, isFork }: Place, notice?: Notice): void {
    this.notebook = notebook;
    this.place = id === undefined ? { home } : { id, stamp: stamp!, home, isFork };
    this.opened++;
    this.tell(notice);
  }

  private keep(): void {
    const before = this.place;
    const { notebook: _, ...place } = this.keeper.keep(this.notebook, before);
    this.place = place;
    if (place.isFork && !before.isFork)
      this.notice = { text: "Another tab has changed this notebook, so yours goes on as a copy. Both are under Open." };
    if (place.id !== before.id || this.keeper.unkept.length > 0) this.bookmark();
    // Browsers limit how often history may be written, and pass over what comes too soon.
    clearTimeout(this.bookmarking);
    this.bookmarking = setTimeout(() => this.bookmark(), 400);
  }

  /** Also takes a link out of the address, where it would no longer match what is shown. */
  private bookmark(): void {
    clearTimeout(this.bookmarking);
    const bookmark: Bookmark = { ...this.place, page: this.page, notebook: this.notebook, unkept: this.keeper.unkept };
    try {
      history.replaceState(bookmark, "", addressOfPage());
    } catch {
      // A sandboxed frame has no history to write to.
    }
  }
}

export const addressOfPage = (): string => location.href.replace(/#.*/s, "");
