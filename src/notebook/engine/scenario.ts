import type { FindBase } from "../../language/assemble.js";
import { BardoError, refuse } from "../../language/diagnostic.js";
import { keyOf } from "../../language/words.js";
import { lowerSystem, type System, systemFrom, vary } from "../../system/system.js";
import type { BundledRules } from "../library.js";
import type { Scenario } from "../notebook.js";

export class RulesError extends BardoError {}

const stemOf = (path: string) => path.replace(/^.*[\\/]|\.rules$/gi, "").toLowerCase();

/** A notebook has no folders, so the files that it carries go by name, each used once and in order. */
function findBaseIn({ file, bases }: Scenario, bundled: BundledRules[]): FindBase {
  const [left, taken] = [[...bases], new Set([file])];
  return (name) => {
    const own = bundled.find((one) => one.name === name.toLowerCase());
    const at = left.findIndex((base) =>
      own ? base.file === own.name : /\.rules$/i.test(base.file) && stemOf(base.file) === stemOf(name),
    );
    if (at < 0 && !own)
      refuse(
        `The notebook does not have the file ${name}.`,
        undefined,
        `Add it under Open, “A file to extend”. The bundled systems are ${bundled.map((one) => one.name).join(", ")}.`,
      );
    const found = at < 0 ? { file: own!.name, text: own!.text } : left.splice(at, 1)[0]!;
    let unique = found.file;
    while (taken.has(unique)) unique = `../${unique}`;
    taken.add(unique);
    return { file: unique, text: found.text };
  };
}

/** Reads scenarios, and remembers the last few rules so that a slider costs no parsing. */
export class Reader {
  private readonly read = new Map<string, System>();

  constructor(private readonly bundled: BundledRules[]) {}

  /** A variant or setting that has been edited out of the rules has no control any more, and is passed over. */
  systemOf(scenario: Scenario): System {
    try {
      const plain = this.plain(scenario);
      const { names, variants } = plain.rules;
      const system = vary(plain, {
        variants: scenario.variants.filter((name) => variants.has(keyOf(name))),
        set: scenario.settings
          .filter(([name]) => names.get(keyOf(name))?.kind === "setting")
          .map((one) => one.join(" = ")),
      });
      if (system.changes.length > 0) lowerSystem(system);
      return system;
    } catch (error) {
      throw error instanceof BardoError ? new RulesError(error.diagnostics) : error;
    }
  }

  private plain(scenario: Scenario): System {
    const { file, rules: text, bases } = scenario;
    const key = JSON.stringify([file, text, bases]);
    const system = this.read.get(key) ?? systemFrom({ file, text }, findBaseIn(scenario, this.bundled));
    if (this.read.set(key, system).size > 4) this.read.delete(this.read.keys().next().value!);
    return system;
  }
}
