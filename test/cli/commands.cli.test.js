import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync } from "node:fs";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { parseCount } from "../../src/cli/options.js";
import { progressLine } from "../../src/cli/progress.js";
import { bardo, folder, MAIN, ROOT } from "../helpers.js";

test.each(["1e6", "1_000_000", "1,000,000", "1m", "1M", "1000k", "0.001b"])("%s is a million", (text) => {
  expect(parseCount(text)).toBe(1_000_000);
});

test.each([
  [["simulate", "bushes", "--souls", "1,5"], /whole number/],
  [["simulate", "bushes", "--souls", "0"], /from 1 to/],
  [["simulate", "bushes", "--lives", "1e9"], /100,000/],
  [["simulate", "bushes", "--threads", "0"], /threads/],
  [["odds", "bushs"], /Did you mean `bushes`/],
  [["odds", "rules"], /no rules file/],
  [["odds", "vats@softbal"], /Did you mean `softball`/],
  [["odds", "vats", "--set", "level=3"], /only a `param` can be set/],
  [["odds", "vats", "--set", "kin=orc"], /Its choices are human, elf, dwarf, other/],
  [["odds", "vats", "--set", "start_level=-1"], /vats:\d+:\d+: error: No row of `clone_die` covers -1/],
  [["odds", "vats", "--format", "pdf"], /Allowed choices/],
  [["ask", "vats"], /missing required argument/],
  [["oods", "vats"], /Did you mean odds/],
])("%j is bad input", (args, message) => {
  const { status, stdout, stderr } = bardo(args);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("every command's help has an example", () => {
  const commands = [...bardo(["--help"]).stdout.matchAll(/^ {2}(\w+) \[options]/gm)].map(([, name]) => name);
  expect(commands).toEqual(
    expect.arrayContaining(["odds", "ask", "simulate", "trace", "sweep", "tune", "compare", "lint", "check"]),
  );
  for (const name of commands)
    expect(bardo([name, "--help"]).stdout).toMatch(new RegExp(`Examples?:\\n.*bardo ${name}`));
});

test("an answer says the figure, who was counted, and how", () => {
  expect(bardo(["ask", "bushes", "chance(zombie)", "distribution(level given alive)"]).stdout).toBe(
    [
      "chance(zombie)   Rises as a zombie",
      "  16.7%, 1 in 6  (1/6)",
      "  Counts all souls; exact.",
      "",
      "distribution(level given alive)   Level",
      `  0  80%  4/5  ${"█".repeat(40)}`,
      `  1  20%  1/5  ${"█".repeat(10)}`,
      "  Counts souls still alive (83.3% of all); exact.",
      "",
    ].join("\n"),
  );
});

test("labels stay text in every format", () => {
  const cwd = folder({
    "a.rules": 'fate f "=SUM(A1) <script> | Größe & Co \u001b[31m"\nrebirth:\n  if d6 == 1: end f',
  });
  const output = (format) => bardo(["odds", "a.rules", "--format", format], { cwd }).stdout;
  expect(Papa.parse(output("csv").trim(), { header: true }).data[1]).toMatchObject({
    label: expect.stringMatching(/^'=SUM\(A1\) <script> \| Größe/),
    fraction: "'1/6",
    value: String(1 / 6),
  });
  expect(output("html")).toContain("&#60;script&#62; | Größe &#38; Co");
  expect(output("markdown")).toContain(String.raw`\<script\> \| Größe \& Co`);
  expect(output("table")).not.toContain("\u001b");
  expect(JSON.parse(output("json"))[1].label).toMatch(/^=SUM/);
});

test("--precision rolls until the interval is narrow enough, or says why not", () => {
  const asked = (...more) =>
    JSON.parse(
      bardo(["ask", "bushes", "chance(zombie)", "--method", "simulate", "--precision", "0.02%", "--json", ...more])
        .stdout,
    )[0];
  const { low, high, souls } = asked();
  expect((high - low) / 2).toBeLessThanOrEqual(0.0002);
  expect(souls).toBe(2 ** 24);
  expect(asked("--souls", "100k").note).toMatch(/not reached.*100,000 souls/);
});

test("the progress bar gives the rate and the time left, but not to a pipe", () => {
  expect(progressLine({ souls: 25, of: 100, rebirths: 6e8, seconds: 2 })).toBe(
    `${"█".repeat(6)}${"░".repeat(18)} 25%  300 million rebirths/s  6 s left`,
  );
  expect(bardo(["simulate", "nephilim", "--souls", "6m"]).stderr).toBe("");
});

test("Ctrl-C stops a run that is under way, with no result", async () => {
  // The progress bar shows that souls are being rolled, and it is only drawn on a terminal.
  const cwd = folder({ "terminal.cjs": "process.stderr.isTTY = true;" });
  const words = ["--require", "./terminal.cjs", MAIN, "simulate", "nephilim", "--souls", "1e12"];
  const child = spawn(process.execPath, words, { cwd });
  let output = "";
  child.stdout.on("data", (chunk) => (output += chunk));
  expect(String(await once(child.stderr, "data"))).toMatch(/rebirths\/s/);
  child.kill("SIGINT");
  expect(await once(child, "close")).toEqual([null, "SIGINT"]);
  expect(output).toBe("");
});

test("a closed pipe ends quietly", async () => {
  const child = spawn(process.execPath, [MAIN, "simulate", "nephilim", "--souls", "10k", "--json"]);
  let errors = "";
  child.stderr.on("data", (chunk) => (errors += chunk));
  child.stdout.destroy();
  expect([(await once(child, "close"))[0], errors]).toEqual([0, ""]);
});

test.runIf(existsSync("/dev/full"))("a full disk is reported", () => {
  const { status, stderr } = spawnSync(process.execPath, [MAIN, "odds", "bushes"], {
    stdio: ["ignore", openSync("/dev/full", "w"), "pipe"],
    encoding: "utf8",
  });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: Cannot write the result: .*no space left/)]);
  expect(bardo(["check", "bushes", "--junit", "/dev/full"])).toMatchObject({
    status: 2,
    stderr: "error: Cannot write /dev/full: no space left on device.\n",
  });
});

