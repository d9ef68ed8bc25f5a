import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Cell, type CellOf, MOST, PARTS } from "../notebook.js";
import { useShared } from "../page/context.js";
import { useJob } from "../page/use-job.js";
import { Menu, Written } from "../page/widgets.js";
import { Answered } from "./answered.js";
import { CellForm } from "./forms.js";
import { headingOf, type Kind, KIND_WORDS, newCell, PART_WORDS } from "./kinds.js";
import { useInSight } from "./use-in-sight.js";

const KIND_HINTS: Record<Kind, string> = {
  question: "One chance, average or spread",
  sweep: "A question, as a setting moves",
  tune: "Find the settings that meet it",
  story: "One soul’s lives, roll by roll",
  play: "How to make the rules’ decisions",
  table: "The rules’ tables, to print for play",
  dice: "The odds of any roll",
  note: "Your own words",
};

function Note({ cell: { text }, edit }: { cell: CellOf<"note">; edit: (changes: { text: string }) => void }) {
  const { embed } = useShared().notebook;
  const [isOpen, setOpen] = useState(text === "");
  const { value: html = "", isBusy } = useJob({ kind: "markdown", text }, { lane: "texts" });
  return (
    <>
      {isOpen && !embed && (
        <textarea
          aria-label="Note"
          rows={5}
          placeholder="Markdown works: **bold**, *italic*, lists and links."
          value={text}
          onInput={({ currentTarget }) => edit({ text: currentTarget.value })}
        />
      )}
      <div data-whole={!isBusy}>
        <Written class="prose" html={html} />
      </div>
      {!embed && (
        <button class="link" onClick={() => setOpen(!isOpen)}>
          {isOpen ? "Done" : "Edit the note"}
        </button>
      )}
    </>
  );
}

const freeId = (cells: Cell[]) =>
  cells.map((_, index) => index + 1).find((id) => cells.every((cell) => cell.id !== id)) ?? cells.length + 1;

const PUT_BACK = "Put it back";

function Frame({ cell, at, isNew }: { cell: Cell; at: number; isNew: boolean }) {
  const { notebook, session, change } = useShared();
  const box = useRef<HTMLElement>(null);
  const isInSight = useInSight(box);
  const heading = headingOf(cell);
  const cells = () => session.notebook.cells;
  const edit = (changes: Partial<Cell>) => change({ cells: cells().with(at, { ...cell, ...changes } as Cell) });
  const move = (step: number, button: HTMLElement) => {
    if (!cells()[at + step]) return;
    change({
      cells: cells()
        .toSpliced(at, 1)
        .toSpliced(at + step, 0, cell),
    });
    button.focus();
    button.scrollIntoView({ block: "nearest" });
  };
  const remove = () => {
    const next = box.current!.nextElementSibling!.querySelector("button");
    // Putting one cell back brings back the offer for the one removed before it.
    const earlier = session.notice?.actions?.[0]?.label === PUT_BACK ? session.notice : undefined;
    const act = () => {
      if (cells().length >= MOST.cells)
        return session.tell({
          text: `A notebook holds ${MOST.cells} cells. Remove one to make room for “${heading}”.`,
          isError: true,
          actions: [{ label: PUT_BACK, act }],
        });
      change({ cells: cells().toSpliced(at, 0, { ...cell, id: freeId(cells()) }) });
      session.tell(earlier?.isError ? undefined : earlier);
    };
    change({ cells: cells().toSpliced(at, 1) });
    // Room that was made for a cell goes to that cell.
    if (earlier?.isError) earlier.actions![0]!.act();
    session.tell({ text: `Removed “${heading}”.`, actions: [{ label: PUT_BACK, act }] });
    next?.focus();
  };
  useLayoutEffect(() => {
    if (!isNew) return;
    box.current!.querySelector<HTMLElement>("input, textarea, select")?.focus({ preventScroll: true });
    box.current!.scrollIntoView();
  }, []);
  const tool = (label: string, sign: string, act: (button: HTMLElement) => void, isOff = false) => (
    <button
      class="icon"
      aria-label={label}
      title={label}
      aria-disabled={isOff}
      onClick={({ currentTarget }) => act(currentTarget)}
    >
      {sign}
    </button>
  );
  return (
    <article class="cell" ref={box} aria-label={heading}>
      {!notebook.embed && (
        <>
          <div class="bar">
            <h2>{heading}</h2>
            {tool("Move up", "↑", (button) => move(-1, button), at === 0)}
            {tool("Move down", "↓", (button) => move(1, button), at === notebook.cells.length - 1)}
            {tool("Remove", "×", remove)}
          </div>
          <CellForm cell={cell} edit={edit} />
        </>
      )}
      {cell.kind === "note" ? (
        <Note cell={cell} edit={edit} />
      ) : (
        <Answered cell={cell} isInSight={isInSight} edit={edit} />
      )}
    </article>
  );
}

export function Cells() {
  const { notebook, checked, change } = useShared();
  const { cells, embed, lives } = notebook;
  const newest = useRef<Cell>(undefined);
  const isShown = ({ id }: Cell) => !embed || embed.figures.some((key) => key.split("/")[0] === String(id));
  const adder = (at: number, label: string) => {
    const add = (cell: Cell) => change({ cells: cells.toSpliced(at, 0, (newest.current = cell)) });
    const missing = PARTS.filter((part) => !cells.some((cell) => cell.kind === "report" && cell.part === part));
    return (
      <div class="adder" role="group" aria-label={label} hidden={cells.length >= MOST.cells}>
        <span>Add</span>
        {(Object.keys(KIND_WORDS) as Kind[])
          .filter((kind) => kind !== "play" || checked?.outline.decisions.length)
          .map((kind) => (
            <button title={KIND_HINTS[kind]} onClick={() => add(newCell(kind, freeId(cells), lives, checked?.outline))}>
              {KIND_WORDS[kind]}
            </button>
          ))}
        {missing.length > 0 && (
          <Menu label="Figures">
            {() =>
              missing.map((part) => (
                <button onClick={() => add({ id: freeId(cells), kind: "report", part })}>{PART_WORDS[part][0]}</button>
              ))
            }
          </Menu>
        )}
      </div>
    );
  };
  return (
    <div class="cells">
      {!embed && cells.length > 0 && adder(0, "Add a cell at the top")}
      {cells.map(
        (cell, at) => isShown(cell) && <Frame key={cell.id} cell={cell} at={at} isNew={cell === newest.current} />,
      )}
      {!embed && adder(cells.length, "Add a cell at the end")}
    </div>
  );
}
