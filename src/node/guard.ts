import { existsSync, lstatSync, readlinkSync } from "node:fs";
import { check, type Checked, type CheckOptions } from "../check/check.js";
import { refuse } from "../language/diagnostic.js";
import type { System } from "../system/system.js";
import { onFile, readText } from "./files.js";
import { followLinks, pathOf, shortPath } from "./load.js";
import { writeFiles } from "./write.js";

const isThere = (path: string) => onFile("read", path, () => lstatSync(path, { throwIfNoEntry: false })) !== undefined;

/** Beside the rules. Those that are named through a link keep theirs beside the link, or else beside the real file. */
function savedFileOf(system: System): string {
  const rules = pathOf(system.rules.sources[0]!.file);
  const beside = (path: string) => shortPath(`${path.replace(/\.rules$/i, "")}.odds.json`);
  return isThere(beside(rules)) ? beside(rules) : beside(followLinks(rules));
}

function readSaved(file: string): string | undefined {
  if (!isThere(file)) return undefined;
  if (!existsSync(file))
    refuse(
      `${file} is a link to ${readlinkSync(file)}, which is not there.`,
      undefined,
      "Mend the link, or delete it.",
    );
  return readText(file);
}

/** Checks each system against the `NAME.odds.json` beside it. Nothing is written unless every system could be measured. */
export async function checkFiles(systems: System[], options: CheckOptions): Promise<Checked[]> {
  const guarded = systems.map((system) => {
    const file = savedFileOf(system);
    return { system, saved: { file, text: readSaved(file) } };
  });
  const { results, updates } = await check(guarded, options);
  const texts = new Map(updates.map(({ file, text }) => [file, text]));
  await writeFiles([...texts].map(([path, content]) => ({ path, kind: "read", content })));
  return results;
}
