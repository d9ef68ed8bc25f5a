import { scrollingTable } from "../../figures/html.js";
import { noteOn } from "../../figures/note.js";
import { seriesColor } from "../../figures/palette.js";
import { answerCell, answersTable, intervalOf, withoutEmptyColumns } from "../../output/answers.js";
import { remarksOf } from "../../output/causes.js";
import { sayFigure, sayRatio } from "../../output/numbers.js";
import { tuningNotes, tuningTable } from "../../output/tuning.js";
import { sayLives, termsFor } from "../../text/words.js";
import type { Tuning } from "../../tune/tune.js";
import type { Tile } from "../engine/jobs.js";
import { chosenFor, withValues } from "../page/choices.js";
import { useShared } from "../page/context.js";
import { Said, Written } from "../page/widgets.js";
import { sayChange } from "./against-pin.js";

// Results that are not charts.

interface Compared {
  tiles: Tile[];
  pinned: Tile[] | undefined;
}

const twinOf = ({ answer }: Tile, pinned: Tile[] | undefined) =>
  pinned?.find((one) => one.answer.question === answer.question && one.answer.after === answer.after)?.answer;

function asideOf({ answer }: Tile): string {
  const { value, statistic, method, fraction } = answer;
  if (method === "simulated" || answer.assumed) return intervalOf(answer);
  const ratio = statistic === "chance" && typeof value === "number" ? sayRatio(value, 0, fraction) : undefined;
  return [ratio, fraction?.includes("/") && `exactly ${fraction}`].filter(Boolean).join(", ");
}

export function Tiles({ tiles, pinned }: Compared) {
  const answers = tiles.map(({ answer }) => answer);
  const { after } = answers[0]!;
  const remarks = new Set(answers.flatMap(remarksOf));
  return (
    <>
      <ul class="tiles">
        {tiles.map((tile) => {
          const { label, answer, color } = tile;
          const twin = twinOf(tile, pinned);
          return (
            <li style={color === undefined ? undefined : { borderColor: `var(--${seriesColor(color)})` }}>
              <b>{sayFigure(answer, answer.statistic === "chance")}</b>
              <span>{label}</span>
              <small>{asideOf(tile)}</small>
              {twin && <small class="change">{sayChange(answer, twin)}</small>}
            </li>
          );
        })}
      </ul>
      <p class="note">
        <Said
          text={[
            after === "ever" ? "In the long run." : `After ${sayLives(after, termsFor(answers[0]!))}.`,
            noteOn(answers),
            ...remarks,
          ].join(" ")}
        />
      </p>
    </>
  );
}

export function Rows({ tiles, pinned }: Compared) {
  const tables = tiles.map((tile) => {
    const { answer, label } = tile;
    const twin = twinOf(tile, pinned);
    const change = !twin ? "" : twin.distribution ? `was ${answerCell(twin)}` : sayChange(answer, twin);
    const { head, rows } = answersTable([answer], () => label);
    return rows.map(
      (row, at) =>
        new Map([
          ...head.map((name, column) => [name, row[column]!] as const),
          ["Against the pin", at === 0 ? change : ""],
        ]),
    );
  });
  const head = ["Question", "Answer", "Against the pin", "95% interval", "Counted", "Method", "Note"];
  const rows = tables.flat().map((row) => head.map((name) => row.get(name) ?? ""));
  return <Written class="numbers" html={scrollingTable(withoutEmptyColumns({ head, rows }), "Answers")} />;
}

export function Tuned({ tuning, isStale }: { tuning: Tuning; isStale: boolean }) {
  const { notebook, checked, change } = useShared();
  const { head, rows } = tuningTable(tuning);
  const valueOf = (name: string) =>
    chosenFor(notebook.settings, name) ?? checked?.outline.settings.find((one) => one.name === name)?.value;
  return (
    <>
      <div class="scroll numbers" tabIndex={0} role="group" aria-label="The nearest settings">
        <table>
          <thead>
            <tr>
              {[...head, "Use"].map((name) => (
                <th scope="col">{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {tuning.candidates.map(({ settings }, rank) => {
              const values = Object.entries(settings).map(([name, value]): [string, string] => [name, String(value)]);
              const isInUse = values.every(([name, value]) => valueOf(name) === value);
              const apply = () =>
                checked && change({ settings: withValues(notebook.settings, values, checked.outline) });
              return (
                <tr>
                  {rows[rank]!.map((cell) => (
                    <td>{cell}</td>
                  ))}
                  <td>
                    <button class={rank === 0 && !isInUse ? "main" : undefined} disabled={isStale} onClick={apply}>
                      {isInUse ? "In use" : "Apply"}
                    </button>
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <p class="note">
        <Said text={tuningNotes(tuning).join(" ")} />
      </p>
    </>
  );
}
