import type { Command } from "commander";
import { lint } from "../../index.js";
import { counting } from "../../text/words.js";
import { annotate } from "../actions.js";
import { type Common, DICE, example, PRINTING, SYSTEM_HELP, withOptions } from "../options.js";
import { note, print } from "../print.js";

export function addLint(program: Command): void {
  withOptions(program.command("lint"), ...DICE, ...PRINTING)
    .description("find gaps, dead rows, unused settings and souls that never end")
    .argument("<system>", SYSTEM_HELP)
    .addHelpText("after", example("bardo lint vats"))
    .action(async (name: string, options: Common) => {
      const { findingAsText, findingDetails } = await import("../../output/lint.js");
      const found = await lint(name, options);
      const { findings, cases, thinned } = found;
      const faults = findings.filter(({ severity }) => severity === "fault").length;
      const tried =
        cases.length > 1
          ? `, in the rules as they are and under ${counting(cases.length - 1, "variant or listed setting", "variants and listed settings")}`
          : "";
      const closing = `${counting(faults, "fault")} and ${counting(findings.length - faults, "remark")}${tried}.`;
      const details = findings.map((finding) => findingDetails(finding, found).join(" "));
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
          text: () => [...findings.map((finding) => findingAsText(finding, found)), closing].join("\n\n"),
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
