import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { escapeHtml } from "../../text/escape.js";
import { headingOf } from "../cells/kinds.js";
import { type Cell, newNotebook, type Notebook, scenarioOf } from "../notebook.js";
import { inForce } from "./choices.js";
import { type Shared, Sharing, useShared } from "./context.js";
import { CONTROL, sayLivesControl } from "./controls.js";
import { EmbedContent } from "./embed.js";
import { savePage } from "./files.js";
import { Copier } from "./sharing.js";
import { titleOf } from "./shelf.js";
import { type Closing, Dialog, Tick } from "./widgets.js";

type Choice = [key: string, label: string];

/** A phone, and a blog's column. */
const [NARROW, WIDE] = [360, 700];
const UNFINISHED = "[data-whole=false], .picture:empty, figure[data-stale=true]";

const cellOf = (key: string) => key.split("/")[0]!;

function Choose({
  legend,
  all,
  chosen,
  onChoose,
}: {
  legend: string;
  all: Choice[];
  chosen: string[];
  onChoose: (chosen: string[]) => void;
}) {
  return (
    <fieldset>
      <legend>{legend}</legend>
      {all.map(([key, label]) => (
        <Tick
          key={key}
          isOn={chosen.includes(key)}
          onTick={(isOn) => onChoose(isOn ? [...chosen, key] : chosen.filter((one) => one !== key))}
        >
          {label}
        </Tick>
      ))}
    </fieldset>
  );
}

/** Lays the embed out unseen at each width, and gives its heights once all is drawn. */
function Measure({ notebook, onHeight }: { notebook: Notebook; onHeight: (heights: number[]) => void }) {
  const shared = useShared();
  const box = useRef<HTMLDivElement>(null);
  const drawn = useRef<Shared["drawn"]>(new Map()).current;
  useLayoutEffect(() => {
    const timer = setInterval(() => {
      if (box.current!.querySelector(UNFINISHED)) return;
      clearInterval(timer);
      onHeight([...box.current!.children].map(({ scrollHeight }) => scrollHeight + 1));
    }, 50);
    return () => clearInterval(timer);
  }, []);
  return (
    <Sharing.Provider value={{ ...shared, notebook, drawn, blame: () => {} }}>
      <div class="unseen" ref={box} inert>
        {[NARROW, WIDE].map((width) => (
          <div style={{ width: `${width}px` }}>
            <EmbedContent />
          </div>
        ))}
      </div>
    </Sharing.Provider>
  );
}

/**
 * A frame that is shorter in a wider column, with no script. Only padding and margins take a share of the column's
 * width, so the one takes the spare height out of the frame and the other gives it back to the post.
 */
function sizeOf([narrow = 0, wide = 0]: number[]): string {
  const spare = narrow - wide;
  const shortening = `clamp(0px,(100% - ${NARROW}px)*${(spare / (WIDE - NARROW)).toFixed(3)},${spare}px)`;
  const style = `;box-sizing:border-box;padding-bottom:${shortening};margin-bottom:calc(-1*${shortening});clip-path:content-box`;
  return `width="100%" height="${Math.max(narrow, wide)}" style="display:block;border:0${spare > 0 ? style : ""}"`;
}

function figuresOf(cell: Cell, drawn: Shared["drawn"]): Choice[] {
  const figures = cell.kind === "report" ? (drawn.get(cell.id) ?? []) : [];
  const text =
    "question" in cell ? cell.question : "text" in cell ? cell.text.slice(0, 40) : "rolls" in cell ? cell.rolls : "";
  return figures.length > 0
    ? figures.map(({ id, title }) => [`${cell.id}/${id}`, title])
    : [[String(cell.id), headingOf(cell) + (text && `: ${text}`)]];
}

export function EmbedDialog({ onClose }: Closing) {
  const { notebook, session, checked, drawn, chosen } = useShared();
  const { settings = [], variants = [] } = checked?.outline ?? {};
  const allControls: Choice[] = [
    ...settings.map(({ name, label }): Choice => [CONTROL.setting(name), label]),
    [CONTROL.lives, sayLivesControl(checked?.outline)],
    ...variants.map(({ name, label }): Choice => [CONTROL.variant(name), `Variant: ${label}`]),
  ];
  // The list stands still while the dialog is open, though more figures may be drawn behind it.
  const allFigures = useMemo(
    () => notebook.cells.filter(({ kind }) => kind !== "tune").flatMap((cell) => figuresOf(cell, drawn)),
    [],
  );
  const [, redraw] = useState({});
  const choose = (changes: Shared["chosen"]) => redraw({ ...Object.assign(chosen, changes) });
  /** Only what is listed counts. A note is never ticked for the author. */
  const tickedIn = (all: Choice[], ticked: string[]) =>
    all.map(([key]) => key).filter((key) => ticked.includes(key) || ticked.includes(cellOf(key)));
  const isNote = (key: string) => notebook.cells.some(({ id, kind }) => kind === "note" && String(id) === key);
  const controls = tickedIn(allControls, chosen.controls ?? [allControls[0]![0]]);
  const figures = tickedIn(
    allFigures,
    chosen.figures ??
      allFigures
        .map(([key]) => key)
        .filter((key) => !isNote(key))
        .slice(0, 1),
  );

  const { lives, souls, seed, method, pinned } = notebook;
  const draft = {
    ...(checked ? inForce(notebook, checked.outline) : scenarioOf(notebook)),
    lives,
    souls,
    seed,
    method,
    cells: notebook.cells.filter(({ id }) => figures.some((key) => cellOf(key) === String(id))),
    pinned: chosen.hasPin ? pinned : undefined,
    embed: { controls, figures },
  };
  const key = JSON.stringify(draft);
  const embedded = useMemo(() => newNotebook(draft), [key]);
  const [measured, setMeasured] = useState<{ key: string; heights: number[] }>();
  const heights = measured?.key === key ? measured.heights : undefined;
  const frame = (link: string) =>
    heights === undefined
      ? ""
      : `<iframe src="${escapeHtml(link)}" title="${escapeHtml(titleOf(notebook))}" ${sizeOf(heights)} loading="lazy"></iframe>`;
  const { own } = session;
  return (
    <Dialog title="Embed in a page" onClose={onClose}>
      <p>
        The embed holds what you tick, and nothing else of this notebook but the rules.{" "}
        <b>Readers can read the whole of the rules</b>, with their comments, settings and any file that they extend.
      </p>
      <div class="columns">
        <Choose legend="Controls" all={allControls} chosen={controls} onChoose={(some) => choose({ controls: some })} />
        <Choose legend="Figures" all={allFigures} chosen={figures} onChoose={(some) => choose({ figures: some })} />
      </div>
      {pinned && (
        <Tick isOn={!!chosen.hasPin} onTick={(hasPin) => choose({ hasPin })}>
          The pinned odds, and so the pinned rules
        </Tick>
      )}
      {(own.pinned || own.cells.some(({ kind }) => kind === "note")) && (
        <p class="trouble">
          This page’s own file holds the notes and the pin that it was saved with. To keep those private, put the page
          that is saved below on your host, and not this one.
        </p>
      )}
      <Copier label="Code for your page" notebook={embedded} wrap={frame} />
      <p class="note" role="status">
        {heights === undefined && "Working out how tall it is…"}
      </p>
      <button class="link" onClick={() => savePage(embedded)}>
        Or save it as a page of its own
      </button>
      {heights === undefined && (
        <Measure key={key} notebook={embedded} onHeight={(found) => setMeasured({ key, heights: found })} />
      )}
    </Dialog>
  );
}
