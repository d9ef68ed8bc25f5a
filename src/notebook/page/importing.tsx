import { useLayoutEffect, useState } from "preact/hooks";
import type { Imported, ImportOptions } from "../../import/import-table.js";
import { hasRowsInHtml } from "../../import/recognise.js";
import { counting } from "../../text/words.js";
import type { Failure } from "../engine/jobs.js";
import { newNotebook } from "../notebook.js";
import { type TableSource, useShared } from "./context.js";
import type { Session } from "./session.js";
import { useJob } from "./use-job.js";
import { type Closing, Complaint, Dialog, Entry, Said } from "./widgets.js";
import { start } from "./workers.js";

// Turning a roll table into a notebook.

const MOST_NOTES = 6;

/** What was typed into the dialog, which closing it must not lose. */
let typed = "";

function open(session: Session, source: TableSource, options: ImportOptions, imported: Imported): void {
  source.onImport?.();
  if (source.text === typed) typed = "";
  const { notebook: before, id } = session;
  const { title, rules, rows, roll, notes, defs } = imported;
  const again = () =>
    importInto(session, { text: source.text, file: source.file }, { ...options, tunable: true }, ({ diagnostics }) =>
      session.tell({ text: diagnostics[0]!.message, isError: true }),
    );
  const addSliders = () =>
    session.notebook.rules === rules
      ? again()
      : session.tell({
          text: "Sliders need a fresh import, which would not have your edits. The edited rules would stay under Open.",
          actions: [{ label: "Import afresh", act: again }],
        });
  const cells = [{ id: 1, kind: "report", part: "marks" } as const, { id: 2, kind: "table" } as const];
  const what = `Imported ${rows.length} rows ${defs.length > 1 ? `in ${defs.length} tables` : `on ${roll}`}.`;
  const said = notes.length > MOST_NOTES ? ["The comments in the rules say what was assumed."] : notes;
  session.open(newNotebook({ file: `${title}.rules`, rules, lives: 1, cells }), {
    text: [what, ...said, id === undefined ? "" : "Your earlier rules are under Open."].join(" "),
    actions: [
      ...(options.tunable ? [] : [{ label: "Give its rows sliders", act: addSliders }]),
      { label: "Go back", act: () => session.reopen(before, id) },
    ],
  });
  // A pasted table is nowhere else, so it is kept even if it is never edited.
  session.change({});
}

function importInto(
  session: Session,
  source: TableSource,
  options: ImportOptions,
  onFailure: (failure: Failure) => void,
): void {
  start<"import">(
    "texts",
    { kind: "import", text: source.text, options: { ...options, file: source.file } },
    ({ value, failure }) => {
      if (failure) onFailure(failure);
      else if (value) open(session, source, options, value);
    },
  );
}

/** Lists the tables in a text. One that was handed over whole, with nothing to choose or mend, opens at once. */
export function ImportDialog({ source, onClose }: Closing & { source: TableSource }) {
  const { session } = useShared();
  const [text, setText] = useState(source.text || typed);
  if (!source.text) typed = text;
  const [roll, setRoll] = useState("");
  const [refusal, setRefusal] = useState<Failure>();
  const options = { file: source.file, roll: roll || undefined };
  const { value, failure, isStale } = useJob(text.trim() ? { kind: "find", text, options } : undefined, {
    lane: "texts",
  });
  const tables = value && !isStale ? value : [];
  const take = (which: Pick<ImportOptions, "table" | "all">) =>
    importInto(session, { ...source, text }, { ...options, ...which }, setRefusal);
  useLayoutEffect(() => {
    setRefusal(undefined);
    if (tables.length === 1 && (tables[0]!.fault || (text === source.text && !roll))) take({});
  }, [value, isStale]);

  const paste = (event: ClipboardEvent) => {
    const html = event.clipboardData?.getData("text/html") ?? "";
    if (text.trim() || !hasRowsInHtml(html)) return;
    event.preventDefault();
    setText(html);
  };
  return (
    <Dialog title="Import a roll table" onClose={onClose}>
      <label class="field">
        A table, or a whole page with tables on it
        <textarea
          rows={7}
          value={text}
          spellcheck={false}
          placeholder={"d6 Wounds\n1-2 A limp\n3-5 A scar\n6 Dead"}
          onPaste={paste}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
      </label>
      <p class="actions">
        Roll <Entry label="Roll" value={roll} onEnter={setRoll} />
        <small>
          <Said text="Only if the table does not say: `2d6`, `d6 + CON` or `d20 by d6`." />
        </small>
      </p>
      <div role="alert">
        {(failure ?? refusal)?.diagnostics.slice(0, 3).map((diagnostic) => (
          <div class="trouble">
            <Complaint diagnostic={diagnostic} />
          </div>
        ))}
      </div>
      <ul class="shelf found" aria-label="Tables found">
        {tables.map(({ number, heading = "No heading", roll: dice, rows, line, fault }) => (
          <li>
            <span>{heading}</span>
            <small>
              {[dice, rows && counting(rows, "row"), fault && "has a fault", `line ${line}`].filter(Boolean).join(", ")}
            </small>
            <button class={fault ? undefined : "main"} onClick={() => take({ table: number })}>
              {fault ? "Show why" : "Import"}
            </button>
          </li>
        ))}
      </ul>
      {tables.length > 1 && <button onClick={() => take({ all: true })}>Import them all</button>}
    </Dialog>
  );
}
