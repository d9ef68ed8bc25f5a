import type { ComponentChildren } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Diagnostic } from "../../language/diagnostic.js";
import { grouped } from "../../text/numbers.js";
import { atRows, isInEditor, useShared } from "./context.js";

// The page's small parts.

/** A message, with its `names` set as code. */
export function Said({ text }: { text: string }) {
  return <>{text.split(/`([^`]*)`/).map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}</>;
}

export function Complaint({ diagnostic, details = [] }: { diagnostic: Diagnostic; details?: string[] | undefined }) {
  const { notebook, goTo } = useShared();
  const { message, hint } = diagnostic;
  const { place } = atRows(diagnostic, notebook);
  const caller = place !== diagnostic.place && isInEditor(diagnostic, notebook) ? diagnostic.place : undefined;
  const isHere = place?.file === notebook.file;
  const isTyped = place && !isHere && place.line === 1 && !/\.rules$/i.test(place.file);
  const [from, to] = place ? [place.column - 1, place.column - 1 + place.length] : [0, 0];
  return (
    <p class="complaint">
      {isHere && !notebook.embed ? (
        <button class="link" onClick={() => goTo(place)}>
          Line {place.line}
        </button>
      ) : (
        place && !isTyped && <b>{`${place.file}, line ${place.line}:`}</b>
      )}{" "}
      <Said text={[message, hint, ...details].filter(Boolean).join(" ")} />
      {caller && !notebook.embed && (
        <>
          {" "}
          <button class="link" onClick={() => goTo(caller)}>
            Looked up on line {caller.line}
          </button>
        </>
      )}
      {place && !isHere && (
        <samp>
          {place.source.slice(Math.max(0, from - 80), from)}
          <mark>{place.source.slice(from, to) || " "}</mark>
          {place.source.slice(to, to + 80)}
        </samp>
      )}
    </p>
  );
}

/** A button that opens a list of buttons. */
export function Menu({ label, children }: { label: string; children: () => ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  const box = useRef<HTMLDivElement>(null);
  const buttons = () => [...box.current!.querySelectorAll("button")];
  useLayoutEffect(() => {
    if (!isOpen) return undefined;
    const leave = ({ target }: Event) => box.current?.contains(target as Node) || setOpen(false);
    for (const type of ["pointerdown", "focusin"]) document.addEventListener(type, leave);
    return () => ["pointerdown", "focusin"].forEach((type) => document.removeEventListener(type, leave));
  }, [isOpen]);
  const close = () => {
    buttons()[0]!.focus();
    setOpen(false);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") close();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !isOpen) return;
    event.preventDefault();
    const all = buttons();
    all.at((all.indexOf(event.target as HTMLButtonElement) + step) % all.length)!.focus();
  };
  return (
    <div class="menu" ref={box} onKeyDown={onKeyDown}>
      <button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {label}
      </button>
      {isOpen && (
        <div class="choices" onClick={({ target }) => (target as Element).closest("button") && box.current && close()}>
          {children()}
        </div>
      )}
    </div>
  );
}

export interface Closing {
  onClose: () => void;
}

export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}) {
  const box = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => box.current!.showModal(), []);
  return (
    <dialog ref={box} aria-labelledby={id} onClose={onClose}>
      <div class="head">
        <h2 id={id}>{title}</h2>
        <button onClick={() => box.current!.close()}>Close</button>
      </div>
      <div class="body" tabIndex={0} role="group" aria-labelledby={id}>
        {children}
      </div>
    </dialog>
  );
}

interface EntryProps {
  label: string;
  value: string;
  /** Gives a complaint, if the text will not do. */
  onEnter: (text: string) => string | void;
  isNumber?: boolean;
  isInvalid?: boolean;
}

/** Has the box that is being typed in give up its text, as Enter would. */
export const enterTyped = (): void => void document.querySelector(".entry:focus")?.dispatchEvent(new Event("change"));

/** A small box whose text counts once it is entered or left, since half a number is another number. */
export function Entry({ label, value, onEnter, isNumber, isInvalid }: EntryProps) {
  const [typed, setTyped] = useState<string>();
  const enter = (input: HTMLInputElement) => {
    const complaint = input.value === value ? undefined : onEnter(input.value.trim());
    input.setCustomValidity(complaint ?? "");
    if (complaint) input.reportValidity();
    setTyped(undefined);
  };
  return (
    <input
      class="entry"
      aria-invalid={isInvalid}
      aria-label={label}
      value={typed ?? value}
      size={Math.min(20, Math.max(2, (typed ?? value).length))}
      inputMode={isNumber ? "numeric" : undefined}
      spellcheck={false}
      autocapitalize="off"
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      onChange={({ currentTarget }) => enter(currentTarget)}
      onBlur={({ currentTarget }) => currentTarget.setCustomValidity("")}
    />
  );
}

interface CountProps {
  label: string;
  value: number;
  least: number;
  most: number;
  onEnter: (count: number) => void;
}

export function Count({ label, value, least, most, onEnter }: CountProps) {
  const enter = (text: string) => {
    const count = /^\d+$|^\d{1,3}(?:,\d{3})+$/.test(text) ? Number(text.replaceAll(",", "")) : NaN;
    if (count >= least && count <= most) return onEnter(count);
    return `Give a whole number from ${grouped(least)} to ${grouped(most)}.`;
  };
  return <Entry label={label} value={grouped(value)} onEnter={enter} isNumber />;
}

interface PickProps<Value> {
  label: string;
  value: Value;
  options: readonly (readonly [Value, string])[];
  onPick: (value: Value) => void;
}

export function Pick<Value extends string>({ label, value, options, onPick }: PickProps<Value>) {
  return (
    <select aria-label={label} value={value} onChange={({ currentTarget }) => onPick(currentTarget.value as Value)}>
      {options.map(([one, text]) => (
        <option value={one}>{text}</option>
      ))}
    </select>
  );
}

export function Tick({
  isOn,
  onTick,
  children,
}: {
  isOn: boolean;
  onTick: (isOn: boolean) => void;
  children: ComponentChildren;
}) {
  return (
    <label class="tick">
      <input type="checkbox" checked={isOn} onChange={({ currentTarget }) => onTick(currentTarget.checked)} />
      <span>{children}</span>
    </label>
  );
}

/** HTML from the project's own writers, which escape all that users wrote. */
export function Written({ html, class: look }: { html: string; class?: string }) {
  return <div class={look} dangerouslySetInnerHTML={{ __html: html }} />;
}
