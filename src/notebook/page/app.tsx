import { useEffect, useRef, useState } from "preact/hooks";
import { Cells } from "../cells/cells.js";
import type { Editor } from "../editor/editor.js";
import type { Failure } from "../engine/jobs.js";
import { scenarioOf } from "../notebook.js";
import { inForce, sayChoices } from "./choices.js";
import { type Shared, Sharing, type TableSource, useShared } from "./context.js";
import { Controls } from "./controls.js";
import { Embed } from "./embed.js";
import { Header } from "./header.js";
import { ImportDialog } from "./importing.js";
import { RulesPane } from "./rules-pane.js";
import type { Session } from "./session.js";
import { titleOf } from "./shelf.js";
import { Tip } from "./starts.js";
import { NoticeBar, Trouble } from "./trouble.js";
import { useEditedSettings } from "./use-edited-settings.js";
import { useJob } from "./use-job.js";
import { useWindowEvents } from "./use-window-events.js";

/** A phone has room for one at a time. */
const VIEWS = { rules: "Rules", settings: "Settings", odds: "Odds" };
type View = keyof typeof VIEWS;

function Heading({ canPin }: { canPin: boolean }) {
  const { notebook, checked, change } = useShared();
  const { pinned } = notebook;
  const [summary, ...more] = checked?.outline.about ?? [];
  const choices = pinned && sayChoices(pinned, checked?.outline);
  return (
    <>
      <div class="heading">
        <h1>{checked?.outline.title ?? titleOf(notebook)}</h1>
        <button class="main" disabled={!canPin} onClick={() => change({ pinned: inForce(notebook, checked!.outline) })}>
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

export function App({ session }: { session: Session }) {
  const { notebook, change } = session;
  const [view, setView] = useState<View>("odds");
  const [faults, setFaults] = useState(new Map<string, Failure | undefined>());
  const editor = useRef<Editor>(undefined);
  const drawn = useRef<Shared["drawn"]>(new Map()).current;
  const check = useJob({ kind: "check", scenario: { ...scenarioOf(notebook), settings: [] } }, { lane: "quick" });
  const checked = check.value;
  useEditedSettings(session, checked);
  const [table, offerTable] = useState<TableSource>();
  const chosen = useRef<Shared["chosen"]>({}).current;
  useWindowEvents({ session, offerTable });
  useEffect(() => void (document.title = `${titleOf(notebook)} · Bardo`), [notebook.rules]);

  const failures = check.failure ? [check.failure] : [...faults.values()].filter((failure) => failure !== undefined);
  const errors = failures.flatMap(({ diagnostics }) => diagnostics);
  const shared: Shared = {
    session,
    notebook,
    change,
    checked,
    isChecking: check.isBusy,
    badSetting: failures[0]?.setting,
    offerTable,
    chosen,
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
        <Embed failure={failures[0]} />
      ) : (
        <div class="app" data-view={view}>
          <Header />
          <NoticeBar />
          <Controls />
          <RulesPane
            errors={failures[0]?.setting ? [] : errors}
            isReadable={!check.failure && !failures[0]?.setting}
            onEditor={(made) => (editor.current = made)}
          />
          <main>
            <Heading canPin={errors.length === 0 && !check.isStale} />
            <Tip />
            <Cells />
            <Trouble failure={failures[0]} />
          </main>
          {table && <ImportDialog source={table} onClose={() => offerTable(undefined)} />}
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
