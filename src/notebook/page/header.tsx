import { useState } from "preact/hooks";
import { starterRules } from "../../import/starter.js";
import type { Library, BundledRules } from "../library.js";
import { useShared } from "./context.js";
import { pickFile, savePage, saveRules } from "./files.js";
import { markdownAsHtml } from "./markdown.js";
import { addBase, openFile, openRules, telling } from "./opening.js";
import { EmbedDialog, LinkDialog, OpenLinkDialog } from "./sharing.js";
import { discard, preferTheme, shelved, titleOf } from "./shelf.js";
import { Dialog, Menu, Written } from "./widgets.js";

/** Both are filled in by the bundler. */
declare const LIBRARY: Library;
declare const REFERENCE: string;

const RECENT = 4;
const sayWhen = (stamp: number) =>
  new Date(stamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function switchTheme(): void {
  const root = document.documentElement;
  preferTheme((root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark"));
}

function ShelfDialog({ onClose }: { onClose: () => void }) {
  const { session } = useShared();
  const [all, setAll] = useState(shelved);
  const remove = (id: string, title: string) => {
    if (confirm(`Delete “${title}” from this browser for good?`)) discard(id);
    setAll(shelved());
  };
  return (
    <Dialog title="Your notebooks" onClose={onClose}>
      <p>These are kept in this browser only. Save a notebook as a page to keep it for good.</p>
      <ul class="shelf">
        {all.map(({ id, stamp, notebook }) => (
          <li key={id}>
            <button class="link" onClick={() => session.reopen(notebook, id)}>
              {titleOf(notebook)}
            </button>
            <small>{sayWhen(stamp)}</small>
            <button disabled={id === session.id} onClick={() => remove(id, titleOf(notebook))}>
              {id === session.id ? "Open now" : "Delete"}
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

function ReferenceDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="The rules language" onClose={onClose}>
      <Written class="prose reference" html={markdownAsHtml(REFERENCE)} />
    </Dialog>
  );
}

const DIALOGS = {
  shelf: ShelfDialog,
  reference: ReferenceDialog,
  link: LinkDialog,
  embed: EmbedDialog,
  paste: OpenLinkDialog,
};

export function Header() {
  const { session, notebook } = useShared();
  const [dialog, setDialog] = useState<keyof typeof DIALOGS>();
  const Open = dialog && DIALOGS[dialog];
  const samples = (some: BundledRules[]) =>
    some.map(({ name, title, text }) => (
      <button onClick={() => openRules(session, `${name}.rules`, text)}>{title}</button>
    ));
  const recent = () => {
    const all = shelved();
    return (
      all.length > 0 && (
        <>
          <p>Your notebooks</p>
          {all.slice(0, RECENT).map(({ id, stamp, notebook: kept }) => (
            <button onClick={() => session.reopen(kept, id)}>
              {titleOf(kept)} <small>{sayWhen(stamp)}</small>
            </button>
          ))}
          <button onClick={() => setDialog("shelf")}>All your notebooks…</button>
        </>
      )
    );
  };
  return (
    <header>
      <b class="brand">Bardo</b>
      <nav aria-label="Notebook">
        <Menu label="Open">
          {() => (
            <>
              <button onClick={() => openRules(session, "house.rules", starterRules("My house rule"))}>
                New rules
              </button>
              <button onClick={() => pickFile((file) => telling(session, openFile(session, file)))}>
                A file… <small>Rules, a saved notebook or a roll table</small>
              </button>
              <button onClick={() => setDialog("paste")}>A link…</button>
              <button onClick={() => pickFile((file) => telling(session, addBase(session, file)))}>
                A file to extend…
              </button>
              {recent()}
              <p>Systems</p>
              {samples(LIBRARY.systems)}
              <p>Examples</p>
              {samples(LIBRARY.examples)}
            </>
          )}
        </Menu>
        <Menu label="Save">
          {() => (
            <>
              <button onClick={() => savePage(notebook)}>
                The whole notebook <small>One page that works offline</small>
              </button>
              <button onClick={() => saveRules(session)}>
                The rules <small>A .rules file, for the command line</small>
              </button>
            </>
          )}
        </Menu>
        <Menu label="Share">
          {() => (
            <>
              <button onClick={() => setDialog("link")}>Copy a link…</button>
              <button onClick={() => setDialog("embed")}>Embed in a page…</button>
            </>
          )}
        </Menu>
        <button onClick={() => setDialog("reference")}>Help</button>
        <button class="theme" aria-label="Light or dark" title="Light or dark" onClick={switchTheme} />
      </nav>
      {Open && <Open onClose={() => setDialog(undefined)} />}
    </header>
  );
}
