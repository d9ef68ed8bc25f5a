import assembleText from "watr/compile";
import { expandDice, needsExpanding } from "../../program/expand.js";
import { bound } from "../../program/passes/bound.js";
import { membersOf, slice } from "../../program/passes/slice.js";
import {
  type Bounded,
  FATE,
  type Fault,
  LIVES,
  MOST_FAULT_VALUES,
  periodOf,
  type Program,
  type Step,
} from "../../program/program.js";
import { eachStep, someStep, stepsOf } from "../../program/walk.js";
import { ALL_PASSES, type Kernel, type Passes, type Plan } from "../plan.js";
import { Code, get, increase } from "./code.js";
import { Counters, countFunction } from "./counters.js";
import { streamFunction } from "./dice.js";
import { Generator, GENERATOR_BYTES } from "./generator.js";
import { Lanes, NONE, type Vector } from "./lanes.js";
import { BLOCK, load, Memory, store, VECTOR } from "./memory.js";
import { fitsSixteenBits, homeDepths } from "./shape.js";
import { type Raised, StepEmitter } from "./steps.js";
import { tableFunction } from "./table.js";

const MOST_STREAMS = 200;
const MODULES_KEPT = 16;
const modules = new Map<string, WebAssembly.Module>();

/** What a kernel's functions share. */
class Builder {
  readonly memory = new Memory();
  readonly generatorAt = this.memory.reserve(GENERATOR_BYTES);
  /** The fault's number, the lanes that hit it, then its values. */
  readonly faultAt = this.memory.reserve((2 + MOST_FAULT_VALUES) * VECTOR);
  readonly faults: Fault[] = [];
  readonly streams = new Map<string, string | undefined>();
  readonly counters: Counters;
  readonly columns: Map<number, number>;

  constructor(
    plan: Plan,
    carried: number[],
    readonly bits: 16 | 32,
    readonly passes: Passes,
  ) {
    this.counters = new Counters(this.memory, plan.byLife, plan.lives, passes.jointCounts);
    // Odd padding keeps the columns from sharing cache sets.
    this.columns = new Map(
      carried.map((variable) => [variable, this.memory.reserve((BLOCK * bits) / 8 + 13 * VECTOR)]),
    );
  }

  /**
   * `name(from, bytes, to, life)` runs the souls whose state lies in `bytes` bytes of each column from `from`,
   * packs the survivors from `to` on, and returns where they end; or -1 after a fault.
   */
  function(name: string, life: Step<Bounded>[], after: Step<Bounded>[]): string {
    const { memory } = this;
    const code = new Code();
    const lanes = new Lanes(this.bits, code, memory);
    const generator = new Generator(code, this.generatorAt);
    const [at, fills, cursors] = [code.scalar(), [] as string[], [] as { cursor: string; filledAt: number }[]];
    const homes = homeDepths([life, after].map((body): Step<Bounded> => ({ do: "block", label: 0, body })));
    for (const variable of this.columns.keys()) homes.set(variable, 0);
    const lives = lanes.raw("splat", get("$life"));

    code.loop(() => {
      const edge = memory.store("edge", () => new Uint8Array(2 * VECTOR).fill(255, 0, VECTOR));
      const beyond = `(i32.sub (i32.add ${get(at)} (i32.const ${VECTOR})) ${get("$bytes")})`;
      const missing = `(select ${beyond} (i32.const 0) (i32.gt_s ${beyond} (i32.const 0)))`;
      const present = { code: code.copy(load(edge, missing)), isMask: true };
      const emitter = new StepEmitter(
        {
          lanes,
          generator,
          homes,
          useLookups: this.passes.lookups,
          raise: (faults) => this.raise(lanes, faults),
          rolledAhead: (count, faces) => this.rollAhead(lanes, count, faces, fills, at),
          count: (counts) => cursors.push(...this.counters.emit(lanes, counts)),
        },
        present,
      );
      emitter.values.set(LIVES, lives);
      if (name === "life")
        for (const [variable, column] of this.columns)
          emitter.values.set(variable, { code: code.copy(load(column, `(i32.add ${get("$from")} ${get(at)})`)) });
      const alive = emitter.emit(life, after);
      const { pack, bytes } = lanes.packing(alive);
      for (const [variable, column] of this.columns) {
        const vector = emitter.read(variable);
        code.do(store(column, alive === present ? lanes.number(vector).code : pack(vector), get("$to")));
      }
      code.do(`(drop ${increase("$to", bytes)})`);
      code.do(`(br_if 0 (i32.lt_u ${increase(at, VECTOR)} ${get("$bytes")}))`);
    });
    generator.close();
    for (const { cursor, filledAt } of cursors) code.do(`(i32.store (i32.const ${filledAt}) ${get(cursor)})`);
    code.do(get("$to"));

    const parameters = ["$from", "$bytes", "$to", "$life"];
    const signature = `${parameters.map((parameter) => `(param ${parameter} i32)`).join(" ")} (result i32)`;
    const call = `(call $${name} ${parameters.map(get).join(" ")})`;
    return `${code.finish(`$${name} ${signature}`)}\n(func (export "${name}") ${signature} ${fills.join("\n")} ${call})`;
  }

