import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Cells } from "../cells/cells.js";
import type { Failure } from "../engine/jobs.js";
import { inForce, isSame, sayChoices } from "./choices.js";
import { useShared } from "./context.js";
import { CONTROL, Controls } from "./controls.js";
import { addressOfPage } from "./session.js";
import { useFragment } from "./sharing.js";
import { titleOf } from "./shelf.js";
import { Trouble } from "./trouble.js";

/** What readers of a post see, at its natural height. */
export function EmbedContent({ failure }: { failure?: Failure | undefined }) {
  const { notebook, checked } = useShared();
  const fragment = useFragment({ ...notebook, embed: undefined });
  const { variants, settings } = checked ? inForce(notebook, checked.outline) : notebook;
  // What has a control speaks for itself.
  const isHidden = (control: string) => !notebook.embed!.controls.some((one) => isSame(one, control));
  const hidden = {
    variants: variants.filter((name) => isHidden(CONTROL.variant(name))),
    settings: settings.filter(([name]) => isHidden(CONTROL.setting(name))),
  };
  const choices = sayChoices({ ...notebook, ...hidden }, checked?.outline);
  return (
    <div class="embed">
      <h1>{titleOf(notebook)}</h1>
      <Controls />
      <Trouble failure={failure} />
      <Cells />
      <p class="note">
        {choices && `With ${choices}. `}Made with Bardo.{" "}
        <a href={addressOfPage() + (fragment ?? "")} target="_blank" rel="noopener">
          Open these rules in the notebook
        </a>
      </p>
    </div>
  );
}

/** A frame cannot grow without a script in the post, so whatever outgrows it is drawn smaller. */
export function Embed({ failure }: { failure: Failure | undefined }) {
  const box = useRef<HTMLElement>(null);
  const isFramed = window.self !== window.top;
  const [scale, setScale] = useState(1);
  useLayoutEffect(() => {
    if (!isFramed) return undefined;
    const [frame, content] = [box.current!, box.current!.firstElementChild as HTMLElement];
    const observer = new ResizeObserver(() => setScale(Math.min(1, frame.clientHeight / content.offsetHeight)));
    for (const one of [frame, content]) observer.observe(one);
    return () => observer.disconnect();
  }, []);
  return (
    <main ref={box} class={isFramed ? "framed" : undefined} style={{ "--scale": scale }}>
      <EmbedContent failure={failure} />
    </main>
  );
}
