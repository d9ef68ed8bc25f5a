import { sum } from "simple-statistics";
import { refuse } from "../language/diagnostic.js";
import { escapeHtml } from "../text/escape.js";
import { upTo } from "../text/lists.js";
import type { PrintedRow, PrintedTable } from "./printed.js";

// A table as a RollTable of Foundry VTT.

const MOST_FACES = 10_000;
const TERM = /(\d*)d(?:(666|66)(?!\d)|\(?(\d+)\)?|(%)|(f))((?:!(?!!)|(?:k[hl]?|d[hl]|r[or]|cs)(?:[<>]?=)?\d*)*)/g;

/** Nothing if Foundry has no such roll, or would round it otherwise. */
function formulaOf(dice: string): string | undefined {
  const text = dice.toLowerCase().replace(/(?<=[\d) ])[x×](?=[\d (])/g, "*");
  if (/[^\d\s+*()-]/.test(text.replace(TERM, " ")) || /\)d|\dd66(?!\d)|\dd666|[\d%f]d\(\D/.test(text)) return undefined;
  return text.replace(
    TERM,
    (_, count: string, digits?: string, faces?: string, percent?: string, _fudge?: string, modifiers = "") => {
      if (digits) return `(${digits.length === 3 ? "1d6*100 + " : ""}1d6*10 + 1d6)`;
      const own = (modifiers as string).replace("!", "x").replace(/ro=?/g, "r").replace(/rr=/g, "rr");
      return `${count || 1}d${faces ?? (percent ? 100 : "f")}${own}`;
    },
  );
}

/** The rows on the smallest single die that gives their chances, if there is one. */
function onOneDie({ rows }: PrintedTable): { formula: string; rows: PrintedRow[] } | undefined {
  const chances = rows.map(({ chance }) => chance ?? NaN);
  const faces = upTo(MOST_FACES + 1).find(
    (count) => count > 1 && chances.every((chance) => Math.abs(chance * count - Math.round(chance * count)) < 1e-9),
  );
  if (!faces || chances.includes(1) || Math.abs(sum(chances) - 1) > 1e-9) return undefined;
  let used = 0;
  const shared = rows
    .filter(({ chance }) => chance! > 0)
    .map((row): PrintedRow => ({ ...row, totals: [[used + 1, (used += Math.round(row.chance! * faces))]] }));
  return { formula: `1d${faces}`, rows: shared };
}

/** Foundry would run `[[...]]` as a roll, and follow `@Link[...]`. */
const asText = (text: string) => escapeHtml(text).replace(/\[(?=\[)|@(?=\w+\[)/g, "$&\u200b");

function rollTableOf(table: PrintedTable): object | undefined {
  const formula = table.rows.every(({ totals }) => totals) ? formulaOf(table.roll) : undefined;
  const rolled = formula ? { formula, rows: table.rows } : onOneDie(table);
  if (!rolled) return undefined;
  // Foundry itself rolls again where there is no row.
  const results = rolled.rows
    .filter(({ rollsAgain }) => !rollsAgain)
    .flatMap(({ label, text = label, totals }) =>
      totals!.map((range) => ({
        type: "text",
        text: asText(text),
        weight: range[1] - range[0] + 1,
        range,
        drawn: false,
      })),
    );
  const notes = [...(formula ? [] : [`One die stands in for “${table.roll}”, with the same odds.`]), ...table.notes];
  return {
    name: table.title,
    description: asText(notes.join(" ")),
    formula: rolled.formula,
    replacement: true,
    displayRoll: true,
    results,
  };
}

/** Foundry imports one table from a file. */
export function tablesForFoundry(tables: PrintedTable[]): object {
  const usable = tables.flatMap((table) => {
    const json = rollTableOf(table);
    return json ? [{ name: table.name, json }] : [];
  });
  if (usable.length === 0)
    refuse(
      "There is no table here that Foundry could roll: what is looked up is not dice alone.",
      undefined,
      "`--collapse` turns a whole process into one roll.",
    );
  if (usable.length > 1)
    refuse(
      `Foundry imports one table at a time, and there are ${usable.length}.`,
      undefined,
      `Name one: ${usable.map(({ name }) => name).join(", ")}.`,
    );
  return usable[0]!.json;
}