  private rollAhead(lanes: Lanes, count: number, faces: number, fills: string[], at: string): Vector | undefined {
    if (!this.passes.diceStreams || fills.length >= MOST_STREAMS || count < 1) return undefined;
    const name = `$roll${count}d${faces}`;
    if (!this.streams.has(name)) this.streams.set(name, streamFunction(lanes, this.generatorAt, count, faces));
    if (!this.streams.get(name)) return undefined;
    const column = this.memory.column();
    fills.push(`(call ${name} (i32.const ${column}) (i32.add (i32.const ${column}) ${get("$bytes")}))`);
    return { code: lanes.code.copy(load(column, get(at))) };
  }

  private raise(lanes: Lanes, faults: Raised[]): void {
    const { code } = lanes;
    const report = ({ fault, mask, values }: Raised) => {
      code.do(`(i32.store (i32.const ${this.faultAt}) (i32.const ${this.faults.push(fault) - 1}))`);
      const vectors = [mask, ...values.map((value) => lanes.number(value))];
      vectors.forEach((vector, index) => code.do(store(this.faultAt + (index + 1) * VECTOR, vector.code)));
      code.do("(return (i32.const -1))");
    };
    code.if(lanes.any(faults.reduce((all, { mask }) => lanes.or(all, mask), NONE)), () => {
      for (const one of faults.slice(0, -1)) code.if(lanes.any(one.mask), () => report(one));
      report(faults.at(-1)!);
    });
  }
}

/** The program as the kernel runs it: bounded, sliced, and with only plain dice. */
function prepare(program: Program, lives: number) {
  const sliced = slice(bound(program, lives));
  return someStep(stepsOf(sliced.program), needsExpanding) ? slice(bound(expandDice(sliced.program), lives)) : sliced;
}

function moduleFor(text: string): WebAssembly.Module {
  const module = modules.get(text) ?? new WebAssembly.Module(assembleText(text) as Uint8Array<ArrayBuffer>);
  modules.delete(text);
  modules.set(text, module);
  if (modules.size > MODULES_KEPT) modules.delete(modules.keys().next().value!);
  return module;
}

/** Compiles a plan to WebAssembly. */
export function compileKernel(plan: Plan, passes: Passes = ALL_PASSES): Kernel {
  const { program, carried } = prepare(plan.program, plan.lives);
  const bits = passes.narrowLanes && fitsSixteenBits(program) ? 16 : 32;
  const builder = new Builder(
    plan,
    membersOf(carried).filter((variable) => variable !== LIVES && variable !== FATE),
    bits,
    passes,
  );
  const functions = [
    builder.function("setup", program.setup, []),
    builder.function("life", program.life, program.after),
  ];
  if (someStep(stepsOf(program), (step) => step.do === "lookup")) functions.push(tableFunction(bits));
  const text = `(module (import "bardo" "memory" (memory 1))\n${[...functions, ...builder.streams.values(), countFunction(bits)].join("\n")})`;
  const { memory, counters, generatorAt, faultAt, faults } = builder;
  counters.placeHistograms();

  const widths = plan.byLife.map(() => 0);
  eachStep(stepsOf(plan.program), (step) => step.do === "count" && (widths[step.counter] = step.values.length));
  const { flags, histograms, scatters } = counters;
  const layout = { bytes: memory.size, image: memory.image, generatorAt, faultAt, faults, flags, histograms, scatters };
  return {
    module: moduleFor(text),
    bits,
    ...layout,
    period: periodOf(program.variables),
    lives: plan.lives,
    byLife: plan.byLife,
    observers: plan.observers ?? [],
    widths,
  };
}
