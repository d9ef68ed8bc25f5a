import assembleText from "watr/compile";
import { membersOf } from "../../program/passes/slice.js";
import { type Bounded, FATE, LIVES, MOST_FAULT_VALUES, periodOf, type Step } from "../../program/program.js";
import { eachStep, someStep, stepsOf } from "../../program/walk.js";
import { ALL_PASSES, type Kernel, type Passes, type Plan } from "../plan.js";
import { prepare, type Prepared } from "../layout/prepare.js";
import { hasRelaxedSimd } from "../relaxed.js";
import { get, increase } from "./code.js";
import { Counters, countFunction, type Pending } from "./counters.js";
import { GENERATOR_BYTES } from "./generator.js";
import { ALL } from "./lanes.js";
import { ListAccess, type StateColumns } from "./list-access.js";
import { listItemsIn } from "./lists.js";
import { Liveness } from "./liveness.js";
import { BLOCK, load, Memory, store, VECTOR } from "./memory.js";
import { homeDepths } from "./shape.js";
import { StepEmitter } from "./steps.js";
import { Sweep, type Workshop } from "./sweep.js";
import { tableFunction } from "./table.js";

const MODULES_KEPT = 16;
const modules = new Map<string, WebAssembly.Module>();

/** Builds a kernel's functions. */
class Builder {
  readonly shop: Workshop;
  readonly counters: Counters;
  private readonly state: StateColumns;
  private readonly liveness: Liveness;

  constructor(plan: Plan, { program, carried, slicer, bits }: Prepared, passes: Passes) {
    const memory = new Memory();
    const generatorAt = memory.reserve(GENERATOR_BYTES);
    const faultAt = memory.reserve((2 + MOST_FAULT_VALUES) * VECTOR);
    const isRelaxed = passes.relaxedSimd && hasRelaxedSimd();
    this.shop = {
      bits,
      isRelaxed,
      passes,
      memory,
      generatorAt,
      faultAt,
      faults: [],
      streams: new Map(),
      functions: [],
    };
    this.counters = new Counters(memory, plan.byLife, plan.lives, passes.jointCounts);
    this.liveness = new Liveness(slicer);
    const variables = membersOf(carried).filter((variable) => variable !== LIVES && variable !== FATE);
    // Odd padding keeps the columns from sharing cache sets.
    const stride = (BLOCK * bits) / 8 + 13 * VECTOR;
    const columns = new Map(variables.map((variable) => [variable, memory.reserve(stride)]));
    const items = listItemsIn(passes.listsInPlace && variables.length < 2 ** 15 ? program.life : [], variables);
    this.state = { columns, stride, items, spare: stride - VECTOR };
  }

  /** Fills the lanes after the last soul with copies of the first. They are run like any other, and never counted or kept. */
  private fillLastVector({ code, lanes }: Sweep): void {
    const { columns, stride } = this.state;
    const [first] = columns.values();
    if (first === undefined) return;
    const column = code.scalar();
    const start = `(i32.add ${get(column)} ${get("$from")})`;
    code.if(`(i32.and ${get("$bytes")} (i32.const ${VECTOR - 1}))`, () =>
      code.loop(() => {
        code.do(
          store(
            first,
            `(v128.load${lanes.bits}_splat offset=${first} ${start})`,
            `(i32.add ${start} ${get("$bytes")})`,
          ),
        );
        code.do(`(br_if 0 (i32.lt_u ${increase(column, stride)} (i32.const ${columns.size * stride})))`);
      }),
    );
  }

  /**
   * `name(from, bytes, to, life)` runs the souls whose state lies in `bytes` bytes of each column from `from`,
   * packs the survivors from `to` on, and returns where they end; or -1 after a fault.
   */
  function(name: "setup" | "life", life: Step<Bounded>[], after: Step<Bounded>[]): string {
    const { state, liveness } = this;
    const sweep = new Sweep(this.shop);
    const { code, lanes } = sweep;
    const cursors: { cursor: string; filledAt: number }[] = [];
    const homes = homeDepths([life, after].map((body): Step<Bounded> => ({ do: "block", label: 0, body })));
    for (const variable of state.columns.keys()) homes.set(variable, 0);
    const lives = lanes.raw("splat", get("$life"));
    const offset = `(i32.add ${get("$from")} ${sweep.at})`;
    const lists =
      name === "life" && state.items.size > 0
        ? new ListAccess(lanes, state, () => sweep.placesFrom(offset), offset)
        : undefined;

    if (name === "life") this.fillLastVector(sweep);
    sweep.open();
    const count = (counts: Pending[]) => cursors.push(...this.counters.emit(lanes, counts, sweep.present()));
    const emitter = new StepEmitter({ sweep, homes, liveness, lists, count }, ALL);
    emitter.values.set(LIVES, lives);
    if (name === "life")
      for (const [variable, column] of state.columns)
        emitter.values.set(variable, { code: load(column, offset), isInPlace: true });
    const alive = emitter.emit(life, after);
    const { pack, bytes } = lanes.packing(lanes.and(alive, sweep.present()));
    for (const [variable, column] of state.columns) {
      const vector = emitter.read(variable);
      code.do(store(column, alive === ALL ? lanes.number(vector).code : pack(vector), get("$to")));
    }
    code.do(`(drop ${increase("$to", bytes)})`);
    sweep.end();
    for (const { cursor, filledAt } of cursors) code.do(`(i32.store (i32.const ${filledAt}) ${get(cursor)})`);
    const parameters = ["$from", "$bytes", "$to", "$life"].map((parameter) => `(param ${parameter} i32)`);
    return sweep.finish(`(export "${name}") ${parameters.join(" ")}`, get("$to"));
  }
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
  const prepared = prepare(plan, passes);
  const { program, bits } = prepared;
  const builder = new Builder(plan, prepared, passes);
  const { shop, counters } = builder;
  const functions = [
    builder.function("setup", program.setup, []),
    builder.function("life", program.life, program.after),
  ];
  if (someStep(stepsOf(program), (step) => step.do === "lookup")) functions.push(tableFunction(bits));
  const text = `(module (import "bardo" "memory" (memory 1))\n${[...functions, ...shop.functions, ...shop.streams.values(), countFunction(bits)].join("\n")})`;
  const { memory, generatorAt, faultAt, faults } = shop;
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
