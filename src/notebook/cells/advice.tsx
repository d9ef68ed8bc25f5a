import { scrollingTable } from "../../figures/html.js";
import { thumbsTable, waysTable } from "../../output/play.js";
import type { Shown } from "../engine/jobs.js";
import { useShared } from "../page/context.js";
import { Written } from "../page/widgets.js";

/** An aim under each way of playing, and the rules of thumb. */
export function Advice({ play, isStale }: { play: NonNullable<Shown["play"]>; isStale: boolean }) {
  const { notebook, session, change } = useShared();
  const [ways, thumbs] = [waysTable(play), thumbsTable(play)];
  const columns = notebook.embed ? 2 : 3;
  const shown = {
    head: thumbs.head.slice(0, columns),
    rows: thumbs.rows.map((row) => row.slice(0, columns)),
    right: [],
  };
  const adopt = () => {
    change({ rules: play.adopted! });
    session.tell({
      text: "Each `usually` in the rules now has its rule of thumb. Undo in the editor takes that back.",
    });
  };
  return (
    <>
      <Written class="numbers" html={scrollingTable(ways, "Ways to play") + scrollingTable(shown, "Rules of thumb")} />
      <p class="actions">
        {play.adopted !== undefined && !notebook.embed && (
          <button class="main" disabled={isStale} onClick={adopt}>
            Adopt the {play.decisions.length > 1 ? "rules" : "rule"} of thumb
          </button>
        )}
        <span class="note">{play.verdict} Every figure given is exact.</span>
      </p>
    </>
  );
}
