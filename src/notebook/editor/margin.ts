import { type EditorState, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { gutter, GutterMarker } from "@codemirror/view";
import { pointOf } from "../../figures/figure.js";
import { sayBriefly } from "../../figures/numbers.js";
import { sayAnswer, sayMethod, sayPopulation } from "../../output/numbers.js";
import { sayLives, termsFor } from "../../text/words.js";
import type { Reached } from "../engine/jobs.js";

// The chance of reaching each row and `end`, beside its line.

function sayChance({ answer }: Reached): string {
  if (answer.value !== 0 && (answer.high ?? answer.value ?? 1) < 1e-5) return "<0.001%";
  const said = sayBriefly(pointOf(0, answer), "chance").replace("under ", "<").replace("over ", ">");
  return answer.method === "simulated" && /^\d/.test(said) ? `≈${said}` : said;
}

class Chance extends GutterMarker {
  constructor(private readonly found: Reached[]) {
    super();
  }

  override toDOM(): HTMLElement {
    const box = document.createElement("span");
    // A row that goes straight to an `end` needs its number only once.
    box.textContent = [...new Set(this.found.map(sayChance))].join(" › ");
    box.title = this.found
      .map(
        ({ text, answer }) =>
          `${text}: reached within ${sayLives(Number(answer.after), termsFor(answer))} by ${sayAnswer(answer)} of ${sayPopulation(answer)} (${sayMethod(answer)})`,
      )
      .join("\n");
    box.style.setProperty("--share", `${100 * (this.found[0]!.answer.value ?? 0)}%`);
    return box;
  }
}

export const setMargin = StateEffect.define<Reached[]>();

function markersFor(found: Reached[], { doc }: EditorState): RangeSet<GutterMarker> {
  const byLine = new Map<number, Reached[]>();
  for (const one of found) if (one.line <= doc.lines) byLine.set(one.line, [...(byLine.get(one.line) ?? []), one]);
  return RangeSet.of(
    [...byLine].map(([line, some]) => new Chance(some).range(doc.line(line).from)),
    true,
  );
}

const chances = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update(markers, { effects, changes, state }) {
    const found = effects.find((effect) => effect.is(setMargin));
    return found ? markersFor(found.value, state) : markers.map(changes);
  },
});

export const margin = [chances, gutter({ class: "cm-chances", markers: ({ state }) => state.field(chances) })];
