import { refuse } from "../language/diagnostic.js";

export const OVERWRITE = "overwrite the file if it exists";

/** A path as it would be typed in a shell. */
export const typedPath = (path: string) => (/^[\p{L}\p{N}_./\\:-]+$/u.test(path) ? path : `"${path}"`);

/** Rules are found by that ending, and it keeps `--force` from landing on the table itself. */
export function rulesPath(path: string): string {
  if (/\.rules$/i.test(path)) return path;
  if (/\.[a-z]+$|[\\/.]$|^$/i.test(path)) refuse(`The name of a rules file ends in .rules, and \`${path}\` does not.`);
  return `${path}.rules`;
}
