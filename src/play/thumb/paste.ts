import { linesOf } from "../../language/outline.js";
import { decisionsOf, type Source } from "../../language/syntax.js";
import { type System, systemFrom } from "../../system/system.js";

/** The system as it would be with these expressions, by each decision's key, typed in after `usually`. */
export function withUsually(system: System, expressions: Map<string, string>): System {
  const [own, ...bases] = system.rules.sources.map(({ file, text }): Source => {
    const lines = linesOf(text);
    for (const { name, usually } of decisionsOf(system.rules)) {
      const { line, column, length, source } = usually.place;
      const expression = expressions.get(name.key);
      if (usually.place.file === file && expression !== undefined)
        lines[line - 1] = `${source.slice(0, column - 1)} ${expression} ${source.slice(column - 1 + length)}`;
    }
    return { file, text: lines.join("\n") };
  });
  return { ...systemFrom(own!, () => bases.shift()!, system.name), changes: system.changes };
}
