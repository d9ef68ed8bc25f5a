import { useState } from "preact/hooks";
import { starterRules } from "../../import/starter.js";
import type { BundledRules } from "../library.js";
import { useShared } from "./context.js";
import { EmbedDialog } from "./embed-dialog.js";
import { pickFiles, savePage, saveRules } from "./files.js";
import { addBases, openFiles, openRules, telling } from "./opening.js";
import { LinkDialog, OpenLinkDialog } from "./sharing.js";
import { sayKept, ShelfDialog } from "./shelf-dialog.js";
import { deleted, prefer, titleOf } from "./shelf.js";
import { library, Starts } from "./starts.js";
import { type Closing, Dialog, Menu, Written } from "./widgets.js";

/** As HTML. Filled in by the bundler. */
declare const REFERENCE: string;

const RECENT = 4;

function switchTheme(): void {
  const root = document.documentElement;
  prefer("theme", (root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark"));
}

function ReferenceDialog({ onClose }: Closing) {
  return (
    <Dialog title="The rules language" onClose={onClose}>
      <Written class="prose reference" html={REFERENCE} />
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
  const shared = useShared();
  const { session, notebook, checked } = shared;
  const [dialog, setDialog] = useState<keyof typeof DIALOGS>();
  const Open = dialog && DIALOGS[dialog];
  const samples = (some: BundledRules[]) =>
    some.map(({ name, title, text }) => (
      <button onClick={() => openRules(session, `${name}.rules`, text)}>{title}</button>
    ));
  const recent = () => {
    const all = session.keeper.all();
    return (
      all.length + deleted().length > 0 && (
        <>
          <p>Your notebooks</p>
          {all.slice(0, RECENT).map((kept) => (
            <button onClick={() => session.reopen(kept.notebook, kept.id)}>
              {titleOf(kept.notebook)} <small>{sayKept(kept, all)}</small>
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
              <button onClick={() => pickFiles((files) => telling(session, openFiles(shared, files)))}>
                A file… <small>Rules, a saved notebook or a roll table</small>
              </button>
              <button onClick={() => setDialog("paste")}>A link…</button>
              <button onClick={() => pickFiles((files) => telling(session, addBases(session, files)))}>
                A file to extend…
              </button>
              {recent()}
              <p>Start from</p>
              <Starts />
              <p>Systems</p>
              {samples(library.systems)}
              <p>Examples</p>
              {samples(library.examples)}
            </>
          )}
        </Menu>
        <Menu label="Save">
          {() => (
            <>
              <button onClick={() => savePage(notebook)}>
                The whole notebook <small>One page that works offline</small>
              </button>
              <button onClick={() => saveRules(session, checked?.outline)}>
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
