import { useLayoutEffect, useRef } from "preact/hooks";
import type { RulesInfo } from "../engine/jobs.js";
import { isSame, overriding, without, withVariant } from "./choices.js";
import type { Session } from "./session.js";

/** The settings that both have, with another value in their `param` line or in a variant that is on. */
function editedBetween(before: RulesInfo, after: RulesInfo, ticked: string[]): string[] {
  const valuesIn = ({ declared, outline }: RulesInfo) =>
    new Map([
      ...declared.map(({ name, value }) => [` ${name}`, value] as const),
      ...outline.variants
        .filter(({ name }) => ticked.some((one) => isSame(one, name)))
        .flatMap((variant) =>
          Object.entries(variant.settings).map(([name, value]) => [`${variant.name} ${name}`, value] as const),
        ),
    ]);
  const old = valuesIn(before);
  return [...valuesIn(after)]
    .filter(([key, value]) => (old.get(key) ?? value) !== value)
    .map(([key]) => key.split(" ")[1]!);
}

/** An edit must not seem to do nothing: it takes over from a slider, and a variant that overrides it is named. */
export function useEditedSettings(session: Session, checked: RulesInfo | undefined): void {
  const last = useRef(checked);
  useLayoutEffect(() => {
    const before = last.current;
    last.current = checked;
    if (!before || !checked) return;
    const { notebook } = session;
    const edited = editedBetween(before, checked, notebook.variants);
    const settings = without(notebook.settings, edited);
    const ownOf = ({ declared }: RulesInfo, name: string) => declared.find((one) => one.name === name)?.value;
    const [hidden] = edited
      .filter((name) => ownOf(before, name) !== ownOf(checked, name))
      .flatMap((name) => {
        const { value, variant } = overriding({ ...notebook, settings }, checked.outline, name) ?? {};
        return variant ? [{ name, value, variant }] : [];
      });
    queueMicrotask(() => {
      if (settings.length < notebook.settings.length) session.change({ settings });
      if (!hidden) return;
      const act = () => {
        session.change(withVariant(session.notebook, hidden.variant, false));
        session.tell(undefined);
      };
      session.tell({
        text: `Your edit does not show: the variant “${hidden.variant.label}” sets \`${hidden.name}\` to ${hidden.value}.`,
        actions: [{ label: "Turn it off", act }],
      });
    });
  }, [checked]);
}
