import type { FindBase } from "../../language/assemble.js";
import { BardoError, Problems, refuse } from "../../language/diagnostic.js";
import { keyOf } from "../../language/words.js";
import { lowerSystem, type System, systemFrom, vary } from "../../system/system.js";
import type { BundledRules } from "../library.js";
import { baseNameOf, type Scenario } from "../notebook.js";

export class RulesError extends BardoError {
  /** The setting whose value is at fault, if it is not the rules. */
  setting: string | undefined;
}

/** Each file that the notebook carries is used once, and in order. */
function findBaseIn({ file, bases }: Scenario, bundled: BundledRules[]): FindBase {
  const [left, taken] = [[...bases], new Set([file])];
  return (name) => {
    const own = bundled.find((one) => one.name === name.toLowerCase());
    const at = left.findIndex((base) =>
      own ? base.file === own.name : /\.rules$/i.test(base.file) && baseNameOf(base.file) === baseNameOf(name),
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
      return this.varied(scenario);
    } catch (error) {
      if (!(error instanceof BardoError)) throw error;
      const holds = (count: number) =>
        new Problems().attempt(() => this.varied({ ...scenario, settings: scenario.settings.slice(0, count) }));
      const [setting] = (holds(0) && scenario.settings.find((_, at) => !holds(at + 1))) ?? [];
      throw Object.assign(new RulesError(error.diagnostics), { setting });
    }
  }

  private varied(scenario: Scenario): System {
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
  }

  private plain(scenario: Scenario): System {
    const { file, rules: text, bases } = scenario;
    const key = JSON.stringify([file, text, bases]);
    const system = this.read.get(key) ?? systemFrom({ file, text }, findBaseIn(scenario, this.bundled));
    if (this.read.set(key, system).size > 4) this.read.delete(this.read.keys().next().value!);
    return system;
  }
}
