import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** A comment with the licences of the libraries in some bundles, from esbuild's metafiles. A text that several share is given once. */
export function licencesOf(metafiles) {
  const folders = metafiles
    .flatMap(({ outputs }) => Object.entries(Object.values(outputs)[0].inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([path]) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const users = new Map();
  for (const folder of [...new Set(folders)].toSorted((a, b) => (a < b ? -1 : 1))) {
    const read = (file) => readFileSync(join(ROOT, folder, file), "utf8");
    const { name, license } = JSON.parse(read("package.json"));
    const file = readdirSync(join(ROOT, folder)).find((one) => /^licen[cs]e/i.test(one));
    const text = file ? read(file).replace(/\s+/g, " ").trim() : license;
    // The MIT and ISC licences differ from one library to the next only in the notice that comes before their terms.
    const start = Math.max(0, text.slice(0, 500).search(/Permission (?:is hereby granted|to use, copy)/));
    const [notice, terms] = [text.slice(0, start).trim(), text.slice(start)];
    users.set(terms, [...(users.get(terms) ?? []), notice ? `${name}: ${notice}` : name]);
  }
  const entries = [...users].map(([text, names]) => `${names.join("\n")}\n${text}`);
  return `/* Libraries in this file\n\n${entries.join("\n\n").replaceAll("*/", "* /")}\n*/\n`;
}
