import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { DOMParser } from "linkedom";
import { describe, expect, test } from "vitest";
import { ask, load, simulate } from "../../src/index.js";
import { bardo, faultFile, folder, MAIN, shell } from "../helpers.js";

const RULES =
  'param risk = 1 in 1..3\nvariant harsh "Harsh":\n  risk = 2\nstate gold = 0\nfate gone\nrebirth:\n  gold += 10d20\n  if d6 <= risk: end gone\nexpect chance(gone) is 1/6\n';
const TABLE = Array.from({ length: 200 }, (_, row) => `${row + 1} Result number ${row + 1}`).join("\n");
const read = (...path) => fs.readFileSync(join(...path), "latin1");
const contentsOf = (cwd) =>
  Object.fromEntries(
    fs
      .readdirSync(cwd, { recursive: true })
      .map((name) => [name, fs.statSync(join(cwd, name)).isFile() && read(cwd, name)]),
  );
const unix = describe.skipIf(process.platform === "win32");

/** Each command that writes, and the file that it writes. */
const WRITERS = [
  ["check a.rules --junit out.xml", "out.xml"],
  ["check a.rules --summary out.md", "out.md"],
  ["chart a.rules gold --out out.svg", "out.svg"],
  ["chart a.rules gold --out out.png", "out.png"],
  ["chart a.rules gold --out out.vl.json", "out.vl.json"],
  ["chart a.rules gold --out out.html", "out.html"],
  ["sweep a.rules chance(gone) --over risk --out out.svg", "out.svg"],
  ["compare a.rules a.rules@harsh --out out.svg", "out.svg"],
  ["notebook a.rules --out out.html", "out.html"],
  ["report a.rules --lives 2 --out .", "index.html"],
];

test.each(WRITERS)("`%s` replaces its own output, and nobody's work", (line, file) => {
  const cwd = folder({ "a.rules": RULES, [file]: "My own notes" });
  const run = (...more) => bardo([...line.split(" "), ...more], { cwd });
  const before = contentsOf(cwd);
  expect(run()).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(/already exists[^]*--force/) });
  expect(contentsOf(cwd)).toEqual(before);

  expect(run("--force").status).toBe(0);
  const written = read(cwd, file);
  if (!file.endsWith(".png")) fs.writeFileSync(join(cwd, file), written.replaceAll("\n", "\r\n"), "latin1");
  expect(run().status).toBe(0);
  expect(read(cwd, file)).toBe(written);

  fs.writeFileSync(join(cwd, file), `${written.slice(0, 100)}An edit${written.slice(100)}`, "latin1");
  expect(run().status).toBe(2);
});

test("rules are not taken for a summary's place, and one file is not two outputs", () => {
  const cwd = folder({ "a.rules": RULES, "b.rules": RULES });
  expect(bardo(["check", "--summary", "a.rules", "b.rules"], { cwd }).status).toBe(2);
  expect(bardo(["check", "a.rules", "--summary", "x", "--junit", "./x"], { cwd }).stderr).toMatch(/two outputs/);
  expect(contentsOf(cwd)).toEqual({ "a.rules": RULES, "b.rules": RULES });
});

test("a page or a JUnit file without a stamp may have been edited, so it is kept", () => {
  const cwd = folder({ "a.rules": RULES });
  for (const [line, file] of [WRITERS[0], WRITERS.at(-2)]) {
    bardo(line.split(" "), { cwd });
    const unstamped = read(cwd, file).replace(/<!-- bardo \w+ -->\n$/, "");
    fs.writeFileSync(join(cwd, file), unstamped, "latin1");
    expect(bardo(line.split(" "), { cwd }).status).toBe(2);
    expect(read(cwd, file)).toBe(unstamped);
  }
});

test("a summary that may not be replaced leaves no passing JUnit file", () => {
  const cwd = folder({ "a.rules": RULES });
  const run = () => bardo(["check", "a.rules", "--junit", "j.xml", "--summary", "s.md"], { cwd }).status;
  expect(run()).toBe(0);
  fs.writeFileSync(join(cwd, "s.md"), "My notes");
  expect(run()).toBe(2);
  expect(read(cwd, "s.md")).toBe("My notes");
  expect(read(cwd, "j.xml")).toMatch(/errors="1"[^]*s\.md already exists/);
});

