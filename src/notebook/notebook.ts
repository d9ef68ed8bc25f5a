import * as v from "valibot";
import { refuse } from "../language/diagnostic.js";
import { DEFAULTS, METHODS } from "../answer/options.js";

// Everything that a notebook holds. Links, saved pages and the browser's storage all keep it in this one form.

/** Version 2 adds kinds of cell and a question's `variants`, and changes nothing else. */
export const VERSION = 2;
export const MOST = { lives: 1_000, souls: 1_000_000_000, cells: 100, characters: 8_000_000 };

export const PARTS = ["fates", "endings", "states", "marks", "records", "settings", "variants", "glance"] as const;
export type Part = (typeof PARTS)[number];

const SIDES = ["exactly", "atLeast", "atMost"] as const;

const whole = (least: number, most: number) => v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
const list = <Item extends v.GenericSchema>(item: Item) => v.optional(v.array(item), () => []);
const text = v.optional(v.string(), "");
const flag = v.optional(v.boolean(), false);
const id = whole(1, 1e9);
const seed = v.optional(whole(0, Number.MAX_SAFE_INTEGER), DEFAULTS.seed);
/** Without `values`, a setting moves over its own `in` list. */
const over = list(v.object({ name: v.string(), values: text }));

const CELL = v.variant("kind", [
  v.object({ id, kind: v.literal("report"), part: v.picklist(PARTS) }),
  v.object({
    id,
    kind: v.literal("question"),
    question: text,
    byLife: flag,
    variants: v.optional(v.array(v.string())),
  }),
  v.object({ id, kind: v.literal("sweep"), question: text, over }),
  v.object({ id, kind: v.literal("tune"), goals: list(v.string()), over }),
  v.object({ id, kind: v.literal("story"), until: text, seed }),
  v.object({ id, kind: v.literal("note"), text }),
  v.object({ id, kind: v.literal("dice"), rolls: text, side: v.optional(v.picklist(SIDES), "exactly") }),
  v.object({ id, kind: v.literal("play"), aim: text }),
  v.object({
    id,
    kind: v.literal("table"),
    name: text,
    collapse: flag,
    question: text,
    die: v.optional(v.string(), "d100"),
    keepRare: flag,
  }),
]);

const SCENARIO = v.object({
  file: v.optional(v.string(), "house.rules"),
  rules: v.string(),
  bases: list(v.object({ file: v.string(), text: v.string() })),
  variants: list(v.string()),
  settings: list(v.tuple([v.string(), v.string()])),
});

const NOTEBOOK = v.object({
  version: whole(1, VERSION),
  ...SCENARIO.entries,
  lives: v.optional(whole(1, MOST.lives), DEFAULTS.lives),
  souls: v.optional(whole(1, MOST.souls), DEFAULTS.souls),
  seed,
  method: v.optional(v.picklist(METHODS), "auto"),
  margin: v.optional(v.picklist(["first", "all"]), "first"),
  cells: v.optional(
    v.pipe(
      v.array(CELL),
      v.maxLength(MOST.cells),
      v.check((cells) => new Set(cells.map((cell) => cell.id)).size === cells.length),
    ),
    () => reportCells(),
  ),
  pinned: v.optional(SCENARIO),
  embed: v.optional(v.object({ controls: list(v.string()), figures: list(v.string()) })),
});

export type Cell = v.InferOutput<typeof CELL>;
export type CellOf<Kind> = Cell & { kind: Kind };
/** Rules, the files that they extend, and the variants and settings chosen. */
export type Scenario = v.InferOutput<typeof SCENARIO>;
export type Notebook = v.InferOutput<typeof NOTEBOOK>;
export type Draft = Omit<v.InferInput<typeof NOTEBOOK>, "version">;

function reportCells(): { id: number; kind: "report"; part: Part }[] {
  return PARTS.filter((part) => part !== "glance").map((part, index) => ({ id: index + 1, kind: "report", part }));
}

const isNew = (cell: Cell) => ["dice", "play", "table"].includes(cell.kind) || ("variants" in cell && !!cell.variants);

/** Checks a notebook, and gives it the oldest version that can hold it, so that older pages open all that they can. */
export function newNotebook(draft: Draft): Notebook {
  const notebook = checkNotebook({ ...draft, version: VERSION }, "This notebook");
  return { ...notebook, version: notebook.cells.some(isNew) ? 2 : 1 };
}

export const scenarioOf = ({ file, rules, bases, variants, settings }: Scenario): Scenario => ({
  file,
  rules,
  bases,
  variants,
  settings,
});

/** A notebook has no folders, so `extends` finds a file by its name alone. */
export const baseNameOf = (path: string): string => path.replace(/^.*[\\/]|\.rules$/gi, "").toLowerCase();

export const refuseAsNewer = (what: string): never =>
  refuse(`${what} was made by a newer Bardo.`, undefined, "Open it in a newer notebook.");

/** `what` names the data in messages: "This link". */
export function checkNotebook(data: unknown, what: string): Notebook {
  if (v.is(v.object({ version: whole(VERSION + 1, Infinity) }), data)) refuseAsNewer(what);
  const result = v.safeParse(NOTEBOOK, data, { abortEarly: true });
  if (result.success) return result.output;
  const path = v.getDotPath(result.issues[0]);
  return refuse(`${what} cannot be opened: ${path ? `its \`${path}\` is missing or wrong` : "it holds no notebook"}.`);
}

export function readNotebook(json: string, what: string): Notebook {
  let data: unknown;
  try {
    data = JSON.parse(json);
  } catch {
    refuse(`${what} is cut off or damaged.`);
  }
  return checkNotebook(data, what);
}
