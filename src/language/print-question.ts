import { textAt } from "./diagnostic.js";
import type { Question } from "./syntax.js";

/** A question as it would be typed, with another `subject` if one is given. */
export function printQuestion(question: Question, subject = textAt(question.subject.place)): string {
  const { statistic, share = 0, given, horizon, changes } = question;
  const first = statistic === "quantile" ? `${Number((100 * share).toPrecision(15))}%, ` : "";
  const condition = given ? ` given ${textAt(given.place)}` : "";
  const when = horizon === "ever" ? " ever" : horizon === 1 ? "" : ` after ${horizon}`;
  const settings = changes.map(({ name, value }) => (value ? `${name.text} = ${textAt(value.place)}` : name.text));
  return `${statistic}(${first}${subject}${condition})${when}${settings.length > 0 ? ` with ${settings.join(", ")}` : ""}`;
}
