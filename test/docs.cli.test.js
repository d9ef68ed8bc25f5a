import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { fromText } from "../src/index.js";
import { bardo, folder, ROOT } from "./helpers.js";

// A block with `file=NAME` is saved, `rules` must load, and `js` must run. In `console`, each command is run, and must
// print the lines under it, where `...` stands for any lines. `sh` is for commands that set up or test the project.

const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file}`),
];
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const node = (args, cwd) => spawnSync(process.execPath, args, { cwd, encoding: "utf8" });

function runCommand(line, shown, cwd) {
  const [command, status = 0] = line.split(" # exits with ");
  const [program, ...args] = command.match(/"[^"]*"|\S+/g).map((word) => word.replace(/^"|"$/g, ""));
  const isVitest = command.startsWith("npx vitest");
  if (!isVitest) expect(program).toBe("bardo");
  const result = isVitest
    ? node([join(ROOT, "node_modules/vitest/vitest.mjs"), ...args.slice(1)], cwd)
    : bardo(args, { cwd });
  expect(result.status, `${command}\n${result.stdout}${result.stderr}`).toBe(Number(status));
  const pattern = shown.map((text) => (text === "..." ? "(?:.*\n)*" : `${text.replace(/[^\w ]/g, "\\$&")}\n`)).join("");
  if (shown.length > 0) expect(result.stdout, command).toMatch(new RegExp(`^${pattern}$`));
}

test.each(PAGES.filter((page) => read(page).includes("```")))("the examples in %s work", (page) => {
  const cwd = folder({ "package.json": '{ "type": "module" }' });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/bardo"), "junction");
  symlinkSync(join(ROOT, "node_modules/vitest"), join(cwd, "node_modules/vitest"), "junction");
  for (const [, kind, file, append, text] of read(page).matchAll(
    /^```(\w*)(?: file=(\S+))?( append)?\n([^]*?)^```/gm,
  )) {
    expect(["text", "rules", "js", "console", "sh", "yaml", "html"]).toContain(kind);
    if (file) {
      mkdirSync(dirname(join(cwd, file)), { recursive: true });
      (append ? appendFileSync : writeFileSync)(join(cwd, file), text);
    }
    if (kind === "rules") fromText(file ? readFileSync(join(cwd, file), "utf8") : text, join(cwd, file ?? "rules"));
    if (kind === "js" && !file) expect(node(["--input-type=module", "-e", text], cwd)).toMatchObject({ status: 0 });
    if (kind !== "console") continue;
    for (const [line, ...shown] of text
      .split(/^\$ /m)
      .slice(1)
      .map((part) => part.trimEnd().split("\n")))
      runCommand(line, shown, cwd);
  }
});

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  const broken = [...read(page).matchAll(/]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    if (!existsSync(join(ROOT, target))) return true;
    const anchors = () =>
      [...read(target).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
    return anchor !== undefined && !anchors().includes(anchor);
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
