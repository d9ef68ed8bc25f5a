import { factOf, type Figure, load, noteOn, type Page, pointsByLife, curves, sayPercent, sayShort as say } from "bardo";
import { byLevel, most, range, settingOf, SHARE, variantsOf } from "./common.js";
import { type Checked, checkEach, lastOf, linesOf, SOULS } from "./dice.js";

const LIVES = 10;
const LEVELS = range(0, 20);
const MOST_LINES = 7;

/** How far the dice fell from the exact curve, which is too little to see on the curve itself. */
function errorFigure({ label, exact, rolled }: Checked, index: number): Figure {
  const points = pointsByLife(rolled).map(({ x, value, low, high }, life) => {
    const off = (number: number) => 100 * (number - exact[life]!.value!);
    return { x, value: off(value!), low: off(low!), high: off(high!) };
  });
  return {
    kind: "lines",
    id: `error-${index + 1}`,
    title: `${label}: simulated minus exact`,
    note: noteOn(rolled),
    xLabel: "Lives",
    valueLabel: "Percentage points",
    unit: "number",
    series: [{ label: "Exact", color: index, points: points.map(({ x }) => ({ x, value: 0 })), rolled: points }],
  };
}

async function levelByLife(name: string): Promise<Figure> {
  const levels = range(0, 12);
  const questions = levels.map((level) => `chance(alive) with start_level = ${level}`);
  const rows = await curves(name, questions, { lives: LIVES });
  return {
    kind: "heat",
    id: `levels-${name.replace("@", "-")}`,
    title: `${load(name).rules.title}${name.includes("@") ? ", levels earned" : ""}: still alive`,
    note: noteOn(rows.flat()),
    xLabel: "Lives",
    seriesLabel: "Starting level",
    ...SHARE,
    series: rows.map((curve, index) => ({ label: String(levels[index]), points: pointsByLife(curve) })),
  };
}

export async function survival(): Promise<Page> {
  const systems = [];
  for (const name of ["bushes", "vats", "nephilim"]) {
    const [variants] = await checkEach(variantsOf(name), ["chance(alive)"], LIVES);
    systems.push({ name, title: load(name).rules.title, variants: variants! });
  }
  const defaults = systems.map(({ title, variants }) => ({ ...variants[0]!, label: title }));
  const [bushes, vats] = [
    await byLevel("bushes", "chance(alive)", LEVELS),
    await byLevel("vats", "chance(alive)", LEVELS),
  ];
  const cliff = most(LEVELS.slice(1), (level) => vats.answers[level - 1]!.value! - vats.answers[level]!.value!);
  const safest = most(LEVELS, (level) => bushes.answers[level]!.value!);
  const heats = [];
  for (const name of ["bushes", "vats", "bushes@campaign", "vats@campaign"]) heats.push(await levelByLife(name));
  const cliffFigure: Figure = {
    kind: "lines",
    id: "cliff",
    finding: `The vats are safe up to level ${cliff - 1}. At level ${cliff}, only ${say(vats.answers[cliff]!)} come back`,
    title: "The chance of surviving one death, by level",
    note: noteOn([...bushes.answers, ...vats.answers]),
    xLabel: "Level at death",
    ...SHARE,
    guide: { at: cliff - 0.5, label: "The vats' cliff" },
    series: [bushes, vats].map(({ points }, index) => ({ label: defaults[index]!.label, points })),
  };

  return {
    name: "survival",
    lead: cliffFigure,
    notebook: { systems: systems.map(({ name }) => load(name)), lives: LIVES },
    title: "Survival odds",
    summary: "How many souls keep coming back, under each system and variant, by life and by starting level.",
    opening: [
      {
        facts: [
          ...defaults.map((curve) => factOf(lastOf(curve), `of souls last ${LIVES} lives under “${curve.label}”`)),
          factOf(vats.answers[cliff]!, `of level ${cliff} characters survive one visit to the vats`),
        ],
      },
    ],
    sections: [
      {
        heading: "Life by life",
        blocks: [
          `Each system has its default rules here, so the bushes start at level ${settingOf("bushes", "start_level")} and the vats at level ${settingOf("vats", "start_level")}.`,
          { id: "systems", title: "Souls still alive after each life", ...SHARE, ...linesOf(defaults, "all souls") },
        ],
      },
      {
        heading: "By starting level",
        blocks: [
          `The vats' biggest drop comes between levels ${cliff - 1} and ${cliff}, where survival falls by ${sayPercent(vats.answers[cliff - 1]!.value! - vats.answers[cliff]!.value!).replace("%", " percentage points")}. The bushes are safest at level ${safest}, where ${say(bushes.answers[safest]!)} come back; at level ${LEVELS.at(-1)}, ${say(bushes.answers.at(-1)!)} do.`,
          cliffFigure,
          heats,
        ],
      },
      ...systems.map(({ name, title, variants }) => {
        const [best, worst] = [1, -1].map((sign) => most(variants, (curve) => sign * lastOf(curve).value!));
        const parts = range(1, Math.ceil((variants.length - 1) / MOST_LINES));
        const figures = parts.map((part): Figure => ({
          id: `${name}-${part}`,
          title: `Souls still alive, by variant${parts.length > 1 ? ` (${part} of ${parts.length})` : ""}`,
          ...SHARE,
          ...linesOf(
            [variants[0]!, ...variants.slice(1 + (part - 1) * MOST_LINES, 1 + part * MOST_LINES)],
            "all souls",
          ),
        }));
        const text = `After ${LIVES} lives, survival runs from ${say(lastOf(worst!))} (“${worst!.label}”) to ${say(lastOf(best!))} (“${best!.label}”).`;
        return { heading: title, blocks: [text, ...figures] };
      }),
      {
        heading: "The dice against the exact odds",
        blocks: [
          `With ${SOULS.toLocaleString("en")} souls, the intervals are too short to see above. Here the exact curve is taken away. The same souls are followed from life to life, so neighbouring dots tend to err the same way.`,
          defaults.map(errorFigure),
        ],
      },
    ],
  };
}
