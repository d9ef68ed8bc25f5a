import { isPartOfRules, looksLikeTable } from "../../import/recognise.js";
import { refuse } from "../../language/diagnostic.js";
import { LIMITS } from "../../language/limits.js";
import { grouped } from "../../text/numbers.js";
import { listing } from "../../text/words.js";
import { isSavedNotebook, notebookInHtml } from "../file.js";
import { baseNameOf, newNotebook, type Notebook, type Scenario } from "../notebook.js";
import type { Shared } from "./context.js";
import { textOf } from "./files.js";
import { sayError, type Session } from "./session.js";

// Files that are opened or dropped. Each opens a new notebook, and leaves the one that was open as it was.

type Source = Scenario["bases"][number];

export const openRules = (session: Session, file: string, rules: string): void =>
  session.open(newNotebook({ file, rules }));

export function telling(session: Session, work: Promise<void>): void {
  work.catch((error: unknown) => session.tell({ text: sayError(error), isError: true }));
}

const sourcesOf = (files: File[]): Promise<Source[]> =>
  Promise.all(files.map(async (file) => ({ file: file.name, text: await textOf(file) })));

function asRules({ file, text }: Source): Source {
  if (text.length > LIMITS.fileCharacters)
    refuse(`${file} is longer than the limit of ${grouped(LIMITS.fileCharacters)} characters.`);
  return { file: file.replace(/(?:\.rules|\.txt)*$/i, ".rules"), text };
}

const isTable = ({ file, text }: Source) =>
  !isSavedNotebook(text) &&
  (/\.(?:csv|tsv|json|db|html?)$/i.test(file) ||
    (!/\.rules$/i.test(file) && (looksLikeTable(text) || (/\.md$/i.test(file) && !isPartOfRules(text)))));

/** The file among `sources` that a text extends. */
function baseOf(text: string, sources: Source[]): Source | undefined {
  const name = /^extends[ \t]+["“](.+?)["”]/im.exec(text)?.[1];
  return name === undefined
    ? undefined
    : sources.find((one) => one.text !== text && baseNameOf(one.file) === baseNameOf(name));
}

function chainFrom(text: string, sources: Source[]): Source[] {
  const base = baseOf(text, sources);
  return base
    ? [
        base,
        ...chainFrom(
          base.text,
          sources.filter((one) => one !== base),
        ),
      ]
    : [];
}

/** Carries files for `extends` to find, in place of any of the same name. */
function carry(session: Session, sources: Source[]): void {
  const bases = [...session.notebook.bases];
  for (const source of sources) {
    const at = bases.findIndex(({ file }) => file === source.file);
    bases[at < 0 ? bases.length : at] = source;
  }
  session.change({ bases });
}

export const addBases = async (session: Session, files: File[]): Promise<void> =>
  carry(session, (await sourcesOf(files)).map(asRules));

/** Rules, saved notebooks or a roll table. Files that others extend go with those, or with the open rules if they lack them. */
export async function openFiles(
  { session, offerTable }: Pick<Shared, "session" | "offerTable">,
  files: File[],
): Promise<void> {
  const sources = await sourcesOf(files);
  const [tables, saved] = [sources.filter(isTable), sources.filter(({ text }) => isSavedNotebook(text))];
  if (tables.length > 0 && sources.length > 1)
    refuse(`Nothing was opened: ${listing(tables.map(({ file }) => file))} must be imported one at a time.`);
  if (tables[0]) return offerTable({ text: tables[0].text, file: tables[0].file });

  const rules = sources.filter((one) => !saved.includes(one)).map(asRules);
  const { rules: open, bases } = session.notebook;
  const needed = chainFrom(open, [...bases, ...rules]).filter((one) => rules.includes(one));
  if (needed.length > 0 && needed.length === sources.length) {
    carry(session, needed);
    return session.tell({
      text: `These rules now carry ${listing(needed.map(({ file }) => file))}, which they extend.`,
    });
  }
  const extended = new Set(rules.map(({ text }) => baseOf(text, rules)));
  const tops = rules.filter(
    (one) => !extended.has(one) || (extended.size === rules.length && !extended.has(undefined)),
  );
  const [first, ...more]: Notebook[] = [
    ...saved.map(({ text, file }) => notebookInHtml(text, file)),
    ...tops.map(({ file, text }) => newNotebook({ file, rules: text, bases: chainFrom(text, rules) })),
  ];
  for (const notebook of more) session.keeper.keep({ ...notebook, embed: undefined }, {});
  const notice = { text: `${listing(more.map(({ file }) => file))} can be found under Open.` };
  if (first) session.open(first, more.length > 0 ? notice : undefined);
}
