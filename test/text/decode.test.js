import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { load, outlineOf } from "../../src/index.js";
import { decode } from "../../src/text/decode.js";
import { bardo, folder } from "../helpers.js";

const utf16 = (text) => Buffer.from(text, "utf16le");
/** Where Windows-1252 differs from Latin-1. */
const WINDOWS = { "–": "\x96", "’": "\x92", "“": "\x93", "”": "\x94", "…": "\x85" };
const windows = (text) =>
  Buffer.from(
    text.replace(/[–’“”…]/g, (letter) => WINDOWS[letter]),
    "latin1",
  );
const UNICODE = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-8 with a BOM": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16 LE with a BOM": (text) => utf16(`\ufeff${text}`),
  "UTF-16 BE with a BOM": (text) => utf16(`\ufeff${text}`).swap16(),
};
const LATIN = ["", "d6", "1–3 é\n4–6 b", "1 The ferryman’s bill\n2 “CAFÉ”…", "1\u00a0a\n2 × 2"];
const RULES =
  'system "Fée – l’âme"\r\nfate perdu "Perdu"\r\nrebirth:\r\n  on d6:\r\n    1–2: end perdu\r\n    3–6: pass\r\n';

describe.each(Object.entries({ ...UNICODE, "Windows-1252": windows }))("%s", (name, save) => {
  test.each(name in UNICODE ? [...LATIN, "死\n生", "1 Смерть\n2 Жизнь", "1 💀"] : LATIN)("reads %j", (text) => {
    expect(decode(save(text))).toBe(text);
  });

  test("loads as rules", () => {
    const system = load(join(folder({ "a.rules": save(RULES) }), "a.rules"));
    expect(outlineOf(system).title).toBe("Fée – l’âme");
  });
});

test("UTF-16 with no BOM is read in either order", () => {
  expect([decode(utf16(RULES)), decode(utf16(RULES).swap16())]).toEqual([RULES, RULES]);
});

test("standard input is decoded too", () => {
  expect(bardo(["import", "-"], { input: windows("1–2 Fée\n3–6 Elfe") }).stdout).toContain('1-2: mark fée "Fée"');
});
