import type { Diagnostic, Place } from "../language/diagnostic.js";
import type { Fault } from "../program/program.js";

/** How many souls were rolled, for how many lives. */
export interface SampleSize {
  souls: number;
  lives: number;
}

/** The plainest test on one state that only trapped souls pass. */
export type TrapSign = { state: string } & (
  { choices: string[] } | { value: number; orBeyond?: "below" | "above" | undefined }
);

/** What was found. */
export type LintDetail =
  /** `identity` is the same for the same error, whatever the values in its message. */
  | { code: "error"; diagnostic: Diagnostic; identity?: string }
  | { code: "unsure"; sample: SampleSize }
  /** Without a `sample`, it is proved. */
  | { code: "unreached"; what: "row" | "branch" | "fate"; sample?: SampleSize | undefined }
  | { code: "unused"; what: "setting" | "table" | "def" }
  | { code: "no-fate" }
  | { code: "stand-in" }
  /** The same dice stand `earlier` in one condition or chain of them, as a pool or as a setting. */
  | { code: "rolled-again"; what: "pool" | "setting"; dice: string; earlier: Place }
  /** It holds `under` a case, or else hangs on some `settings`. `sign` is absent if no one test tells the souls apart. */
  | {
      code: "trapped";
      under: string;
      settings: { name: string; label: string; value: string }[];
      isEveryone: boolean;
      sign: TrapSign | undefined;
      chance: number | undefined;
    }
  | { code: "unbounded"; direction: "up" | "down" }
  | { code: "still-growing"; reached: number; lives: number };

export interface LintFinding {
  detail: LintDetail;
  place?: Place | undefined;
  /** A fault stops the rules when it is hit; a remark may be just what the designer meant. */
  severity: "fault" | "remark";
  kind: "error" | "unsure" | "unreached" | "unused" | "endless" | "growth" | "stand-in" | "rolled-again";
  /** `sampled` findings rest on rolling many souls, and could miss something rare. */
  basis: "proved" | "sampled";
  /** The variants and settings under which it was found; "" stands for the rules as they are. */
  cases: string[];
  /** For an error: the chance that a soul hits it, and within how many lives. */
  chance?: { value: number; within: number | "ever" };
  /** For an error: rolls that lead to it. */
  rolls?: { life: number; dice: string; line: number; result: number }[];
}

/** The finding for an error in the rules. */
export function errorFinding(
  diagnostic: Diagnostic,
  basis: LintFinding["basis"],
  cases: string[],
  fault?: Fault,
): LintFinding {
  const detail = { code: "error", diagnostic, ...(fault && { identity: fault.message }) } as const;
  return { detail, place: diagnostic.place, severity: "fault", kind: "error", basis, cases };
}
