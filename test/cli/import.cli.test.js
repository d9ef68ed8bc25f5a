import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fromText, outlineOf } from "../../src/index.js";
import { bardo, folder, ROOT } from "../helpers.js";

const pathOf = (name) => join(ROOT, "test/tables", name);

describe("bardo import", () => {
  test("reads standard input, prints the rules, and keeps notes apart", () => {
    const { status, stdout, stderr } = bardo(["import"], { input: "1-2 A\n3-6 B" });
    expect([status, outlineOf(fromText(stdout)).marks.length]).toEqual([0, 2]);
    expect(stderr).toMatch(/^note: .*taken to be d6/);
  });

  test("overwrites only with --force", () => {
    const cwd = folder({ "old.rules": "mine" });
    const args = ["import", pathOf("d66.tsv"), "--out", "old.rules"];
    expect(bardo(args, { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining("--force") });
    expect(readFileSync(join(cwd, "old.rules"), "utf8")).toBe("mine");
    expect(bardo([...args, "--force"], { cwd })).toMatchObject({ status: 0, stdout: "" });
    expect(readFileSync(join(cwd, "old.rules"), "utf8")).toContain("on d66:");
  });
});
