import { textAt } from "../language/diagnostic.js";
import type { Op, Program, Step, Value } from "./program.js";
import { valuesOf } from "./walk.js";

const SIGNS: Partial<Record<Op, string>> = {
  add: "+",
  sub: "-",
  mul: "*",
  div: "/",
  mod: "mod",
  eq: "==",
  ne: "!=",
  lt: "<",
  le: "<=",
  and: "and",
  or: "or",
};

/** The intermediate form as text. A `?` after an operator means that it may still fault. */
export function printProgram(program: Program): string {
  const taken = new Set(["t"]);
  const names = program.variables.map(({ name }, variable) => {
    const unique = taken.has(name) ? `${name}_${variable}` : name;
    taken.add(unique);
    return unique;
  });
  const name = (variable: number) => names[variable]!;
  const show = (value: Value, nested = false): string => {
    if (value.op === "const") return String(value.value);
    if (value.op === "read") return name(value.variable);
    if (value.op === "pick") return `pick(${list([value.test, value.a, value.b])})`;
    const risk = value.fault ? "?" : "";
    const sign = SIGNS[value.op];
    if (!sign) return `${value.op}${risk}(${list([value.a, value.b])})`;
    const text = `${show(value.a, true)} ${sign}${risk} ${show(value.b, true)}`;
    return nested ? `(${text})` : text;
  };
  const list = (values: Value[]) => values.map((value) => show(value)).join(", ");
  const indent = (lines: string[]) => lines.map((line) => `  ${line}`);
  const section = (head: string, steps: Step[]) => [`${head}:`, ...indent(steps.flatMap(lines))];
  const optional = (head: string, steps: Step[]) => (steps.length > 0 ? section(head, steps) : []);
  const lines = (step: Step): string[] => {
    switch (step.do) {
      case "set":
        return [`${name(step.variable)} = ${show(step.value)}`];
      case "roll":
        return [`${name(step.variable)} = roll ${show(step.count, true)} d ${show(step.faces, true)}`];
      case "dice":
        return [`${name(step.variable)} = dice(${list(valuesOf(step))}) ${textAt(step.place)}`];
      case "draw":
      case "share":
        return [`${name(step.variable)} = ${step.do}(${list(valuesOf(step))}) ${textAt(step.place)}`];
      case "deal":
        return [`${step.counts.map(name).join(", ")} = deal(${list(valuesOf(step))}) ${textAt(step.place)}`];
      case "choose": {
        const options = step.options.map(
          ({ low, high, isOpen }) => `${show(low, true)}..${show(high, true)} if ${show(isOpen)}`,
        );
        return [`${name(step.variable)} = choose ${options.join(", ")}`];
      }
      case "lookup":
        return [`${name(step.variable)} = lookup(${list(step.keys)})`];
      case "if":
        return [...section(`if ${show(step.test)}`, step.yes), ...optional("else", step.no)];
      case "switch": {
        const rows = step.cases.flatMap(({ ranges, body }) =>
          section(ranges.map((range) => range.join("..")).join(", "), body),
        );
        return [`switch ${show(step.subject)}:`, ...indent([...rows, ...optional("else", step.otherwise)])];
      }
      case "loop":
        return section(step.times ? `loop ${show(step.times)} times` : "loop", step.body);
      case "block":
        return section(`block ${step.label}`, step.body);
      case "leave":
        return [`leave ${step.label}`];
      case "end":
        return [`end ${step.fate}`];
      case "fail":
        return [`fail at line ${step.fault.place.line} (${list(step.values)})`];
      case "count":
        return [`count ${step.counter} (${list(step.values)}) when ${show(step.when)}`];
      case "note":
        return [`note ${step.note.kind} ${textAt(step.note.place)}`];
    }
  };
  return [
    ...section("setup", program.setup),
    ...section("life", program.life),
    ...optional("after", program.after),
  ].join("\n");
}
