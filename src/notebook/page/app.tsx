import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Diagnostic } from "../../language/diagnostic.js";
import { Cells } from "../cells/cells.js";
import type { Editor } from "../editor/editor.js";
import type { RulesInfo, Failure } from "../engine/jobs.js";
import { scenarioOf } from "../notebook.js";
import { chosenFor, sayChoices, without } from "./choices.js";
import { type Shared, Sharing, useShared } from "./context.js";
import { Controls } from "./controls.js";
import { savePage } from "./files.js";
import { Header } from "./header.js";
import { openFile, telling } from "./opening.js";
import { RulesPane } from "./rules-pane.js";
import { addressOfPage, type Session } from "./session.js";
import { useFragment } from "./sharing.js";
import { titleOf } from "./shelf.js";
import { useJob } from "./use-job.js";
import { Complaint, Said } from "./widgets.js";

/** A phone has room for one at a time. */
const VIEWS = { rules: "Rules", settings: "Settings", odds: "Odds" };
type View = keyof typeof VIEWS;

function NoticeBar() {
  const { notice, tell } = useShared().session;
  return (
    <div role="status">
      {notice && (
        <p class={notice.isError ? "notice error" : "notice"}>
          <span>
            <Said text={notice.text} />
            {notice.actions?.map(({ label, act }) => (
              <button class="link" onClick={act}>
                {label}
              </button>
            ))}
          </span>
          <button class="icon" aria-label="Dismiss" onClick={() => tell(undefined)}>
            ×
          </button>
        </p>
      )}
    </div>
  );
}

function Trouble({ errors }: { errors: Diagnostic[] }) {
  return (
    <div class="troubles" role="alert">
      {errors.length > 0 && (
        <div class="trouble">
          <b>The rules have an error. Faded odds are out of date.</b>
          <Complaint diagnostic={errors[0]!} />
        </div>
      )}
    </div>
  );
}

function Heading({ canPin }: { canPin: boolean }) {
  const { notebook, checked, change } = useShared();
  const { pinned } = notebook;
  const [summary, ...more] = checked?.outline.about ?? [];
  const choices = pinned && sayChoices(pinned);
  return (
    <>
      <div class="heading">
        <h1>{checked?.outline.title ?? titleOf(notebook)}</h1>
        <button class="main" disabled={!canPin} onClick={() => change({ pinned: scenarioOf(notebook) })}>
          {pinned ? "Pin these instead" : "Pin these odds"}
        </button>
      </div>
      {summary && (
        <details class="about">
          <summary>About these rules</summary>
          {[summary, ...more].map((text) => (
            <p>{text}</p>
          ))}
        </details>
      )}
      {pinned && (
        <p class="pin">
          <span>
            <b>Pinned:</b> {titleOf(pinned)}
            {pinned.rules !== notebook.rules && ", before your edits"}
            {choices && `, with ${choices}`}. Changes are shown against it.
          </span>
          <button class="link" onClick={() => change({ pinned: undefined })}>
            Unpin
          </button>
        </p>
      )}
    </>
  );
}

function Embed({ errors }: { errors: Diagnostic[] }) {
  const { notebook } = useShared();
  const fragment = useFragment({ ...notebook, embed: undefined });
  const choices = sayChoices(notebook);
  return (
    <main class="embed">
      <h1>{titleOf(notebook)}</h1>
      <Controls />
      <Trouble errors={errors} />
      <Cells />
      <p class="note">
        {choices && `With ${choices}. `}Made with Bardo.{" "}
        <a href={addressOfPage() + (fragment ?? "")} target="_blank" rel="noopener">
          Open the whole notebook
        </a>
      </p>
    </main>
  );
}

/** Editing a `param` line takes over from its slider, or the edit would seem to do nothing. */
function useEditedSettings(session: Session, checked: RulesInfo | undefined): void {
  const before = useRef(checked);
  useLayoutEffect(() => {
    const { settings } = session.notebook;
    const edited = (before.current?.declared ?? [])
      .filter(([name, value]) => chosenFor(checked?.declared ?? [], name) !== value)
      .map(([name]) => name);
    before.current = checked;
    const left = without(settings, edited);
    if (left.length < settings.length) queueMicrotask(() => session.change({ settings: left }));
  }, [checked]);
}

/** Ctrl-S saves the notebook, and a dropped file is opened. */
function useShortcuts(session: Session): void {
  useEffect(() => {
    if (session.notebook.embed) return undefined;
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    const save = (event: KeyboardEvent) => {
      if (!(event.ctrlKey || event.metaKey) || event.key !== "s") return;
      event.preventDefault();
      savePage(session.notebook);
    };
    const drop = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      const [file] = event.dataTransfer.files;
      if (event.type === "drop" && file) telling(session, openFile(session, file));
    };
    addEventListener("keydown", save, options);
    addEventListener("dragover", drop, options);
    addEventListener("drop", drop, options);
    return () => listening.abort();
  }, []);
}

export function App({ session }: { session: Session }) {
  const { notebook, change } = session;
  const [view, setView] = useState<View>("odds");
  const [faults, setFaults] = useState(new Map<string, Failure | undefined>());
  const editor = useRef<Editor>(undefined);
  const drawn = useRef<Shared["drawn"]>(new Map()).current;
  const check = useJob({ kind: "check", scenario: { ...scenarioOf(notebook), settings: [] } }, { lane: "quick" });
  const checked = check.value;
  useEditedSettings(session, checked);
  useShortcuts(session);
  useEffect(() => void (document.title = `${titleOf(notebook)} · Bardo`), [notebook.rules]);

  const failures = check.failure ? [check.failure] : [...faults.values()];
  const errors = failures.flatMap((failure) => failure?.diagnostics ?? []);
  const shared: Shared = {
    session,
    notebook,
    change,
    checked,
    isChecking: check.isBusy,
    drawn,
    blame: (source, failure) =>
      setFaults((old) => (old.get(source) === failure ? old : new Map(old).set(source, failure))),
    goTo: (place) => {
      setView("rules");
      requestAnimationFrame(() => editor.current?.goTo(place));
    },
  };
  return (
    <Sharing.Provider value={shared}>
      {notebook.embed ? (
        <Embed errors={errors} />
      ) : (
        <div class="app" data-view={view}>
          <Header />
          <NoticeBar />
          <Controls />
          <RulesPane errors={errors} isReadable={!check.failure} onEditor={(made) => (editor.current = made)} />
          <main>
            <Trouble errors={errors} />
            <Heading canPin={errors.length === 0 && !check.isStale} />
            <Cells />
          </main>
          <nav class="views" aria-label="Views">
            {Object.entries(VIEWS).map(([one, label]) => (
              <button aria-pressed={view === one} onClick={() => setView(one as View)}>
                {label}
              </button>
            ))}
          </nav>
        </div>
      )}
    </Sharing.Provider>
  );
}
