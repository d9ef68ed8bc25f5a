import type { Command } from "commander";
import type { Comparison } from "../../balance/compare.js";
import { compare, lint } from "../../index.js";
import { printable } from "../../language/diagnostic.js";
import { sayLives } from "../../output/glance.js";
import { annotate } from "../actions.js";
import { drawerFor } from "../draw.js";
import { ASKING, type Common, DICE, example, livesOption, PRINTING, SYSTEM_HELP, withOptions } from "../options.js";
import { note, print } from "../print.js";
import { withProgress } from "../progress.js";

function comparisonAsText({ from, to, lives, moves, noise, unchanged, added, removed }: Comparison): string {
  const list = (opening: string, items: string[]) => (items.length > 0 ? [`${opening}: ${items.join("; ")}.`] : []);
  const lines = [
    ...moves.map(({ words, method }) => `- ${words}${method === "simulated" ? " (simulated)" : ""}`),
    ...(moves.length === 0 ? ["Nothing that they share moved."] : []),
    ...list(`Only in ${to}`, added),
    ...list(`Only in ${from}`, removed),
    ...list(
      "Simulated, and no further apart than dice can explain",
      noise.map(({ label }) => label),
    ),
    ...(unchanged > 0
      ? [`${unchanged} ${moves.length > 0 ? "other " : ""}figure${unchanged === 1 ? " is" : "s are"} the same.`]
      : []),
  ];
  return [`From ${from} to ${to}, after ${sayLives(lives)}`, ...lines.map((line) => `  ${line}`)]
    .map(printable)
    .join("\n");
}

export function addCompare(program: Command): void {
  withOptions(
    program.command("compare").addOption(livesOption("compare after this many lives (default 1)")),
    ...ASKING,
    "force",
    ...PRINTING,
  )
    .description("what moved between systems or variants, biggest first")
    .argument("<system...>", `the first is the one compared with: ${SYSTEM_HELP}`)
    .option("--out <chart>", "also draw it, as .svg, .png, .vl.json or .html")
    .addHelpText("after", example("bardo compare bushes bushes@flat_loss --lives 3"))
    .action(async (names: string[], options: Common & { out?: string }) => {
      const draw = await drawerFor(options);
      const comparisons = await withProgress(options, (all) => compare(names, all));
      const all = comparisons.flatMap(({ from, to, moves, noise }) =>
        [...moves, ...noise].map((move) => ({ from, to, ...move })),
      );
      const table = () => ({
        head: ["From", "To", "What moved", "Method"],
        rows: all.filter(({ isReal }) => isReal).map(({ from, to, words, method }) => [from, to, words, method]),
      });
      const data = () => ({
        head: ["from", "to", "question", "label", "before", "after", "real", "method"],
        rows: all.map(({ from, to, question, label, before, after, isReal, method }) => [
          from,
          to,
          question,
          label,
          before ?? "",
          after ?? "",
          isReal ? "yes" : "no",
          method,
        ]),
      });
      await print(
        { json: comparisons, text: () => comparisons.map(comparisonAsText).join("\n\n"), table, data },
        options,
      );
      await draw(({ comparisonFigure }) => comparisonFigure(comparisons));
    });
}

export function addLint(program: Command): void {
  withOptions(program.command("lint"), ...DICE, ...PRINTING)
    .description("find gaps, dead rows, unused settings and souls that never end")
    .argument("<system>", SYSTEM_HELP)
    .addHelpText("after", example("bardo lint vats"))
    .action(async (name: string, options: Common) => {
      const { counting, findingAsText, findingDetails } = await import("../../balance/say.js");
      const { findings, cases, thinned } = await lint(name, options);
      const faults = findings.filter(({ severity }) => severity === "fault").length;
      const tried =
        cases.length > 1
          ? `, in the rules as they are and under ${counting(cases.length - 1, "variant or listed setting", "variants and listed settings")}`
          : "";
      const closing = `${counting(faults, "fault")} and ${counting(findings.length - faults, "remark")}${tried}.`;
      const details = findings.map((finding) => findingDetails(finding, cases.length).join(" "));
      const table = () => ({
        head: ["File", "Line", "Severity", "Finding", "Details"],
        rows: findings.map(({ place, severity, message }, index) => [
          place?.file ?? "",
          place?.line ?? "",
          severity,
          message,
          details[index]!,
        ]),
      });
      if (faults > 0) process.exitCode = 1;
      if (thinned.length > 0) note(`Only an even spread of 1,000 values was tried for ${thinned.join(", ")}.`);
      await print(
        {
          json: findings,
          text: () => [...findings.map((finding) => findingAsText(finding, cases.length)), closing].join("\n\n"),
          table,
        },
        options,
      );
      await annotate(
        findings.map(({ severity, message, place }, index) => [
          severity === "fault" ? "error" : "notice",
          "bardo lint",
          `${message} ${details[index]}`,
          place,
        ]),
        options,
      );
    });
}
