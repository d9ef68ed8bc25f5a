import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Figure } from "../../figures/figure.js";
import { storyAsHtml } from "../../report/listing.js";
import type { Failure, Job, Shown } from "../engine/jobs.js";
import { type Notebook, type Scenario, scenarioOf } from "../notebook.js";
import { without } from "../page/choices.js";
import { isInEditor, useShared } from "../page/context.js";
import type { Lane } from "../page/workers.js";
import { useJob } from "../page/use-job.js";
import { Complaint, Said, Written } from "../page/widgets.js";
import { Advice } from "./advice.js";
import { Printed } from "./printed.js";
import { asPinned, Chart } from "./chart.js";
import { headingOf, PART_WORDS } from "./kinds.js";
import { Rows, Tiles, Tuned } from "./results.js";

type Asked = Job<"cell">["cell"];

const WAIT_MS = { outOfSight: 250, typing: 250 };
/** How an embed names a cell's large numbers, beside its figures' ids. */
const TILES = "the-numbers";
const NO_RULES: Scenario = { file: "", rules: "", bases: [], variants: [], settings: [] };

/** What is still missing before there is anything to work out. */
function lackOf(cell: Asked): string | undefined {
  if (cell.kind === "table") return undefined;
  if (cell.kind === "dice")
    return /[^\s;]/.test(cell.rolls) ? undefined : "Type a roll, such as `4d6kh3`, or several with `;` between them.";
  if (cell.kind === "play" && !cell.aim.trim()) return "Type an aim, or build one from the menus.";
  if ("question" in cell && !cell.question.trim()) return "Type a question, or build one from the menus.";
  if ("goals" in cell && cell.goals.length === 0) return "Type a goal, or build one from the menus.";
  return "over" in cell && cell.over.length === 0
    ? "Choose a setting to move. Each `param` in the rules is one."
    : undefined;
}

function jobFor(cell: Asked, scenario: Scenario, { lives, souls, seed, method }: Notebook): Job<"cell"> {
  // Dice need no rules, so they are not worked out again when those change, or fail.
  if (cell.kind === "dice") return { kind: "cell", cell, scenario: NO_RULES, dice: { lives: 1, souls, seed, method } };
  // A setting that the cell moves is not also held by its slider.
  const moved = "over" in cell ? cell.over.map(({ name }) => name) : [];
  const settings = without(scenario.settings, moved);
  return { kind: "cell", cell, scenario: { ...scenarioOf(scenario), settings }, dice: { lives, souls, seed, method } };
}

function laneOf(cell: Asked): Lane {
  if (cell.kind !== "report") return ["question", "dice", "table"].includes(cell.kind) ? "cells" : "long";
  return cell.part === "fates" ? "quick" : cell.part === "settings" || cell.part === "variants" ? "long" : "cells";
}

/** The slowest parts of the report are worked out only once they are looked at. */
function useWait(cell: Asked, isInSight: boolean): number {
  const { notebook, isChecking } = useShared();
  const before = useRef(cell);
  const isTyped = useMemo(() => before.current !== cell, [cell, notebook]);
  before.current = cell;
  // The rules are read first, so that even the slowest get their controls.
  if (isChecking && laneOf(cell) === "quick") return Infinity;
  if (isInSight || notebook.embed || laneOf(cell) === "quick") return isTyped ? WAIT_MS.typing : 0;
  return cell.kind === "report" && laneOf(cell) === "long" ? Infinity : WAIT_MS.outOfSight;
}

/** While figures arrive one by one, the old ones hold their places. */
function useLeftovers(value: Shown | undefined): Figure[] {
  const whole = useRef<Figure[]>([]);
  if (!value?.isPartial) whole.current = value?.figures ?? [];
  return whole.current.filter(({ id }) => !value?.figures.some((figure) => figure.id === id));
}

function Complaints({ failure }: { failure: Failure }) {
  return (
    <div class="trouble" role="alert">
      {failure.diagnostics.slice(0, 3).map((diagnostic) => (
        <Complaint diagnostic={diagnostic} />
      ))}
    </div>
  );
}

