import { looksLikeTable } from "../../import/recognise.js";
import { refuse } from "../../language/diagnostic.js";
import { LIMITS } from "../../language/limits.js";
import { grouped } from "../../text/numbers.js";
import { notebookInHtml } from "../file.js";
import { newNotebook } from "../notebook.js";
import { textOf } from "./files.js";
import { sayError, type Session } from "./session.js";
import { start } from "./workers.js";

// Ways in. Each opens a new notebook, and leaves the one that was open as it was.

export const openRules = (session: Session, file: string, rules: string): void =>
  session.open(newNotebook({ file, rules }));

export function telling(session: Session, work: Promise<void>): void {
  work.catch((error: unknown) => session.tell({ text: sayError(error), isError: true }));
}

interface TableOptions {
  file: string;
  /** For pasted text: puts it into the editor after all. */
  pasteAsText?: () => void;
  /** Makes the bounds between rows settings. */
  tunable?: boolean;
}

export function openTable(session: Session, text: string, { file, pasteAsText, tunable }: TableOptions): void {
  const { notebook: before, id } = session;
  start<"import">("long", { kind: "import", text, options: { file, tunable } }, ({ value, failure }) => {
    if (failure) {
      const { message, hint = "" } = failure.diagnostics[0]!;
      pasteAsText?.();
      session.tell({
        text: `That looks like a roll table, but could not be imported. ${message} ${hint}`,
        isError: true,
      });
    }
    if (!value) return;
    const cells = [
      { id: 1, kind: "report", part: "marks" } as const,
      { id: 2, kind: "report", part: "glance" } as const,
    ];
    const kept = id === undefined ? "" : "Your earlier rules are under Open.";
    const again = () => openTable(session, text, { file, tunable: true });
    const addSliders = () =>
      session.notebook.rules === value.rules
        ? again()
        : session.tell({
            text: "Sliders need a fresh import, which would not have your edits. The edited rules would stay under Open.",
            actions: [{ label: "Import afresh", act: again }],
          });
    session.open(newNotebook({ file: `${value.title}.rules`, rules: value.rules, lives: 1, cells }), {
      text: [`Imported ${value.rows.length} rows on ${value.roll}.`, ...value.notes, kept].join(" "),
      actions: [
        ...(tunable ? [] : [{ label: "Give its rows sliders", act: addSliders }]),
        { label: "Go back", act: () => session.reopen(before, id) },
      ],
    });
  });
}

/** Rules, a saved notebook or a roll table. */
export async function openFile(session: Session, file: File): Promise<void> {
  const text = await textOf(file);
  if (/\.html?$/i.test(file.name)) return session.open(notebookInHtml(text, file.name));
  if (/\.(?:csv|tsv|json)$/i.test(file.name) || (!/\.rules$/i.test(file.name) && looksLikeTable(text)))
    return openTable(session, text, { file: file.name });
  if (text.length > LIMITS.fileCharacters)
    refuse(`${file.name} is longer than the limit of ${grouped(LIMITS.fileCharacters)} characters.`);
  return openRules(session, rulesName(file), text);
}

const rulesName = ({ name }: File) => name.replace(/(?:\.rules|\.txt)*$/i, ".rules");

/** Carries a file for `extends` to find, in place of any of the same name. */
export async function addBase(session: Session, file: File): Promise<void> {
  const base = { file: rulesName(file), text: await textOf(file) };
  const { bases } = session.notebook;
  const at = bases.findIndex((one) => one.file === base.file);
  session.change({ bases: at < 0 ? [...bases, base] : bases.with(at, base) });
}
