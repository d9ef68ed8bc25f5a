import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bardo, faultFile, folder } from "../helpers.js";

const read = (...path) => fs.readFileSync(join(...path), "latin1");

/** Each command that writes, and the file that it writes. */

describe("with a heap of 512 MB", () => {
  const run = (...args) => {
    const cwd = folder({
      "ratio.rules": read(faultFile("wide-ratio")),
      "record.rules": read(faultFile("wide-record")),
    });
    return { cwd, ...bardo(args, { cwd, env: { NODE_OPTIONS: "--max-old-space-size=512" } }) };
  };

  test("a mean needs no room for each value", () => {
    const [solved] = JSON.parse(run("check", "ratio.rules", "--json").stdout)[0].claims;
    const [ratio] = JSON.parse(
      run("ask", "ratio.rules", "mean(gold / xp) after 8", "--method", "simulate", "--souls", "16m", "--json").stdout,
    );
    expect([solved.verdict, ratio.value]).toEqual(["holds", expect.closeTo(solved.answer.value, 3)]);
    const [mean, sd] = JSON.parse(
      run("ask", "record.rules", "mean(gold)", "sd(gold)", "--souls", "20m", "--json").stdout,
    );
    expect([mean.value / 5e8, sd.value / (1e9 / Math.sqrt(12))]).toEqual([expect.closeTo(1, 3), expect.closeTo(1, 3)]);
  });

  test("a wide distribution is saved in steps", () => {
    const { cwd, status } = run("check", "record.rules", "--update");
    expect(status).toBe(0);
    expect(bardo(["check", "record.rules", "--seed", "2"], { cwd }).status).toBe(0);
    fs.writeFileSync(join(cwd, "record.rules"), "rebirth: record gold = d980000000");
    expect(bardo(["check", "record.rules"], { cwd }).status).toBe(1);
  });

  test("a table too long to hold meets a stated limit", () => {
    expect(run("ask", "record.rules", "distribution(gold)", "--format", "csv").stderr).toMatch(/the limit is 400,000/);
  });

  test.each([
    [["simulate", "record.rules", "--souls", "10m"], "4,000,000"],
    [["ask", "record.rules", "distribution(gold)", "--souls", "10m"], "1,500,000"],
  ])("%j meets a stated limit", (args, limit) => {
    expect(run(...args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`limit of ${limit} different values`),
    });
  });
});
