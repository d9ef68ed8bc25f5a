import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, normalize, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { didYouMean, refuse } from "../language/diagnostic.js";
import type { Source } from "../language/syntax.js";
import { type Choices, type System, systemFrom, vary } from "../system/system.js";
import { readText } from "./files.js";

const BUNDLED = fileURLToPath(new URL("../../rules/", import.meta.url));

/** The systems that come with Bardo. */
export const bundledNames = (): string[] =>
  readdirSync(BUNDLED)
    .filter((file) => file.endsWith(".rules"))
    .map((file) => file.slice(0, -".rules".length))
    .toSorted();

const isFile = (path: string) => existsSync(path) && statSync(path).isFile();

/** A bundled system goes by its bare name in messages, since its path would differ from machine to machine. */
function bundledSource(name: string): Source {
  return { file: name, text: readFileSync(join(BUNDLED, `${name}.rules`), "utf8") };
}

/** Where a source's file is. */
export const pathOf = (file: string): string => (bundledNames().includes(file) ? join(BUNDLED, `${file}.rules`) : file);

function findSource(name: string, folder: string): Source {
  const names = bundledNames();
  if (names.includes(name.toLowerCase())) return bundledSource(name.toLowerCase());
  const path = isAbsolute(name) ? name : join(folder, name.replaceAll("\\", "/"));
  const found = [path, `${path}.rules`].find((one) => existsSync(one) && !statSync(one).isDirectory());
  if (found === undefined)
    refuse(
      `There is no rules file ${normalize(path)}.`,
      undefined,
      didYouMean(name, names) ?? `The bundled systems are ${names.join(", ")}.`,
    );
  return { file: names.includes(found) ? `./${found}` : found, text: readText(found) };
}

/** As short as the working folder allows. */
export function shortPath(path: string): string {
  const near = relative(".", path);
  return near.startsWith("..") || isAbsolute(near) ? path : near || ".";
}

/** Where the file or folder really is, if a link leads to it. */
export function followLinks(path: string): string {
  const isOnDisk = isFile(path) || statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const real = isOnDisk ? realpathSync(path) : resolve(path);
  return real === resolve(path) ? path : shortPath(real);
}

const findBase = (name: string, from: string) => findSource(name, dirname(followLinks(from)));

/** Loads `vats`, `house.rules` or `vats@softball,campaign`. */
export function load(name: string, choices: Choices = {}): System {
  const [, path = name, variants] = (isFile(name) ? undefined : /^(.+)@([^@\\/]*)$/.exec(name)) ?? [];
  const source = findSource(path, ".");
  return vary(vary(systemFrom(source, findBase), { variants: variants?.split(",") }), choices);
}

/** Rules given as text. `file` names them in messages, and `extends` is relative to it. */
export function fromText(text: string, file = "rules"): System {
  return systemFrom({ file, text }, findBase);
}
