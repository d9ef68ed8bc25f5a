import type { Source } from "../../language/syntax.js";
import { linesOf } from "../../language/outline.js";
import { decisionsOf } from "../../language/syntax.js";
import { type System, systemFrom } from "../../system/system.js";

/** The rules' files as they would be with these expressions, by each decision's key, typed in after `usually`. */
export function sourcesWithUsually({ rules }: System, expressions: Map<string, string>): Source[] {
  return rules.sources.map(({ file, text }): Source => {
    const lines = linesOf(text);
    for (const { name, usually } of decisionsOf(rules)) {
      const { line, column, length, source } = usually.place;
      const expression = expressions.get(name.key);
      const [before, after] = [source.slice(0, column - 1), source.slice(column - 1 + length)];
      if (usually.place.file === file && expression !== undefined)
        lines[line - 1] = `${before.trimEnd()} ${expression} ${after.trim()}`.trimEnd();
    }
    return { file, text: lines.join("\n") };
  });
}

export function withUsually(system: System, expressions: Map<string, string>): System {
  const [own, ...bases] = sourcesWithUsually(system, expressions);
  return { ...systemFrom(own!, () => bases.shift()!, system.name), changes: system.changes };
}