test("a report is never written over saved odds, even by force", () => {
  const cwd = folder({ "a.rules": RULES });
  bardo(["check", "a.rules", "--update"], { cwd });
  const saved = read(cwd, "a.odds.json");
  const { status, stderr } = bardo(["check", "a.rules", "--summary", "a.odds.json", "--force"], { cwd });
  expect([status, read(cwd, "a.odds.json")]).toEqual([2, saved]);
  expect(stderr).toMatch(/a\.odds\.json is the name of saved odds/);
});

test("a link to a file that is not there yet stays a link", () => {
  const cwd = folder({ "a.rules": RULES });
  fs.symlinkSync("real.xml", join(cwd, "j.xml"));
  expect(bardo(["check", "a.rules", "--junit", "j.xml", "--force"], { cwd }).status).toBe(0);
  expect(fs.lstatSync(join(cwd, "j.xml")).isSymbolicLink()).toBe(true);
  expect(read(cwd, "real.xml")).toMatch(/^<\?xml/);
});

test("rules that do not parse leave no passing report", () => {
  const cwd = folder({ "a.rules": RULES });
  const run = () => bardo(["check", "a.rules", "--junit", "j.xml", "--summary", "s.md"], { cwd }).status;
  expect(run()).toBe(0);
  fs.writeFileSync(join(cwd, "a.rules"), "rebirth: if <b>");
  expect(run()).toBe(2);
  const xml = new DOMParser().parseFromString(read(cwd, "j.xml"), "text/xml");
  expect(xml.querySelector("testsuites").getAttribute("errors")).toBe("1");
  expect(xml.querySelector("testcase error").textContent).toMatch(/^a\.rules:1:10: error/);
  expect(read(cwd, "s.md")).toMatch(/could not be run[^]*&#60;b/);
});

unix("on a nearly full disk", () => {
  // A limit on a file's size makes a write fall short, as a full disk does.
  test.each([
    "check a.rules --update",
    "import table.txt --out b.rules --force",
    "chart a.rules gold --out out.svg",
    "notebook a.rules",
    "report a.rules --lives 2 --out site",
  ])("`%s` fails and changes nothing", (line) => {
    const cwd = folder({ "a.rules": RULES, "table.txt": TABLE });
    expect(shell(`bardo ${line}`, { cwd }).status).toBe(0);
    const before = contentsOf(cwd);
    expect(shell(`ulimit -f 4; bardo ${line}`, { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/Cannot write .*too large/),
    });
    expect(contentsOf(cwd)).toEqual(before);
  });

  test.each(["import table.txt", "simulate a.rules --json", "program nephilim"])("`%s` into a file fails", (line) => {
    const cwd = folder({ "a.rules": RULES, "table.txt": TABLE });
    expect(shell(`ulimit -f 2; bardo ${line} > out`, { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/Cannot write the result/),
    });
  });

  test("GitHub's summary is added to whole, or not at all", () => {
    const cwd = folder({ "a.rules": RULES, "job.md": "x".repeat(4000) });
    const run = (first) =>
      shell(`${first}; bardo check a.rules --summary ./job.md`, {
        cwd,
        env: { GITHUB_STEP_SUMMARY: join(cwd, "job.md") },
      }).status;
    expect([run("ulimit -f 4"), read(cwd, "job.md")]).toEqual([2, "x".repeat(4000)]);
    expect([run("true"), run("true")]).toEqual([0, 0]);
    expect(read(cwd, "job.md")).toMatch(/^x{4000}## House rules[^]*## House rules/);
  });
});

unix("streams", () => {
  test("a summary on standard output adds to the log", () => {
    const cwd = folder({ "a.rules": RULES, log: "Earlier lines\n" });
    expect(shell("bardo check a.rules --summary /dev/stdout >> log", { cwd }).status).toBe(0);
    expect(read(cwd, "log")).toMatch(/^Earlier lines\nPASS a\.rules[^]*## House rules/);
  });

  test("import waits for a slow pipe", () => {
    expect(shell('(echo "1-2 Lost"; sleep 1; echo "3-6 Whole") | bardo import').stdout).toContain(
      '3-6: mark whole "Whole"',
    );
  });

  test("a closed pipe does not cost the chart", () => {
    const cwd = folder({ "a.rules": RULES });
    expect(shell('bardo sweep a.rules "chance(gone)" --over risk --out p.svg 2>&1 | true', { cwd }).status).toBe(0);
    expect(read(cwd, "p.svg")).toMatch(/^<svg/);
  });

  test("Ctrl-C while pages are written leaves them whole, and nothing else", async () => {
    const interrupting = `
      const fs = require("node:fs"), write = fs.writeFileSync;
      fs.writeFileSync = (...all) => (write(...all), process.kill(process.pid, "SIGINT"));
      require("node:module").syncBuiltinESMExports();`;
    const cwd = folder({ "a.rules": RULES, "stop.cjs": interrupting });
    const child = spawn(
      process.execPath,
      ["--require", "./stop.cjs", MAIN, "report", "a.rules", "--lives", "2", "--out", "site"],
      { cwd },
    );
    expect(await once(child, "close")).toEqual([null, "SIGINT"]);
    expect(fs.readdirSync(join(cwd, "site"))).toEqual(["index.html", "notebook.html"]);
  });
});

unix("links", () => {
  test("a dangling one in place of the saved odds is an error", () => {
    const cwd = folder({ "a.rules": RULES });
    fs.symlinkSync("moved.json", join(cwd, "a.odds.json"));
    for (const more of [[], ["--update"]])
      expect(bardo(["check", "a.rules", ...more], { cwd })).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(/link to moved\.json/),
      });
  });

  test("a linked file finds its base and its saved odds beside the real one", async () => {
    const real = folder({ "base.rules": RULES, "a.rules": 'extends "base.rules"' });
    const cwd = folder({ "base.rules": RULES.replace("d6", "d2") });
    fs.symlinkSync(join(real, "a.rules"), join(cwd, "link.rules"));
    expect((await ask(load(join(cwd, "link.rules")), "chance(gone)"))[0].fraction).toBe("1/6");
    bardo(["check", "a.rules", "--update"], { cwd: real });
    expect(bardo(["check", "link.rules"], { cwd }).stdout).toMatch(/a\.odds\.json, none moved/);
  });

  test("an output stays a link, and keeps its permissions", () => {
    const cwd = folder({ "a.rules": RULES, "real.md": "" });
    fs.chmodSync(join(cwd, "real.md"), 0o600);
    fs.symlinkSync("real.md", join(cwd, "s.md"));
    bardo(["check", "a.rules", "--summary", "s.md"], { cwd });
    expect(read(cwd, "real.md")).toMatch(/^## House rules/);
    expect([fs.readlinkSync(join(cwd, "s.md")), fs.statSync(join(cwd, "real.md")).mode & 0o777]).toEqual([
      "real.md",
      0o600,
    ]);
  });
});

test("moments are the same on any number of threads", async () => {
  const rolled = (threads) =>
    ask(faultFile("wide-ratio"), ["mean(gold / xp) after 8", "sd(gold x xp) after 8"], {
      method: "simulate",
      souls: 1e6,
      threads,
    });
  expect(await rolled(2)).toEqual(await rolled(1));
});

test("an abort rejects with its own reason, on one thread or two", async () => {
  for (const threads of [1, 2]) {
    const stopper = new AbortController();
    const reason = new Error("Enough");
    const onProgress = ({ seconds }) => seconds > 1 && setTimeout(() => stopper.abort(reason), 50);
    await expect(simulate("nephilim", { souls: 1e12, threads, signal: stopper.signal, onProgress })).rejects.toBe(
      reason,
    );
  }
});

test("a machine with over 256 cores gets 256 threads", () => {
  const many = 'require("node:os").availableParallelism = () => 384; require("node:module").syncBuiltinESMExports();';
  const cwd = folder({ "many.cjs": many });
  const { stdout } = bardo(["simulate", "bushes", "--souls", "100", "--json"], {
    cwd,
    env: { NODE_OPTIONS: "--require ./many.cjs" },
  });
  expect(JSON.parse(stdout).threads).toBe(256);
});

test("annotations give every system's broken claims first, with no control characters", () => {
  const moving = (die) =>
    `rebirth:\n${Array.from({ length: 12 }, (_, index) => `  if d${die} == 1: mark m${index} "Bell\u0007\u001b[2J"`).join("\n")}`;
  const cwd = folder({ "a.rules": moving(4), "b.rules": RULES.replace("1/6", "1/5") });
  bardo(["check", "a.rules", "--update"], { cwd });
  fs.writeFileSync(join(cwd, "a.rules"), moving(6));
  const { stdout } = bardo(["check", "a.rules", "b.rules"], {
    cwd,
    env: { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: cwd },
  });
  const notes = stdout.split("\n").filter((line) => line.startsWith("::error"));
  expect(notes.slice(0, 2)).toEqual([expect.stringContaining("file=b.rules"), expect.stringContaining("Bell")]);
  expect(stdout + bardo(["odds", "a.rules", "--format", "csv"], { cwd }).stdout).not.toMatch(/[^\P{Cc}\n]/u);
});
