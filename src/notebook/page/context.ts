import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Diagnostic, Place } from "../../language/diagnostic.js";
import type { RulesInfo, Failure } from "../engine/jobs.js";
import type { Notebook } from "../notebook.js";
import type { Session } from "./session.js";

/** What every part of the page can reach. */
export interface Shared {
  session: Session;
  notebook: Notebook;
  change: Session["change"];
  /** From the last rules that could be read. */
  checked: RulesInfo | undefined;
  /** The present rules are still being read. */
  isChecking: boolean;
  /** Tells the page of a fault that a job met in the rules, or that it meets none any more. */
  blame: (source: string, failure: Failure | undefined) => void;
  goTo: (place: Pick<Place, "line" | "column">) => void;
  /** Each cell's figures, for choosing which to embed. */
  drawn: Map<number, { id: string; title: string }[]>;
}

export const Sharing = createContext<Shared>(undefined!);
export const useShared = (): Shared => useContext(Sharing);

/** Whether it lies in the notebook's own rules, where the editor can show it. */
export const isInEditor = ({ place }: Diagnostic, { file }: Notebook): boolean => place?.file === file;
