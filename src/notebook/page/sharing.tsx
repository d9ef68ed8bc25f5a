import { useEffect, useRef, useState } from "preact/hooks";
import { grouped } from "../../text/numbers.js";
import { decodeLink, encodeLink } from "../link.js";
import type { Notebook } from "../notebook.js";
import { useShared } from "./context.js";
import { addressOfPage, sayError } from "./session.js";
import { type Closing, Dialog, Said } from "./widgets.js";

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

/** Without a scheme, a browser would look for the address within the site of the post. */
function pageAt(address: string): string | undefined {
  const text = address.trim().replace(/#.*/s, "");
  return /^(?:https?|file):\/\//i.test(text) && URL.canParse(text) ? new URL(text).href : undefined;
}

interface CopierProps {
  label: string;
  notebook: Notebook;
  /** Gives nothing while the text is not ready. */
  wrap: (link: string) => string;
}

/** Text to copy, made from the address at which readers will find a notebook. */
export function Copier({ label, notebook, wrap }: CopierProps) {
  const { chosen } = useShared();
  const [address, setAddress] = useState(chosen.address ?? addressOfPage());
  chosen.address = address;
  const page = pageAt(address);
  const [copied, setCopied] = useState<string>();
  const box = useRef<HTMLTextAreaElement>(null);
  const fragment = useFragment(notebook);
  const text = fragment && page ? wrap(page + fragment) : "";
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
        <input
          value={address}
          aria-invalid={!page}
          spellcheck={false}
          onInput={({ currentTarget }) => setAddress(currentTarget.value)}
        />
      </label>
      {!page && (
        <p class="trouble" role="alert">
          Give the whole address, starting with <code>https://</code>.
        </p>
      )}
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

export function OpenLinkDialog({ onClose }: Closing) {
  const { session } = useShared();
  const [link, setLink] = useState("");
  const [trouble, setTrouble] = useState("");
  const open = () =>
    decodeLink(link).then(
      (notebook) => session.open(notebook, undefined, {}),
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
