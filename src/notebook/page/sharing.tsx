import { useEffect, useRef, useState } from "preact/hooks";
import { escapeHtml } from "../../text/escape.js";
import { grouped } from "../../text/numbers.js";
import { headingOf } from "../cells/kinds.js";
import { decodeLink, encodeLink } from "../link.js";
import type { Notebook } from "../notebook.js";
import { useShared } from "./context.js";
import { CONTROL } from "./controls.js";
import { savePage } from "./files.js";
import { addressOfPage, sayError } from "./session.js";
import { titleOf } from "./shelf.js";
import { Dialog, Said, Tick } from "./widgets.js";

type Closing = { onClose: () => void };

/** Some chat programs take no more in a message. */
const LONG_LINK = 2_000;

/** The fragment for a notebook, and nothing while it is being made. */
export function useFragment(notebook: Notebook): string | undefined {
  const key = JSON.stringify(notebook);
  const [made, setMade] = useState<{ key: string; fragment: string }>();
  useEffect(() => {
    let isWanted = true;
    void encodeLink(notebook).then((fragment) => isWanted && setMade({ key, fragment }));
    return () => void (isWanted = false);
  }, [key]);
  return made?.key === key ? made.fragment : undefined;
}

/** Text to copy, made from the address at which readers will find a notebook. */
function Copier({ label, notebook, wrap }: { label: string; notebook: Notebook; wrap: (link: string) => string }) {
  const [address, setAddress] = useState(addressOfPage);
  const [copied, setCopied] = useState<string>();
  const box = useRef<HTMLTextAreaElement>(null);
  const fragment = useFragment(notebook);
  const text = fragment ? wrap(address.trim().replace(/#.*/, "") + fragment) : "";
  const copy = async () => {
    box.current!.select();
    try {
      await navigator.clipboard.writeText(text);
      setCopied(text);
    } catch {
      setCopied("");
    }
  };
  return (
    <>
      <label class="field">
        Address of the notebook page
        <input value={address} spellcheck={false} onInput={({ currentTarget }) => setAddress(currentTarget.value)} />
      </label>
      {address.startsWith("file:") && (
        <p class="note">
          This address is on your own computer. For other people, put the page on any web host and give that address
          here. Anyone with a notebook of their own can also use the link, under Open.
        </p>
      )}
      <label class="field">
        {label}
        <textarea ref={box} readOnly rows={4} value={text} onFocus={({ currentTarget }) => currentTarget.select()} />
      </label>
      <p class="actions">
        <button class="main" disabled={!text} onClick={() => void copy()}>
          Copy
        </button>
        <span role="status">
          {copied === ""
            ? "The browser would not copy it. It is selected, so copy it yourself."
            : copied === text && "Copied."}
        </span>
      </p>
      {!notebook.embed && text.length > LONG_LINK && (
        <p class="note">It is {grouped(text.length)} characters long. If a chat cuts it off, send the saved page.</p>
      )}
    </>
  );
}

export function LinkDialog({ onClose }: Closing) {
  const { notebook } = useShared();
  return (
    <Dialog title="Copy a link" onClose={onClose}>
      <p>The link itself holds the rules, settings, pin and cells. Nothing is uploaded.</p>
      <Copier label="Link" notebook={notebook} wrap={(link) => link} />
    </Dialog>
  );
}

function Choose({
  legend,
  all,
  chosen,
  onChoose,
}: {
  legend: string;
  all: string[][];
  chosen: string[];
  onChoose: (chosen: string[]) => void;
}) {
  return (
    <fieldset>
      <legend>{legend}</legend>
      {all.map(([key, label]) => (
        <Tick
          isOn={chosen.includes(key!)}
          onTick={(isOn) => onChoose(isOn ? [...chosen, key!] : chosen.filter((one) => one !== key))}
        >
          {label}
        </Tick>
      ))}
    </fieldset>
  );
}

export function EmbedDialog({ onClose }: Closing) {
  const { notebook, checked, drawn } = useShared();
  const { settings = [], variants = [] } = checked?.outline ?? {};
  const allControls = [
    ...settings.map(({ name, label }) => [CONTROL.setting(name), label]),
    [CONTROL.lives, "Lives to follow"],
    ...variants.map(({ name, label }) => [CONTROL.variant(name), `Variant: ${label}`]),
  ];
  const allFigures = notebook.cells
    .filter(({ kind }) => kind !== "tune")
    .flatMap((cell) => {
      const figures = cell.kind === "report" ? (drawn.get(cell.id) ?? []) : [];
      const text = "question" in cell ? cell.question : "text" in cell ? cell.text.slice(0, 40) : "";
      return figures.length > 0
        ? figures.map(({ id, title }) => [`${cell.id}/${id}`, title])
        : [[String(cell.id), headingOf(cell) + (text && `: ${text}`)]];
    });
  const [controls, setControls] = useState(allControls[0]!.slice(0, 1));
  const [figures, setFigures] = useState(allFigures[0]?.slice(0, 1) ?? []);
  const embedded = { ...notebook, embed: { controls, figures } };
  const height = 130 + 48 * controls.length + 470 * figures.length;
  const frame = (link: string) =>
    `<iframe src="${escapeHtml(link)}" title="${escapeHtml(titleOf(notebook))}" width="100%" height="${height}" style="border:0" loading="lazy"></iframe>`;
  return (
    <Dialog title="Embed in a page" onClose={onClose}>
      <p>Readers of your post see only what you tick, and can move the sliders.</p>
      <div class="columns">
        <Choose legend="Controls" all={allControls} chosen={controls} onChoose={setControls} />
        <Choose legend="Figures" all={allFigures} chosen={figures} onChoose={setFigures} />
      </div>
      <Copier label="Code for your page" notebook={embedded} wrap={frame} />
      <button class="link" onClick={() => savePage(embedded)}>
        Or save it as a page of its own
      </button>
    </Dialog>
  );
}

export function OpenLinkDialog({ onClose }: Closing) {
  const { session } = useShared();
  const [link, setLink] = useState("");
  const [trouble, setTrouble] = useState("");
  const open = () =>
    decodeLink(link).then(
      (notebook) => session.open(notebook, undefined, { home: undefined }),
      (error: unknown) => setTrouble(sayError(error)),
    );
  return (
    <Dialog title="Open a link" onClose={onClose}>
      <p>A link opens here even if the page that it points to is gone.</p>
      <label class="field">
        Link
        <textarea rows={4} value={link} onInput={({ currentTarget }) => setLink(currentTarget.value)} />
      </label>
      <p class="actions">
        <button class="main" onClick={() => void open()}>
          Open it
        </button>
        <span role="alert">
          <Said text={trouble} />
        </span>
      </p>
    </Dialog>
  );
}
