import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const MAIN = join(ROOT, "dist/cli/main.js");
export const EXAMPLES = readdirSync(join(ROOT, "examples")).map((file) => join(ROOT, "examples", file));
/** A small rules file that once showed a fault. */
export const faultFile = (name) => join(ROOT, "test/faults", `${name}.rules`);
export const BUNDLED = ["bushes", "vats", "nephilim"];

/** Runs the built command line. */
export function bardo(args, { cwd = ROOT, input, env } = {}) {
  const options = { cwd, input, encoding: "utf8", maxBuffer: 1e9, env: { ...process.env, GITHUB_ACTIONS: "", ...env } };
  const { status, stdout, stderr } = spawnSync(process.execPath, [MAIN, ...args], options);
  return { status, stdout, stderr };
}

/** Runs a line of shell in which `bardo` is the built command line. */
export function shell(line, { cwd = ROOT, env } = {}) {
  const script = `bardo() { "$NODE" "$MAIN" "$@"; }; ${line}`;
  const all = { ...process.env, GITHUB_ACTIONS: "", NODE: process.execPath, MAIN, ...env };
  const { status, stdout, stderr } = spawnSync("bash", ["-o", "pipefail", "-c", script], {
    cwd,
    env: all,
    encoding: "utf8",
  });
  return { status, stdout, stderr };
}

/** A new folder with these files in it, removed when the test ends. */
export function folder(files = {}) {
  const path = mkdtempSync(join(tmpdir(), "bardo-"));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(path, name), content);
  return path;
}
