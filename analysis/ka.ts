import {
  type Answer,
  type Block,
  curves,
  factOf,
  type Figure,
  load,
  noteOn,
  outlineOf,
  type Page,
  pointsByLife,
  type System,
  sayShort as say,
} from "bardo";
import { most, settingOf, SHARE, variantsOf } from "./common.js";
import { type Checked, checkEach, lastOf, linesOf } from "./dice.js";

const LIVES = 12;
const SKILL_SOULS = 100_000;
const POLICIES = ["ka_hungry", "scholar", "bare"];

/** Ka, the chance of being spent and Khaiba under each of these rules, and the sentence that compares them. */
async function study(id: string, by: string, systems: [string, System][]) {
  const questions = ["mean(ka given alive)", "chance(spent)", "mean(khaiba given alive)"];
  const [ka, spent, khaiba] = (await checkEach(systems, questions, LIVES)) as [Checked[], Checked[], Checked[]];
  const mean = (name: string, all: Checked[]): Figure => ({
    id: `${id}-${name.toLowerCase()}`,
    title: `The mean ${name} of the living, by ${by}`,
    valueLabel: name,
    unit: "number",
    ...linesOf(all, "souls still alive"),
  });
  const span = (all: Checked[]) =>
    [-1, 1]
      .map((sign) => most(all, (curve) => sign * lastOf(curve).value!))
      .map((curve) => `${say(lastOf(curve))} (“${curve.label}”)`)
      .join(" to ");
  const spentFigure: Figure = {
    id: `${id}-spent`,
    title: `Spent so far, by ${by}`,
    ...SHARE,
    ...linesOf(spent, "all souls"),
  };
  const text = `After ${LIVES} lives, the survivors' mean Ka runs from ${span(ka)}. The share that is spent runs from ${span(spent)}.`;
  return { blocks: [text, mean("Ka", ka), spentFigure, mean("Khaiba", khaiba)], ka, spent, khaiba };
}

/** What each policy has to show for its lives. Skills are too many to solve, so they are simulated. */
async function gains(): Promise<Block[]> {
  const kinds = [
    { id: "spells", title: "Spells inscribed", question: "mean(spells given alive)", who: "souls still alive" },
    { id: "occult", title: "Occult technique (%)", question: "mean(occult given alive)", who: "souls still alive" },
    {
      id: "skills",
      title: "Best other skill (%)",
      question: "mean(max(skills) given alive)",
      who: "souls still alive",
    },
    { id: "years", title: "Years lived in all", question: "mean(total(span))", who: "all souls, spent or not" },
  ];
  const found: { label: string; answers: Answer[][] }[] = [];
  const sharing = variantsOf("nephilim", ["same_skills"]).slice(1);
  for (const [label, system] of [...variantsOf("nephilim", POLICIES), ...sharing]) {
    const questions = kinds.map(({ question }) => question);
    found.push({ label, answers: await curves(system, questions, { lives: LIVES, souls: SKILL_SOULS }) });
  }
  const [spells, occult, skill, years] = found[0]!.answers.map((curve) => say(curve.at(-1)!));
  const text = `By default, a survivor of ${LIVES} lives has on average ${spells} spells, ${occult}% in its technique and ${skill}% in the best of its other skills. Counting the spent too, a Nephilim lives ${years} years in all.`;
  const figures = kinds.map(({ id, title, who }, kind): Figure => ({
    kind: "lines",
    id,
    title: `${title}: the mean, by variant`,
    note: noteOn(
      found.flatMap(({ answers }) => answers[kind]!),
      who,
    ),
    xLabel: "Lives",
    valueLabel: title,
    unit: "number",
    // Whether hosts share their skills moves nothing else.
    series: found
      .slice(0, id === "skills" ? undefined : -1)
      .map(({ label, answers }) => ({ label, points: pointsByLife(answers[kind]!) })),
  }));
  return [text, figures];
}

export async function ka(): Promise<Page> {
  const settings = (name: string, values: (string | number)[], label: (value: string | number) => string) =>
    values.map((value): [string, System] => [label(value), load("nephilim", { set: { [name]: value } })]);
  const loss = await study(
    "loss",
    "the die lost at death",
    settings("ka_loss", ["d6", "d8", "d10", "2d6"], (die) => `Lose ${die}`),
  );
  const policy = await study("policy", "spending policy", variantsOf("nephilim", POLICIES));
  const start = await study(
    "start",
    "starting Ka",
    settings("start_ka", [10, 14, 18, 24, 30], (ka) => `Start at ${ka}`),
  );
  const rest = ["overview", "span_d8", "span_2d4", "span_2d6", "influential", "untaught", "self_taught", "hunted"];
  const others = await study("other", "variant", variantsOf("nephilim", rest));
  const [stays] = await checkEach(
    settings("linger_factor", [5, 3], (factor) => `Ka x ${factor}%`),
    ["chance(same_period)"],
    LIVES,
  );

  return {
    name: "ka",
    notebook: { systems: [load("nephilim")], lives: LIVES },
    title: "Ka curves",
    summary: "How a Nephilim's Ka, Khaiba, spells and skills fare over its past lives, and what the choices cost.",
    opening: [
      {
        facts: [
          factOf(
            lastOf(policy.ka[0]!),
            `is the survivors' mean Ka after ${LIVES} lives, from a start of ${settingOf("nephilim", "start_ka")}`,
          ),
          factOf(lastOf(policy.khaiba[0]!), "is their mean Khaiba, in percent"),
          ...[loss.spent[0]!, loss.spent.at(-1)!].map((curve) =>
            factOf(lastOf(curve), `are spent by then if they ${curve.label.toLowerCase()} Ka at each death`),
          ),
        ],
      },
      { flag: "Assumed, unless a chart says otherwise", text: outlineOf(load("nephilim")).assumptions },
    ],
    sections: [
      { heading: "The die lost at death", blocks: loss.blocks },
      { heading: "How experience is spent", blocks: policy.blocks },
      { heading: "Spells, skills and years", blocks: await gains() },
      { heading: "Starting Ka", blocks: start.blocks },
      {
        heading: "Staying in the period",
        blocks: [
          `The text gives two odds for staying out of stasis. After the first life, ${stays!.map(({ label, exact }) => `${say(exact[1]!)} of souls stay at ${label}`).join(", and ")}.`,
          {
            id: "staying",
            title: "Souls that stay in the period after each life",
            ...SHARE,
            ...linesOf(stays!, "all souls, whether or not they try", 1),
          },
        ],
      },
      { heading: "The other variants", blocks: others.blocks },
    ],
  };
}