test("a thread that dies ends the run with no result", () => {
  const cwd = folder({
    "die.cjs": 'process.once("worker", (worker) => setTimeout(() => worker.terminate(), 400));',
  });
  const { status, stdout, stderr } = bardo(["simulate", "nephilim", "--souls", "1e8", "--threads", "2"], {
    cwd,
    env: { NODE_OPTIONS: "--require ./die.cjs" },
  });
  expect([status, stdout]).toEqual([3, ""]);
  expect(stderr).toMatch(/^error: Bardo had to stop, and gives no result: .*\n$/);
});

test("a library user's process exits when its work is done", () => {
  const script =
    'import { simulate } from "bardo"; console.log((await simulate("nephilim", { souls: 4e6, threads: 2 })).souls);';
  expect(
    spawnSync(process.execPath, ["--input-type=module", "-e", script], {
      cwd: ROOT,
      encoding: "utf8",
      timeout: 100_000,
    }),
  ).toMatchObject({ status: 0, stdout: "4000000\n" });
});

test.each([
  [["4d6kh3"], "`bardo dice 4d6kh3`"],
  [["2d6", "+", "3", "--json"], "`bardo dice '2d6 + 3'`"],
  [["output", "[highest", "3", "of", "4d6]"], "`bardo dice 4d6kh3`"],
  [["dice", 'output [lowest 1 of 2d20] named "bad" output [count {5..6} in 4d6]'], "`bardo dice 2d20kl1 '4d6cs>=5'`"],
  [["odds", "anydice.rules"], "`bardo dice 'pool(3d6)[2]'`"],
])("%j gets a hint that shows what to type", (args, hint) => {
  const { status, stderr } = bardo(args, { cwd: folder({ "anydice.rules": "output 2@3d6\n" }) });
  expect([status, stderr]).toEqual([2, expect.stringContaining(hint)]);
});
