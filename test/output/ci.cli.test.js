import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DOMParser } from "linkedom";
import { expect, test } from "vitest";
import { bardo, folder } from "../helpers.js";
import { HOUSE } from "../check/helpers.js";

test("nothing to check is an error", () => {
  expect(bardo(["check", "house.rules"], { cwd: folder({ "house.rules": HOUSE }) })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/nothing to check/),
  });
});

test("CI gets its status, XML, Markdown and annotations, with labels as text", () => {
  const label = "<b>&</b> | *x* [a](b) @team 100%, ##[error] ::stop";
  const rules = `${HOUSE.replace("Rises as a zombie", label)}expect chance(zombie) is 1/6\nexpect chance(hp < 3) is 0\n`;
  const cwd = folder({ "a,b.rules": rules });
  expect(bardo(["check", "a,b.rules", "--update"], { cwd }).status).toBe(0);
  writeFileSync(join(cwd, "a,b.rules"), rules.replace("risk = 1", "risk = 2"));
  const { status, stdout } = bardo(["check", "a,b.rules", "--junit", "out/j.xml", "--summary", "s.md"], {
    cwd,
    env: { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: cwd },
  });
  expect(status).toBe(1);

  const xml = new DOMParser().parseFromString(readFileSync(join(cwd, "out/j.xml"), "utf8"), "text/xml");
  expect([...xml.querySelectorAll("testcase")].map((one) => [one.getAttribute("line"), one.children.length])).toEqual([
    ["10", 1],
    ["11", 0],
    ["1", 1],
  ]);
  expect([...xml.querySelectorAll("failure")][1].textContent).toContain(`${label}: 16.7% to 33.3%, twice as often`);
  expect(readFileSync(join(cwd, "s.md"), "utf8")).toContain(
    String.raw`| \<b\>\&\</b\> \| \*x\* \[a\](b) @` + "\u200bteam",
  );

  const commands = stdout.split("\n").filter((line) => /^\s*::/.test(line));
  expect(commands[0]).toBe(
    "::error file=a%2Cb.rules,line=10,col=8,title=chance(zombie) is 1/6::The answer is exactly 33.33%25 (1/3).",
  );
  expect(
    commands.some((line) => line.startsWith("::error file=a%2Cb.rules,line=5,") && line.includes("100%25, ")),
  ).toBe(true);
  expect(
    stdout
      .split("\n")
      .filter((line) => !commands.includes(line))
      .join(),
  ).not.toContain("##[");
});
