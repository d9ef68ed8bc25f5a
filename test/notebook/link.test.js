import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BardoError } from "../../src/language/diagnostic.js";
import { notebookAsHtml, notebookInHtml } from "../../src/notebook/file.js";
import { decodeLink, encodeLink } from "../../src/notebook/link.js";
import { newNotebook } from "../../src/notebook/notebook.js";
import { ROOT } from "../helpers.js";

const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 300) };
const read = (path) => readFileSync(join(ROOT, path), "utf8");
const LINK = read("test/stored/link-1.txt").trim();

/** The format as the manual gives it, by Node's own zlib. */
const linkOf = (json) => `#v1.${deflateSync(json).toString("base64url")}`;
const dataIn = (link) => JSON.parse(inflateSync(Buffer.from(link.slice(4), "base64url")));
const WHOLE = dataIn(LINK);

describe("version 1", () => {
  test("a stored link and a stored page open with nothing lost", async () => {
    expect(await decodeLink(LINK)).toMatchObject(WHOLE);
    expect(notebookInHtml(read("test/stored/notebook-1.html"), "saved.html")).toMatchObject(WHOLE);
  });

  test("only the rules are needed", async () => {
    const notebook = await decodeLink(linkOf('{"version":1,"rules":"rebirth: pass"}'));
    expect(notebook).toMatchObject({ rules: "rebirth: pass", lives: 10, souls: 1e6, seed: 1, settings: [] });
    expect(notebook.cells[0]).toEqual({ id: 1, kind: "report", part: "fates" });
  });

  test("a link survives being mailed", async () => {
    expect(await decodeLink(`notebook.html${LINK.replace(/.{70}/g, "$&\r\n")}).`)).toMatchObject(WHOLE);
  });
});

describe("a bad link", () => {
  test("is called cut off, wherever it is cut", async () => {
    for (let end = 2; end < LINK.length; end++) await expect(decodeLink(LINK.slice(0, end))).rejects.toThrow(/cut off/);
  });

  test.each([
    ["#chapter-2", /holds no notebook/],
    ["#v3.AAAA", /newer Bardo/],
    [linkOf('{"version":3}'), /newer Bardo/],
    [linkOf("[1"), /damaged/],
    [linkOf("null"), /holds no notebook/],
    [linkOf(JSON.stringify({ ...WHOLE, lives: 1e9 })), /`lives` is missing or wrong/],
    [linkOf(JSON.stringify({ ...WHOLE, cells: [{ id: 1, kind: "script" }] })), /`cells.0.kind`/],
    [linkOf(JSON.stringify({ ...WHOLE, cells: [WHOLE.cells[0], WHOLE.cells[0]] })), /`cells`/],
    [linkOf(" ".repeat(20e6)), /more than the limit/],
  ])("says what is wrong (%#)", async (link, message) => {
    await expect(decodeLink(link)).rejects.toThrow(message);
  });
});

describe("fuzzing", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("</script>", "<!--", "__proto__", "\ud800", "$&"),
  );
  const outcomeOf = (link) =>
    decodeLink(link).catch((error) => {
      expect(error).toBeInstanceOf(BardoError);
    });

  test("any text comes back from a link and from a page as it went in", async () => {
    const property = fc.asyncProperty(text, text, text, async (rules, name, note) => {
      const notebook = newNotebook({ rules, settings: [[name, note]], cells: [{ id: 1, kind: "note", text: note }] });
      const link = await encodeLink(notebook);
      expect(link).toMatch(/^#v1\.[\w-]+$/);
      expect(dataIn(link)).toEqual(notebook);
      expect(await decodeLink(link)).toEqual(notebook);
      expect(notebookInHtml(notebookAsHtml({ script: "", digest: "", style: "" }, notebook), "page")).toEqual(notebook);
    });
    await fc.assert(property, RUNS);
  });

  test("a damaged link is refused, and never opens as another notebook", async () => {
    const property = fc.asyncProperty(
      fc.nat(LINK.length),
      fc.nat(3),
      fc.string({ maxLength: 3 }),
      async (at, cut, put) => {
        const notebook = await outcomeOf(LINK.slice(0, at) + put + LINK.slice(at + cut));
        if (notebook) expect(notebook).toMatchObject(WHOLE);
      },
    );
    await fc.assert(property, RUNS);
  });

  test("whatever a link holds, it is refused or becomes a notebook that can be shared again", async () => {
    const field = fc.constantFrom(...Object.keys(WHOLE), "embed", "__proto__");
    const cellField = fc.constantFrom(...new Set(WHOLE.cells.flatMap(Object.keys)));
    const data = fc.oneof(
      fc.jsonValue(),
      fc.tuple(field, fc.jsonValue()).map(([key, value]) => ({ ...WHOLE, [key]: value })),
      fc
        .tuple(fc.constantFrom(...WHOLE.cells), cellField, fc.jsonValue())
        .map(([cell, key, value]) => ({ ...WHOLE, cells: [{ ...cell, [key]: value }] })),
    );
    const property = fc.asyncProperty(data, async (one) => {
      const notebook = await outcomeOf(linkOf(JSON.stringify(one)));
      if (notebook) expect(await decodeLink(await encodeLink(notebook))).toEqual(notebook);
    });
    await fc.assert(property, RUNS);
  });
});
