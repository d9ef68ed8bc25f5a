import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { captionOf } from "../../figures/drawable.js";
import type { Figure } from "../../figures/figure.js";
import { scrollingTable } from "../../figures/html.js";
import { figureTable } from "../../figures/numbers.js";
import { figureAsSvg } from "../../figures/plot/svg.js";
import { escapeHtml } from "../../text/escape.js";
import { useShared } from "../page/context.js";
import { stemOf } from "../page/files.js";
import { telling } from "../page/opening.js";
import { Written } from "../page/widgets.js";
import { overlaid } from "./against-pin.js";
import { FORMATS, saveFigure } from "./export.js";
import { useInSight } from "./use-in-sight.js";

const LEAST_WIDTH = 280;

/** Charts out of sight are drawn one at a time, so that the page stays free for the reader. */
let queue = Promise.resolve();
function later(draw: () => void): () => void {
  let isWanted = true;
  queue = queue.then(async () => {
    if (isWanted) await new Promise((resolve) => setTimeout(resolve, 10));
    if (isWanted) draw();
  });
  return () => void (isWanted = false);
}

/** One figure that cannot be drawn must not stop the rest. */
function svgOf(figure: Figure, width: number): string {
  try {
    return figureAsSvg(figure, { document, width });
  } catch (error) {
    return `<p class="trouble">This figure could not be drawn. ${escapeHtml(String(error))}</p>`;
  }
}

function Picture({ figure, isStale }: { figure: Figure; isStale: boolean }) {
  const { notebook, session } = useShared();
  const box = useRef<HTMLDivElement>(null);
  const isInSight = useInSight(box);
  const [width, setWidth] = useState(0);
  const [isListed, setListed] = useState(false);
  const wanted = useMemo(() => JSON.stringify([figure, width]), [figure, width]);
  const [drawn, setDrawn] = useState<{ key: string; svg: string }>();

  useLayoutEffect(() => {
    // A hidden pane has no width, and its charts keep the one that they had.
    const measure = () => box.current?.clientWidth && setWidth(Math.max(LEAST_WIDTH, box.current.clientWidth));
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    observer.observe(box.current!);
    measure();
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (width === 0 || drawn?.key === wanted) return undefined;
    const draw = () => setDrawn({ key: wanted, svg: svgOf(figure, width) });
    // A new chart is drawn before any observer has seen it.
    const { top } = box.current!.getBoundingClientRect();
    return isInSight || (!drawn && top > 0 && top < innerHeight) ? draw() : later(draw);
  }, [wanted, isInSight]);

  const isOld = isStale || drawn?.key !== wanted;
  return (
    <figure data-figure={figure.id} data-stale={isOld}>
      <figcaption>
        <h3>{figure.title}</h3>
      </figcaption>
      <div class="picture" ref={box} dangerouslySetInnerHTML={{ __html: drawn?.svg ?? "" }} />
      <p class="note">{captionOf(figure)}</p>
      <div class="tools">
        <button class="link" aria-expanded={isListed} onClick={() => setListed(!isListed)}>
          The numbers
        </button>
        {FORMATS.map((format) => (
          <button
            class="link"
            aria-label={`Download as ${format.toUpperCase()}`}
            disabled={isStale}
            onClick={() => telling(session, saveFigure(figure, stemOf(notebook), format))}
          >
            {format.toUpperCase()}
          </button>
        ))}
      </div>
      {isListed && <Written class="numbers" html={scrollingTable(figureTable(figure), figure.title)} />}
    </figure>
  );
}

export const asPinned = (figure: Figure): Figure => ({
  ...figure,
  id: `${figure.id}-pinned`,
  title: `Pinned: ${figure.title}`,
});

/** A figure with the pinned one laid over it, or next to it where the two cannot share a frame. */
export function Chart({ figure, pinned, isStale }: { figure: Figure; pinned: Figure | undefined; isStale: boolean }) {
  const both = useMemo(() => pinned && overlaid(figure, pinned), [figure, pinned]);
  const apart = useMemo(() => pinned && asPinned(pinned), [pinned]);
  return (
    <>
      <Picture figure={both ?? figure} isStale={isStale} />
      {apart && !both && <Picture figure={apart} isStale={isStale} />}
    </>
  );
}
