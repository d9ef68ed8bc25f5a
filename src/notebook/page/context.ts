import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Diagnostic, Place } from "../../language/diagnostic.js";
import type { RulesInfo, Failure } from "../engine/jobs.js";
import type { Notebook } from "../notebook.js";
import type { Session } from "./session.js";

export interface TableSource {
  text: string;
  file: string;
  /** Runs just before the new notebook opens. */
  onImport?: () => void;
}

export const PASTED = "Pasted table";

/** What was last chosen for an embed, and the address that readers are sent to. */
export interface SharingChoices {
  address?: string;
  controls?: string[];
  figures?: string[];
  hasPin?: boolean;
}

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
  /** The setting whose value cannot be read, if any. */
  badSetting: string | undefined;
  offerTable: (source: TableSource) => void;
  chosen: SharingChoices;
  /** Each cell's figures, for choosing which to embed. */
  drawn: Map<number, { id: string; title: string }[]>;
}

export const Sharing = createContext<Shared>(undefined!);
export const useShared = (): Shared => useContext(Sharing);

/** Whether it lies in the notebook's own rules, where the editor can show it. */
export const isInEditor = ({ place }: Diagnostic, { file }: Notebook): boolean => place?.file === file;

/** A gap is mended among a table's rows, not where the table is looked up. */
export const atRows = <One extends Diagnostic>(diagnostic: One, { file }: Notebook): One =>
  diagnostic.table?.file === file ? { ...diagnostic, place: diagnostic.table } : diagnostic;
