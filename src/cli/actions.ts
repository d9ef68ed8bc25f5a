import { relative } from "node:path";
import { pathOf } from "../node/load.js";
import type { annotation } from "../output/ci.js";
import type { Common } from "./options.js";
import { formatOf, isUnderActions, printText } from "./print.js";

/** Under GitHub Actions, marks lines of the pull request. The runner reads both streams, so data formats stay clean. */
export async function annotate(notes: Parameters<typeof annotation>[], options: Common): Promise<void> {
  if (!isUnderActions()) return;
  const say = await import("../output/ci.js");
  const write = formatOf(options) === "table" ? printText : (text: string) => process.stderr.write(text);
  for (const [level, title, message, place] of notes) {
    const file = place && relative(process.env.GITHUB_WORKSPACE ?? ".", pathOf(place.file)).replaceAll("\\", "/");
    write(`${say.annotation(level, title, message, place && { ...place, file: file! })}\n`);
  }
}
