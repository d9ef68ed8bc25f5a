import type { ComponentChildren } from "preact";
import type { Outline, SettingOutline } from "../../system/outline.js";
import { isWholeNumber } from "../../tune/axes.js";
import { MOST } from "../notebook.js";
import { capital, termsOf } from "../../text/words.js";
import {
  asArguments,
  chosenFor,
  inForce,
  isSame,
  keptAsVariant,
  movedSettings,
  withValues,
  withVariant,
} from "./choices.js";
import { useShared } from "./context.js";
import { Count, Entry, Pick, Tick } from "./widgets.js";

/** How an embed names each control. Settings and variants may share a name. */
export const CONTROL = {
  lives: "lives",
  setting: (name: string) => `setting:${name}`,
  variant: (name: string) => `variant:${name}`,
};

const SLIDER_LIVES = 50;
const isTruth = (text: string) => /^(?:true|false)$/i.test(text);

function Row(props: { label: string; name?: string; isChanged?: boolean; children: ComponentChildren }) {
  const { label, name, isChanged, children } = props;
  return (
    <div class={isChanged ? "control changed" : "control"}>
      <span class="what" title={name}>
        {label}
      </span>
      <span class="how">{children}</span>
    </div>
  );
}

/** Slides over a list of values. One that is not listed puts the handle at the nearest. */
function Slider({
  label,
  values,
  value,
  onSlide,
}: {
  label: string;
  values: number[];
  value: string;
  onSlide: (value: number) => void;
}) {
  const gap = (index: number) => Math.abs(values[index]! - Number(value));
  return (
    <input
      type="range"
      aria-label={label}
      aria-valuetext={value}
      min={0}
      max={values.length - 1}
      value={values.reduce((best, _, index) => (gap(index) < gap(best) ? index : best), 0)}
      onInput={({ currentTarget }) => onSlide(values[currentTarget.valueAsNumber]!)}
    />
  );
}

function Setting({ setting, outline }: { setting: SettingOutline; outline: Outline }) {
  const { notebook, session, change, badSetting } = useShared();
  const { name, label, isChoice } = setting;
  const chosen = chosenFor(notebook.settings, name);
  const value = chosen ?? setting.value;
  const set = (text: string) => change({ settings: withValues(session.notebook.settings, [[name, text]], outline) });
  const offers = [...new Set(setting.offers)];
  const row = { label, name, isChanged: value !== setting.value };
  const entry = (
    <Entry label={`${label}: value`} value={value} onEnter={set} isInvalid={isSame(badSetting ?? "", name)} />
  );
  if ([value, setting.value, ...offers].every(isTruth))
    return (
      <div class={row.isChanged ? "control changed" : "control"} title={name}>
        <Tick isOn={isSame(value, "true")} onTick={(isOn) => set(String(isOn))}>
          {label}
        </Tick>
      </div>
    );
  const isScale = offers.length > 2 && offers.every(isWholeNumber);
  if (!isScale && offers.length > 0) {
    const options = [...new Set([...offers, setting.value, value])].map((one) => [one, one] as const);
    return (
      <Row {...row}>
        <Pick label={label} value={value} options={options} onPick={set} />
        {!isChoice && entry}
      </Row>
    );
  }
  const values = offers.map(Number).toSorted((a, b) => a - b);
  return (
    <Row {...row}>
      {isScale && <Slider label={label} values={values} value={value} onSlide={(one) => set(String(one))} />}
      {entry}
    </Row>
  );
}

export const sayLivesControl = (outline: Outline | undefined): string =>
  `${capital(termsOf(outline ?? {}).lives)} to follow`;

function Dice() {
  const { notebook, checked, change } = useShared();
  const trials = `${capital(termsOf(checked?.outline ?? {}).trials)} to simulate`;
  const methods = [
    ["auto", "Exact if quick"],
    ["exact", "Always exact"],
    ["simulate", "Always simulate"],
  ] as const;
  return (
    <details class="dice">
      <summary>How the odds are found</summary>
      <Row label="Method">
        <Pick label="Method" value={notebook.method} options={methods} onPick={(method) => change({ method })} />
      </Row>
      <Row label={trials}>
        <Count
          label={trials}
          value={notebook.souls}
          least={1}
          most={MOST.souls}
          onEnter={(souls) => change({ souls })}
        />
      </Row>
      <Row label="Seed">
        <Count
          label="Seed"
          value={notebook.seed}
          least={0}
          most={Number.MAX_SAFE_INTEGER}
          onEnter={(seed) => change({ seed })}
        />
      </Row>
    </details>
  );
}

/** The number of lives, a slider or menu for each setting, and a switch for each variant. */
export function Controls() {
  const { notebook, session, checked, change } = useShared();
  const { embed, lives } = notebook;
  const outline = checked?.outline;
  const isShown = (control: string) => !embed || embed.controls.includes(control);
  const variants = outline?.variants.filter(({ name }) => isShown(CONTROL.variant(name))) ?? [];
  const hasChanges = outline && movedSettings(notebook, outline).length > 0;
  const following = sayLivesControl(outline);
  const keep = () => {
    const kept = keptAsVariant(notebook, outline!);
    change(kept);
    const named = asArguments({ ...inForce(notebook, outline!), variants: kept.variants, settings: [] });
    session.tell({
      text: `The rules now end in a variant, which is ticked. A saved file needs it named to give these odds: \`${named}\`.`,
    });
  };
  const everyLife = Array.from({ length: SLIDER_LIVES }, (_, index) => index + 1);
  return (
    <section class="controls" aria-label="Settings">
      {!embed && (
        <div class="bar">
          <h2>Settings</h2>
          {hasChanges && (
            <button class="link" onClick={keep}>
              Keep as a variant
            </button>
          )}
          <button
            class="link"
            disabled={notebook.settings.length + notebook.variants.length === 0}
            onClick={() => change({ settings: [], variants: [] })}
          >
            Reset
          </button>
        </div>
      )}
      <div class="all">
        {isShown(CONTROL.lives) && (
          <Row label={following}>
            <Slider
              label={following}
              values={everyLife}
              value={String(lives)}
              onSlide={(one) => change({ lives: one })}
            />
            <Count
              label={`${following}: value`}
              value={lives}
              least={1}
              most={MOST.lives}
              onEnter={(one) => change({ lives: one })}
            />
          </Row>
        )}
        {outline?.settings
          .filter(({ name }) => isShown(CONTROL.setting(name)))
          .map((setting) => (
            <Setting key={setting.name} setting={setting} outline={outline} />
          ))}
        {variants.length > 0 && (
          <fieldset class="variants">
            <legend>Variants</legend>
            {variants.map((variant) => (
              <Tick
                key={variant.name}
                isOn={notebook.variants.some((name) => isSame(name, variant.name))}
                onTick={(isOn) => change(withVariant(notebook, variant, isOn))}
              >
                {variant.label}
              </Tick>
            ))}
          </fieldset>
        )}
        {!embed && <Dice />}
      </div>
    </section>
  );
}
