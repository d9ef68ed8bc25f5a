import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./helpers.js";

const SOURCE = join(ROOT, "src");
/** The rows of the table in the architecture guide. */
const ORDER = [
  ...readFileSync(join(ROOT, "docs/architecture.md"), "utf8").matchAll(/^\| `(\w+\/|index\.ts)` \|/gm),
].map(([, name]) => name.replace(/\/|\.ts/, ""));
const partOf = (path) =>
  relative(SOURCE, path)
    .split(sep)[0]
    .replace(/\.[jt]s$/, "");

const imports = readdirSync(SOURCE, { recursive: true })
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap((file) => {
    const path = join(SOURCE, file);
    return [...readFileSync(path, "utf8").matchAll(/(?:from |import\(|^import )"([^"]+)"/gm)].map(([, specifier]) => ({
      file,
      specifier,
      from: partOf(path),
      to: specifier.startsWith(".") ? partOf(join(dirname(path), specifier)) : undefined,
    }));
  });

test("the architecture guide lists every part of the source", () => {
  expect(new Set(ORDER)).toEqual(new Set(imports.map(({ from }) => from)).add("text"));
});

test("each part imports only from those listed before it", () => {
  const inside = imports.filter(({ to }) => to !== undefined);
  expect(inside.length).toBeGreaterThan(500);
  expect(inside.filter(({ from, to }) => ORDER.indexOf(to) > ORDER.indexOf(from))).toEqual([]);
});

test("only `node/` and `cli/` use Node's own modules", () => {
  const users = imports.filter(({ specifier }) => /^node:|^piscina$/.test(specifier)).map(({ from }) => from);
  expect(new Set(users)).toEqual(new Set(["node", "cli"]));
});
