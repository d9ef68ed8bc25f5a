import type { Answer } from "../answer/answer.js";
import { printable } from "../text/escape.js";
import { termsFor } from "../text/words.js";
import { answerCell, intervalOf, withoutEmptyColumns } from "./answers.js";
import { sayCounted, sayEngine, sayPlay } from "./numbers.js";
import { ALIVE } from "./subjects.js";
import { tableAsText } from "./table.js";

const HEADINGS = {
  fate: "Fates",
  mark: "At least once",
  state: "Mean state",
  record: "Mean record",
  party: "The party",
};

/** The answers of `odds`, for a terminal. */
export function glanceAsText(answers: Answer[]): string {
  let heading = "";
  const rows = answers.flatMap((answer) => {
    const own = HEADINGS[answer.kind ?? "fate"];
    const opening = own === heading ? [] : [...(heading ? [[""]] : []), [own]];
    heading = own;
    const counted =
      answer.value === null && answer.share === 0 ? `no ${termsFor(answer.population.of).souls}` : sayCounted(answer);
    return [...opening, [`  ${answer.label ?? ALIVE}`, answerCell(answer), intervalOf(answer), counted, answer.method]];
  });
  const filled = rows.map((row) => [...row, "", "", "", ""].slice(0, 5));
  const table = withoutEmptyColumns({ head: ["", "", "95% interval", "Counted", "Method"], rows: filled });
  const simulated = answers.find(({ method }) => method === "simulated");
  const notes = [
    ...(simulated ? [`Where not exact: ${sayEngine(simulated)}.`] : []),
    ...(answers[0]?.play ? [printable(`All figures${sayPlay(answers[0]).replace(",", " are")}.`)] : []),
  ];
  return tableAsText({ ...table, right: [] }) + (notes.length > 0 ? `\n\n${notes.join("\n")}` : "");
}
