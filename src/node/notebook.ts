import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { checkOptions, needWhole } from "../answer/options.js";
import { refuse, textAt } from "../language/diagnostic.js";
import { aimUnder, applyChanges, findSetting } from "../language/settings.js";
import { isVariant } from "../language/syntax.js";
import { type App, notebookAsHtml } from "../notebook/file.js";
import { encodeLink } from "../notebook/link.js";
import { type Draft, MOST, newNotebook, type Notebook } from "../notebook/notebook.js";
import { SIGNATURE } from "../report/html.js";
import type { System } from "../system/system.js";
import { bundledNames } from "./load.js";
import { writeFiles, type WriteOptions } from "./write.js";

export type NotebookOptions = Pick<Draft, "lives" | "souls" | "seed" | "method" | "cells">;

/** The built file, also when this one runs from source. */
const APP = new URL("../../dist/notebook/app.json", import.meta.url);

/** Folders are left out, since a notebook is for sharing. A bundled base keeps its bare name. */
function nameOf(file: string, isBase: boolean): string {
  return isBase && bundledNames().includes(file) ? file : basename(file).replace(/(?:\.rules)?$/i, ".rules");
}

function notebookOf({ rules, changes }: System, options: NotebookOptions = {}): Notebook {
  const { lives, souls, seed, method, cells } = options;
  needWhole("number of lives", lives, 1, MOST.lives);
  needWhole("number of souls", souls, 1, MOST.souls);
  checkOptions({ seed, method });
  const [own, ...bases] = rules.sources.map(({ file, text }, index) => ({ file: nameOf(file, index > 0), text }));
  // A notebook applies variants first, so a setting that a later variant replaced is left out.
  const final = applyChanges(rules, changes);
  const settings = changes
    .filter(({ name, value }) => value && final.get(name.key) === value)
    .map(({ name, value }): [string, string] => [findSetting(rules, name).name.text, textAt(value!.place)]);
  const variants = changes.filter(isVariant).map(({ name }) => rules.variants.get(name.key)!.name.text);
  // A notebook plays for an aim only through a variant, so one is added for an aim that was given on its own.
  const aim = aimUnder(rules, changes);
  const isOwnAim = aim !== undefined && changes.some((change) => change.aim === aim);
  let name = "as_played";
  while (rules.variants.has(name)) name += "_";
  return newNotebook({
    file: own!.file,
    rules: isOwnAim ? `${own!.text.trimEnd()}\n\nvariant ${name} "Best play":\n  play ${aim.text}\n` : own!.text,
    bases,
    variants: isOwnAim ? [...variants, name] : variants,
    settings,
    lives,
    souls,
    seed,
    method,
    cells,
  });
}

export function notebookPage(system: System, options?: NotebookOptions): string {
  return notebookAsHtml(JSON.parse(readFileSync(APP, "utf8")) as App, notebookOf(system, options), SIGNATURE);
}

/** What follows a notebook's address to open it with these rules. */
export const notebookLink = (system: System, options?: NotebookOptions): Promise<string> =>
  encodeLink(notebookOf(system, options));

/** A page saved from the browser has no stamp, so it is never replaced unasked. */
export async function writeNotebook(
  system: System,
  path: string,
  options: NotebookOptions & WriteOptions = {},
): Promise<void> {
  if (!/\.html?$/i.test(path)) refuse(`The name of a notebook ends in .html, and \`${path}\` does not.`);
  await writeFiles([{ path, kind: "markup", content: notebookPage(system, options) }], options);
}
