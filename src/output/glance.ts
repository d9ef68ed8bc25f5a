import type { Answer } from "../answer/answer.js";
import { printable } from "../text/escape.js";
import { termsFor } from "../text/words.js";
import { answerCell, intervalOf, withoutEmptyColumns } from "./answers.js";
import { sayName } from "./describe.js";
import { sayCounted, sayEngine, sayPlay, voiceOf } from "./numbers.js";
import { sayListPart } from "./subjects.js";
import { tableAsText } from "./table.js";

function headingOf({ kind, after }: Answer): string {
  const isEver = after === "ever";
  const [state, record] = isEver
    ? ["Mean state at the end", "Mean total of each record"]
    : ["Mean state", "Mean record"];
  return { fate: "Fates", mark: "At least once", state, record, party: "The party" }[kind ?? "fate"];
}

/** What an answer of `odds` is about. */
export function labelOf(answer: Answer): string {
  const { kind, name, aspect = {} } = answer;
  if (name === undefined) return termsFor(answer).alive;
  return kind === "party" ? answer.label! : sayName(name, voiceOf(answer)) + sayListPart(aspect);
}

/** The answers of `odds`, for a terminal. */
export function glanceAsText(answers: Answer[]): string {
  let heading = "";
  const rows = answers.flatMap((answer) => {
    const own = headingOf(answer);
    const opening = own === heading ? [] : [...(heading ? [[""]] : []), [own]];
    heading = own;
    const counted = answer.value === null && answer.share === 0 ? `no ${termsFor(answer).souls}` : sayCounted(answer);
    return [...opening, [`  ${labelOf(answer)}`, answerCell(answer), intervalOf(answer), counted, answer.method]];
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
