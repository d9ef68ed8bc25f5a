import { settingFigures, variantFigures } from "../figures/system/effects.js";
import { distinct, type FigureOptions, sayIdle, sayListed, type Survey } from "../figures/system/survey.js";
import { applyChanges, changesIn } from "../language/settings.js";
import { isVariant, type Labelled } from "../language/syntax.js";
import { keyOf } from "../language/words.js";
import { sayChange, sayCode, sayExpression, saySetting } from "../output/describe.js";
import { changesInForce, voiceOfRules } from "../output/in-force.js";
import { isSameValue } from "../system/assumptions.js";
import type { Outline } from "../system/outline.js";
import type { System } from "../system/system.js";
import { asTable, notesOn } from "../table/formats.js";
import { printedTables } from "../table/own-tables.js";
import type { Block } from "./page.js";

// What a report says of the settings, the variants and the tables.

const MOST = { settings: 12, variants: 20, rows: 100, opening: 6, tables: 8, tableRows: 120 };

export const beyond = (all: Labelled[], most: number): string =>
  sayListed("Left out for length", distinct(all).slice(most));

/** What opens a page: its variants, the settings that were changed, and the others if they are few. */
export function inForceBlock(system: System, { settings }: Outline): Block {
  const { rules, changes } = system;
  const [voice, changed] = [voiceOfRules(system), applyChanges(rules, changes)];
  const valueOf = (name: string) => settings.find((one) => keyOf(one.name) === keyOf(name))?.value;
  const redeclared = rules.redeclared.filter(({ name, value }) => {
    const now = rules.names.get(name.key);
    return !changed.has(name.key) && now?.kind === "setting" && !isSameValue(now.value, value);
  });
  const isSaid = (name: string) =>
    changes.some((change) => change.value && change.name.key === keyOf(name)) ||
    redeclared.some((one) => one.name.key === keyOf(name));
  const others = settings.filter(({ name }) => !isSaid(name));
  const shown = others.length <= MOST.opening ? others : others.filter(({ name }) => changed.has(keyOf(name)));
  const own = [
    ...changesInForce(system),
    ...redeclared.map(
      ({ name, value }) =>
        `${saySetting(name.text, valueOf(name.text)!, voice)}, in place of ${sayExpression(value, voice)}`,
    ),
    ...shown.map(({ name, value }) => saySetting(name, value, voice)),
  ];
  const rest =
    shown.length < others.length
      ? [`${own.length > 0 ? "Otherwise the" : "The"} rules as given, with the values listed under Settings`]
      : [];
  return { flag: "In force", isPlain: true, text: [...new Set([...own, ...rest])] };
}

export async function settingBlocks(
  system: System,
  found: Survey,
  { settings }: Outline,
  options: FigureOptions,
): Promise<Block[]> {
  const offered = distinct(settings).filter(({ offers }) => offers.length > 1);
  const effects = await settingFigures(system, found, offered.slice(0, MOST.settings), options);
  const figures = effects.filter((figure) => figure !== undefined);
  const idle = offered.slice(0, MOST.settings).filter((_, index) => !effects[index]);
  const rows = distinct(settings)
    .slice(0, MOST.rows)
    .map(({ label, value }) => [label, sayCode(value, found.voice)]);
  return [
    figures.length > 0
      ? "Each chart moves one setting over the values that the rules offer, and keeps the rest as they are."
      : "",
    figures.filter(({ kind }) => kind === "lines"),
    figures.filter(({ kind }) => kind !== "lines"),
    sayListed(sayIdle(found), idle),
    beyond(offered, MOST.settings),
    rows.length > 0
      ? { caption: "The settings behind this page", table: { head: ["Setting", "Value"], rows, right: [] } }
      : "",
  ];
}

export async function variantBlocks(
  system: System,
  found: Survey,
  { variants }: Outline,
  options: FigureOptions,
): Promise<Block[]> {
  if (variants.length === 0) return [];
  const shown = variants.slice(0, MOST.variants);
  const rows = distinct(shown).map(({ name, label }) => [
    label,
    changesIn(system.rules.variants.get(keyOf(name))!)
      .map((change) => sayChange(change, found.voice))
      .join("; "),
  ]);
  return [
    system.changes.some(isVariant)
      ? "Here each variant stands by itself, without the one that the rest of this page follows."
      : "",
    ...(await variantFigures(system, found, shown, options)),
    { caption: "What each variant changes", table: { head: ["Variant", "Changes"], rows } },
    beyond(variants, MOST.variants),
  ];
}

export async function tableBlocks(system: System, options: FigureOptions): Promise<Block[]> {
  const tables = await printedTables(system, { ...options, lives: undefined });
  const shown = tables.filter(({ rows }) => rows.length <= MOST.tableRows).slice(0, MOST.tables);
  const rest = tables.filter((table) => !shown.includes(table)).map(({ name, title }) => ({ name, label: title }));
  return [
    ...shown.map((table) => ({ caption: table.title, table: asTable(table), note: notesOn(table).join(" ") })),
    sayListed("Left out for length", rest),
  ];
}
