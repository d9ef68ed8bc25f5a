import { type Command, InvalidArgumentError, Option } from "commander";
import { METHODS, type Method } from "../answer/options.js";

export const FORMATS = ["table", "markdown", "csv", "html", "json"] as const;
export type Format = (typeof FORMATS)[number];

/** The common options, as parsed. Each command takes those that mean something to it. */
export interface Common {
  set?: string[];
  play?: string;
  method?: Method;
  souls?: number;
  precision?: number;
  maxLives?: number;
  lives?: number;
  seed?: number;
  threads?: number;
  fractions?: boolean;
  force?: boolean;
  json?: boolean;
  format?: Format;
}

const SCALES: Record<string, number> = { k: 3, m: 6, b: 9 };

/** `1e6`, `1_000_000`, `1,000,000` or `1m`. */
export function parseCount(text: string): number {
  const plain = /^\d{1,3}(?:[,_]\d{3})+$/.test(text) ? text.replace(/[,_]/g, "") : text;
  const [, digits, power = "0", scale = ""] = /^(\d+(?:\.\d+)?)(?:e\+?(\d+)|([kmb]))?$/i.exec(plain) ?? [];
  const count = Number(`${digits}e${SCALES[scale.toLowerCase()] ?? power}`);
  if (!Number.isInteger(count))
    throw new InvalidArgumentError("Give a whole number, such as 5000, 1e6, 1,000,000 or 10m.");
  return count;
}

function parsePrecision(text: string): number {
  const precision = text.endsWith("%") ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (!(precision > 0)) throw new InvalidArgumentError("Give a half-width above 0, such as 0.01% or 0.005.");
  return precision;
}

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const OPTIONS = {
  set: () => new Option("--set <name=value>", "override a setting; may repeat").argParser(collect),
  play: () => new Option("--play <aim>", 'make every decision for an aim, as in "lowest chance(dead) ever"'),
  method: () =>
    new Option("--method <method>", "auto (the default) is exact within a fixed amount of work").choices(METHODS),
  souls: () => new Option("--souls <n>", "souls to simulate (default 1,000,000)").argParser(parseCount),
  precision: () =>
    new Option("--precision <width>", "simulate until each 95% interval's half-width is this small").argParser(
      parsePrecision,
    ),
  maxLives: () => new Option("--max-lives <n>", "where simulating `ever` stops (default 1,000)").argParser(parseCount),
  seed: () => new Option("--seed <n>", "the same seed gives the same counts (default 1)").argParser(parseCount),
  threads: () => new Option("--threads <n>", "default: every core").argParser(parseCount),
  fractions: () => new Option("--fractions", "give whole-number fractions, however long"),
  force: () => new Option("--force", "overwrite a file even if it is not as Bardo wrote it"),
  json: () => new Option("--json", "the same as --format json"),
  format: () => new Option("--format <format>", "how to print the result").choices(FORMATS),
};

export const DICE = ["set", "play", "souls", "seed", "threads"] as const;
export const ASKING = [...DICE, "method", "precision", "maxLives"] as const;
export const PRINTING = ["json", "format"] as const;

export function withOptions(command: Command, ...names: (keyof typeof OPTIONS)[]): Command {
  for (const name of names) command.addOption(OPTIONS[name]());
  return command;
}

export const livesOption = (description: string): Option =>
  new Option("--lives <n>", description).argParser(parseCount);

export type WithHorizon = Omit<Common, "lives"> & { lives?: number | "ever" };

export const horizonOption = (description: string): Option =>
  new Option("--lives <n|ever>", description).argParser((text) =>
    text.toLowerCase() === "ever" ? "ever" : parseCount(text),
  );

export const SYSTEM_HELP = "bushes, vats, nephilim or a .rules file, with any variants: vats@softball,campaign";

export const example = (...lines: string[]): string => `\nExample:\n${lines.map((line) => `  ${line}`).join("\n")}`;

export const OVER = [
  "--over <name[=values]>",
  "a setting to move, over its own list or over 0..10, 0..100:5 or d6,d8,2d6; may repeat",
] as const;