/** A cell's result, kept up to date and set against the pinned one. */
export function Answered({
  cell: given,
  isInSight,
  edit,
}: {
  cell: Asked;
  isInSight: boolean;
  edit: (changes: Partial<Asked>) => void;
}) {
  const { notebook, blame, drawn } = useShared();
  const cell = given.kind === "tune" ? { ...given, goals: given.goals.filter((goal) => goal.trim()) } : given;
  const [lack, lane, wait] = [lackOf(cell), laneOf(cell), useWait(given, isInSight)];
  const job = lack ? undefined : jobFor(cell, notebook, notebook);
  const canPin = job && ["report", "question", "sweep"].includes(cell.kind);
  const pinnedJob = canPin && notebook.pinned ? jobFor(cell, notebook.pinned, notebook) : undefined;
  const work = useJob(job, { lane, wait });
  const pin = useJob(pinnedJob, { lane: "pins", wait });
  const { value, failure, isStale } = work;
  const pinned = pin.isStale || JSON.stringify(pinnedJob) === JSON.stringify(job) ? undefined : pin.value;
  const leftovers = useLeftovers(value);

  // A fault that the report meets is the rules' own, and is told once, at the top. Others may be the cell's doing.
  const isShared =
    failure?.isInRules || (lane === "quick" && failure?.diagnostics.some((one) => isInEditor(one, notebook)));
  useLayoutEffect(() => {
    blame(`cell ${cell.id}`, isShared ? failure : undefined);
    return () => blame(`cell ${cell.id}`, undefined);
  }, [failure]);
  drawn.set(cell.id, [
    ...(value?.figures ?? []),
    ...(value?.tiles?.length ? [{ id: TILES, title: `${headingOf(cell)}: the headline numbers` }] : []),
  ]);

  const isChosen = (id?: string) => {
    const chosen = notebook.embed?.figures;
    return !chosen || chosen.includes(String(cell.id)) || chosen.includes(`${cell.id}/${id}`);
  };
  const { figures = [], tiles = [], rows = [], remarks = [], tuning, story, play, tables } = value ?? {};
  const isEmpty = value && !value.isPartial && [figures, tiles, rows, remarks].every(({ length }) => length === 0);
  const said = lack ? [lack] : isEmpty && cell.kind === "report" ? [PART_WORDS[cell.part][1]] : remarks;
  const onlyPinned = (value && !value.isPartial ? (pinned?.figures ?? []) : []).filter(
    ({ id }) => isChosen(id) && !figures.some((figure) => figure.id === id),
  );
  const isBusy = work.isBusy || pin.isBusy;
  const isWhole = [work, pin].every((one) => !one.isBusy || (one.value && !one.isStale && !one.value.isPartial));
  const shown = [...figures.map(({ id }) => id), ...(tiles.length > 0 ? [TILES] : [])];
  const isMissing = (key: string) => key.startsWith(`${cell.id}/`) && !shown.includes(key.slice(key.indexOf("/") + 1));
  const hasGone = value && !value.isPartial && notebook.embed?.figures.some(isMissing);
  return (
    <div
      class={isBusy && !value && cell.kind === "report" ? "answered awaited" : "answered"}
      aria-busy={isBusy}
      data-whole={!!isWhole}
    >
      <p class="status">
        {isStale && value ? "Out of date" : isBusy && (value ? "Sharpening…" : "Working…")}
        {isBusy && <progress aria-label="Progress" value={work.progress ?? 0} />}
      </p>
      {failure && !isShared && <Complaints failure={failure} />}
      <div data-stale={isStale}>
        {tiles.length > 0 && isChosen(TILES) && <Tiles tiles={tiles} pinned={pinned?.tiles} />}
        {rows.length > 0 && <Rows tiles={rows} pinned={pinned?.rows} />}
        {tuning && <Tuned tuning={tuning} isStale={isStale} />}
        {play && <Advice play={play} isStale={isStale} />}
        {tables && cell.kind === "table" && (
          <Printed tables={tables} name={cell.name} onPick={(name) => edit({ name })} isStale={isStale} />
        )}
        {story && <Written class="told" html={storyAsHtml(story, notebook.file)} />}
      </div>
      <div class="figures">
        {[...figures, ...leftovers]
          .filter(({ id }) => isChosen(id))
          .map((figure) => (
            <Chart
              key={figure.id}
              figure={figure}
              pinned={pinned?.figures.find(({ id }) => id === figure.id)}
              isStale={isStale || leftovers.includes(figure)}
            />
          ))}
        {onlyPinned.map((figure) => (
          <Chart key={`${figure.id} pinned`} figure={asPinned(figure)} pinned={undefined} isStale={isStale} />
        ))}
      </div>
      {hasGone && <p class="gone">With these settings, this figure has nothing to show.</p>}
      {said.length > 0 && (isChosen() || hasGone) && (
        <p class="remarks" data-stale={isStale}>
          <Said text={said.join(" ")} />
        </p>
      )}
      {pin.failure && !failure && (
        <p class="remarks">
          The pinned rules give no answer here. <Said text={pin.failure.diagnostics[0]!.message} />
        </p>
      )}
    </div>
  );
}
