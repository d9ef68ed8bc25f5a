import { useEffect } from "preact/hooks";
import type { Shared } from "./context.js";
import { savePage } from "./files.js";
import { openFiles, telling } from "./opening.js";
import { enterTyped } from "./widgets.js";

/** Ctrl-S saves the notebook, dropped files are opened, and a tab with work that is not kept asks before it closes. */
export function useWindowEvents(shared: Pick<Shared, "session" | "offerTable">): void {
  const { session } = shared;
  useEffect(() => {
    if (session.notebook.embed) return undefined;
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    const save = (event: KeyboardEvent) => {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
      event.preventDefault();
      enterTyped();
      savePage(session.notebook);
    };
    const drop = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.type === "drop") telling(session, openFiles(shared, [...event.dataTransfer.files]));
    };
    const leave = (event: BeforeUnloadEvent) => {
      enterTyped();
      if (session.keeper.unkept.length > 0) event.preventDefault();
    };
    addEventListener("keydown", save, options);
    addEventListener("dragover", drop, options);
    addEventListener("drop", drop, options);
    addEventListener("beforeunload", leave, options);
    return () => listening.abort();
  }, []);
}
